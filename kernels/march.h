/* Takes a block of members through time: starting, advancing and reporting.
 *
 * A method's file defines the following, and then includes this one.
 *
 *   INPUTS, QUANTITIES   how many the model has
 *   ORDER                the method's
 *   method_state         all that it carries from step to step, as a struct of `lanes`
 *   method_trial         a step that has been solved but not yet taken
 *   method_start         a member's state from its inputs; returns its status
 *   method_solve         the next step; returns whether a live member failed, and gives it a status
 *   method_commit        takes the step
 *   method_renormalize   renormalizes its double-double sums, every few steps
 *   method_shorten       makes a member's step a fraction of what it was: from -1 to 1, but not 0
 *   method_observe       at least the wanted quantities; the top bit stands for all from there on
 *   method_energy        what the method should conserve
 *   method_energy_limit  the error in that beyond which a member is unresolved
 *
 * A method that estimates its error defines ADAPTIVE as 1, and also what control.h lists.
 *
 * When a member ends, its last good state goes to the buffer and is never written again. Its lane
 * runs on, computing nonsense that nobody reads, so the common path needs no selects. */
#ifndef TT_KERNELS_MARCH_H
#define TT_KERNELS_MARCH_H

#include "kernels/monitor/monitor.h"
#include "kernels/position.h"

/* Either gives start_clock, march_advance, find_fractions and report_clock. */
#if ADAPTIVE
#include "kernels/control.h"
#else
#include "kernels/lockstep.h"
#endif

#define ALL_QUANTITIES (~(tt_u64)0)

INLINE void march_start(const tt_launch *launch, tt_program_ref script, rows inputs, rows state)
{
    dd_lanes given[TT_IN_MODEL + INPUTS];
    masks finite;
    EACH (i)
        finite[i] = is_finite(K(0.0));
    for (int input = 0; input < TT_IN_MODEL + INPUTS; input++) {
        EACH (i) {
            dd_set(&given[input], i, input_get(inputs, input, i));
            finite[i] &= is_finite(dd_value(&given[input], i));
        }
    }

    block b;
    carried *c = &b.named;
    EACH (i) {
        const real step = dd_value(&given[TT_IN_STEP], i);
        const real status = method_start(&c->method, i, step, given + TT_IN_MODEL);
        c->status[i] = pick(finite[i], status, STATUS(INVALID));
        start_clock(launch, c, i, step);
        c->energy_error[i] = K(0.0);
    }
    measure_energy(&c->method, c->first_energy);
    if (is_monitored(launch))
        start_monitor(script, state, given, c);
    for (int row = 0; row < STATE_ROWS; row++)
        EACH (i)
            row_set(state, row, i, b.row[row][i]);
}

/* Works on a private copy, so that a report never changes a result. */
INLINE void march_report(const tt_launch *launch, tt_program_ref script, GLOBAL const tt_u64 *steps,
                         rows state, rows outputs)
{
    lanes status;
    lanes fraction;
    find_fractions(launch, steps, state, fraction);
    EACH (i) {
        status[i] = row_get(state, STATUS_ROW, i);
        fraction[i] = pick(status[i] == STATUS(OK), fraction[i], K(0.0));
    }
    if (is_monitored(launch))
        locate_crossings(script, state, status, fraction);

    block b;
    carried *c = &b.named;
    take_partial_step(state, fraction, &b);
    EACH (i)
        status[i] = pick(c->status[i] == STATUS(OK), status[i], c->status[i]);
    check_energy(c);
    if (launch->until.high >= TT_WHOLE)
        EACH (i) {
            const mask wild = c->energy_error[i] > method_energy_limit(&c->method, i);
            status[i] = pick(wild & (status[i] <= STATUS(STOPPED)), STATUS(UNRESOLVED), status[i]);
        }

    dd_lanes values[QUANTITIES];
    measure_quantities(&c->method, ALL_QUANTITIES, values);
    for (int q = 0; q < QUANTITIES; q++)
        EACH (i)
            report_value(outputs, TT_OUT_MODEL + q, i, status, dd_get(&values[q], i));
    if (is_monitored(launch))
        report_records(script, state, &c->method, fraction, status, outputs);
    EACH (i) {
        report_value(outputs, TT_OUT_ENERGY_ERROR, i, status, dd_from(c->energy_error[i]));
        report_clock(state, i, status[i], fraction[i], outputs);
        output_set(outputs, TT_OUT_STATUS, i, dd_from(status[i]));
    }
}

#endif
