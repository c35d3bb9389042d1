/* Takes a block of members through time: starting, advancing and reporting.
 *
 * A method's file defines the following, and then includes this one.
 *
 *   INPUTS, QUANTITIES   how many the model has
 *   DISCRETES            how many discrete variables it is given after its inputs
 *   ORDER                the method's
 *   method_state         all that it carries from step to step, as a struct of `lanes`
 *   method_trial         a step that has been solved but not yet taken
 *   method_start         a member's state from its inputs, at a time; returns its status
 *   method_restart       the same later, from the quantities that are the state
 *   method_solve         the next step; returns whether a live member failed, and gives it a status
 *   method_commit        takes the step
 *   method_renormalize   renormalizes its double-double sums, every few steps
 *   method_shorten       makes a member's step a fraction of what it was: from -1 to 1, but not 0
 *   method_observe       at least the wanted quantities; the top bit stands for all from there on
 *   method_energy        what the method should conserve
 *   method_energy_limit  the error in that beyond which a member is unresolved
 *
 * A method that estimates its error defines ADAPTIVE as 1, and also what control.h lists. For
 * a model with tangent vectors, it defines what tangents.h lists.
 *
 * When a member ends, its last good state goes to the buffer and is never written again. Its lane
 * runs on, computing nonsense that nobody reads, so the common path needs no selects. */
#ifndef TT_KERNELS_MARCH_H
#define TT_KERNELS_MARCH_H

#include "kernels/monitor/monitor.h"

/* Either gives start_clock, march_advance, find_fractions and report_clock. */
#if ADAPTIVE
#include "kernels/control.h"
#else
#include "kernels/lockstep.h"
#endif

/* A stop is just beyond its surface, where some value may be undefined. Such a member is reported
 * from just before it instead, by the least of these fractions of a step that will do. */
#define LEAST_RETREAT BY_PRECISION(K(0x1p-47), K(0x1p-19))
#define RETREAT_GROWTH BY_PRECISION(K(16.0), K(4.0))

enum {
    MOST_RETREATS = 7
};

INLINE void march_start(const tt_launch *launch, const monitor *m, rows inputs, tt_u64 first)
{
    dd_lanes given[TT_IN_MODEL + INPUTS + DISCRETES];
    masks finite;
    EACH (i)
        finite[i] = is_finite(K(0.0));
    for (int input = 0; input < TT_IN_MODEL + INPUTS; input++) {
        EACH (i) {
            dd_set(&given[input], i, input_get(inputs, input, i));
            finite[i] &= is_finite(dd_value(&given[input], i));
        }
    }
    WITH_CURVES(give_address(m, given + TT_IN_MODEL));
    if (is_monitored(launch))
        begin_program(m, inputs, given, first);

    block b;
    carried *c = &b.named;
    EACH (i) {
        const real step = dd_value(&given[TT_IN_STEP], i);
        const real status = method_start(&c->method, i, step, given + TT_IN_MODEL,
                                         dd_get(&given[TT_IN_START_TIME], i));
        c->status[i] = pick(finite[i], status, STATUS(INVALID));
        start_clock(launch, c, i, step);
        c->energy_error[i] = K(0.0);
    }
    measure_energy(&c->method, c->first_energy);
    for (int row = 0; row < STATE_ROWS; row++)
        EACH (i)
            row_set(m->state, row, i, b.row[row][i]);
    WITH_TANGENTS(start_tangents(m, &b));
    if (is_monitored(launch))
        start_monitor(m, c);
}

INLINE void march_on(const tt_launch *launch, const monitor *m, GLOBAL const tt_u64 *steps,
                     rows outputs, tt_u64 first)
{
    rows saved = {0, 0};
    if (watches_triggers(launch, m)) {
        saved = rows_for_firings(launch, m, outputs, first);
        release_members(m);
    }
    march_advance(launch, m, steps, saved);
}

/* Works on a private copy, so that a report never changes a result. */
INLINE void report_members(const tt_launch *launch, const monitor *m, const lanes fraction,
                           lanes status, rows outputs)
{
    block b;
    carried *c = &b.named;
    take_partial_step(m->state, fraction, &b);
    EACH (i)
        status[i] =
            pick(c->status[i] == STATUS(OK), row_get(m->state, STATUS_ROW, i), c->status[i]);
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
    if (is_monitored(launch) ? launch->reports_records : false) {
        report_records(m, c, fraction, status, outputs);
        WITH_TANGENTS(report_tangents(m, c, fraction, status));
        report_discretes(m, status, outputs);
    }
    EACH (i) {
        report_value(outputs, TT_OUT_ENERGY_ERROR, i, status, dd_from(c->energy_error[i]));
        /* A member that fails a partial step is reported at the step before. */
        const real shift = is_monitored(launch) ? register_get(m, TT_SHIFT, i) : K(0.0);
        report_clock(m->state, i, shift + pick(c->status[i] == STATUS(OK), fraction[i], K(0.0)),
                     outputs);
        output_set(outputs, TT_OUT_STATUS, i, dd_from(status[i]));
    }
}

INLINE void march_report(const tt_launch *launch, const monitor *m, GLOBAL const tt_u64 *steps,
                         rows outputs)
{
    lanes status, fraction;
    masks lost;
    find_fractions(launch, m, steps, fraction);
    EACH (i) {
        const real ended_at = is_monitored(launch) ? register_get(m, TT_SEARCHED, i) : K(0.0);
        fraction[i] = pick(row_get(m->state, STATUS_ROW, i) == STATUS(OK), fraction[i], ended_at);
    }
    real retreat = LEAST_RETREAT;
    for (int n = 0; n == 0 || (n <= MOST_RETREATS && any_member(lost)); n++) {
        report_members(launch, m, fraction, status, outputs);
        EACH (i) {
            lost[i] = (row_get(m->state, STATUS_ROW, i) == STATUS(STOPPED)) &
                      (status[i] == STATUS(DIVERGED));
            fraction[i] = pick(lost[i], greater(fraction[i] - retreat, K(0.0)), fraction[i]);
        }
        retreat *= RETREAT_GROWTH;
    }
}

/* What entry.h asks for. */
INLINE void march(tt_entry entry, const tt_launch *launch, tt_program_ref script, rows state,
                  GLOBAL const tt_u64 *steps, rows io, tt_u64 first)
{
    const monitor m = monitor_of(script, state);
    WITH_CURVES(
        write_address(&m, is_monitored(launch),
                      (size_t)(steps - first + TT_STEP_ROWS(launch->own_times) * launch->stride)));
    if (entry == TT_START)
        march_start(launch, &m, io, first);
    else if (entry == TT_ADVANCE)
        march_on(launch, &m, steps, io, first);
    else
        march_report(launch, &m, steps, io);
    WITH_CURVES(write_address(&m, is_monitored(launch), 0));
}

#endif
