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
 *   method_renormalize   renormalizes its double-double sums, every RENORMALIZE_EVERY steps
 *   method_shorten       makes a member's step a fraction of what it was: from -1 to 1, but not 0
 *   method_observe       at least the wanted quantities; the top bit stands for all from there on
 *   method_energy        what the method should conserve
 *   method_energy_limit  the error in that beyond which a member is unresolved
 *
 * When a member ends, its last good state goes to the buffer and is never written again. Its lane
 * runs on, computing nonsense that nobody reads, so the common path needs no selects. */
#ifndef TT_KERNELS_MARCH_H
#define TT_KERNELS_MARCH_H

#include "kernels/lockstep.h"
#include "kernels/monitor/monitor.h"

/* A build for a study with no program leaves the monitor out. */
#ifndef TT_MONITORED
#define TT_MONITORED 1
#endif

enum {
    RENORMALIZE_EVERY = 16
};

#define ALL_QUANTITIES (~(tt_u64)0)

INLINE bool is_monitored(const tt_launch *launch)
{
    return TT_MONITORED && launch->monitored;
}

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
        dd_set(&c->steps, i, count_steps(0));
        c->energy_error[i] = K(0.0);
    }
    measure_energy(&c->method, c->first_energy);
    if (is_monitored(launch))
        start_monitor(script, state, given, c);
    for (int row = 0; row < STATE_ROWS; row++)
        EACH (i)
            row_set(state, row, i, b.row[row][i]);
}

/* Steps on until a live member fails its step, none is live, or they have reached their last step.
 * Returns the step reached. */
INLINE tt_u64 run_until_failure(const tt_launch *launch, tt_program_ref script, rows state,
                                lockstep group, block *b, masks live)
{
    const bool keeps_previous = is_monitored(launch) && needs_previous_state(script);
    tt_u64 step = group.step;
    tt_u64 next_check = (step / group.check_every + 1) * group.check_every;
    carried *c = &b->named;
    block previous;
    method_trial trial;
    while (step < group.last_step && !method_solve(&c->method, live, &trial, c->status)) {
        if (keeps_previous)
            previous = *b;
        method_commit(&c->method, &trial);
        step++;
        if (step % RENORMALIZE_EVERY == 0)
            method_renormalize(&c->method);
        if (is_monitored(launch) && !monitor_step(script, state, step, &previous, &c->method, live))
            break;
        if (step == next_check) {
            check_energy(c);
            next_check += group.check_every;
        }
    }
    return step;
}

/* After a failure the others solve the same step again, which gives them the same bits. */
INLINE void advance_in_lockstep(const tt_launch *launch, tt_program_ref script, rows state,
                                lockstep group, masks live)
{
    block b;
    load_block(state, &b);
    while (group.step < group.last_step && any_member(live)) {
        group.step = run_until_failure(launch, script, state, group, &b, live);
        store_live(state, &b, live, group.step);
        EACH (i)
            live[i] &= b.named.status[i] == STATUS(OK);
    }
}

INLINE void march_advance(const tt_launch *launch, tt_program_ref script,
                          GLOBAL const tt_u64 *steps, rows state)
{
    tt_u64 taken[BLOCK_MEMBERS];
    tt_u64 last[BLOCK_MEMBERS];
    find_last_steps(launch, steps, state, taken, last);
    for (;;) {
        masks live;
        const lockstep group = choose_lockstep(steps, taken, last, live);
        advance_in_lockstep(launch, script, state, group, live);
        if (BLOCK_MEMBERS == 1 || group.latest <= group.last_step)
            return;
        for (int m = 0; m < BLOCK_MEMBERS; m++)
            taken[m] = steps_taken(state, m);
    }
}

/* Works on a private copy, so that a report never changes a result. */
INLINE void march_report(const tt_launch *launch, tt_program_ref script, GLOBAL const tt_u64 *steps,
                         rows state, rows outputs)
{
    lanes status;
    lanes fraction;
    find_fractions(launch, steps, fraction);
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
        output_set(outputs, TT_OUT_STEPS, i, dd_get(&c->steps, i));
        output_set(outputs, TT_OUT_FRACTION, i, dd_from(fraction[i]));
        report_value(outputs, TT_OUT_ENERGY_ERROR, i, status, dd_from(c->energy_error[i]));
        output_set(outputs, TT_OUT_STATUS, i, dd_from(status[i]));
    }
}

#endif
