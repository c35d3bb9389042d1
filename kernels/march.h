/* Takes a block of members through time: the three entry points of every kernel.
 *
 * A method's file defines the following, and then includes this one.
 *
 *   INPUTS, QUANTITIES   how many the model has
 *   ORDER                the method's
 *   method_state         all that it carries from step to step, as a struct of `lanes`
 *   method_trial         a step that has been solved but not yet taken
 *   method_start         a member's state from its inputs; answers its status
 *   method_solve         the next step; answers whether a live member failed, and then sets
 * statuses method_commit        takes the step method_tidy          folds wide sums, every
 * TIDY_EVERY steps method_shorten       makes a member's step a fraction of what it was: from -1 to
 * 1, but not 0 method_observe       at least the wanted quantities; the top bit stands for all from
 * there on method_energy        what the method should conserve method_energy_limit  the error in
 * that beyond which a member is unresolved
 *
 * When a member ends, its last good state goes to the buffer and is never written again. Its lane
 * runs on, computing nonsense that nobody reads, so the common path needs no selects. */
#ifndef TT_KERNELS_MARCH_H
#define TT_KERNELS_MARCH_H

#include "kernels/monitor/monitor.h"

/* A build for a study with no program leaves the watch out. */
#ifndef TT_WATCHING
#define TT_WATCHING 1
#endif

enum {
    TIDY_EVERY = 16
};

#define ALL_QUANTITIES (~(tt_u64)0)

INLINE bool is_watched(const tt_launch *launch)
{
    return TT_WATCHING && launch->watched;
}

INLINE void march_start(const tt_launch *launch, tt_script script, rows inputs, rows state)
{
    wide_lanes given[TT_IN_MODEL + INPUTS];
    masks finite;
    EACH (i)
        finite[i] = is_finite(K(0.0));
    for (int input = 0; input < TT_IN_MODEL + INPUTS; input++) {
        EACH (i) {
            wide_set(&given[input], i, input_get(inputs, input, i));
            finite[i] &= is_finite(wide_value(&given[input], i));
        }
    }

    block b;
    carried *c = &b.named;
    EACH (i) {
        const real step = wide_value(&given[TT_IN_STEP], i);
        const real status = method_start(&c->method, i, step, given + TT_IN_MODEL);
        c->status[i] = pick(finite[i], status, STATUS(INVALID));
        wide_set(&c->steps, i, count_steps(0));
        c->energy_error[i] = K(0.0);
    }
    measure_energy(&c->method, c->first_energy);
    if (is_watched(launch))
        start_watch(script, state, given, c);
    for (int row = 0; row < STATE_ROWS; row++)
        EACH (i)
            row_set(state, row, i, b.row[row][i]);
}

/* Steps on from `step` until a live member fails its step, none is live, or the launch is over.
 * Answers the step reached. */
INLINE tt_u64 run_until_failure(const tt_launch *launch, tt_script script, rows state, tt_u64 step,
                                block *b, masks live)
{
    const bool keeps_previous = is_watched(launch) && looks_back(script);
    tt_u64 next_check = (step / launch->check_every + 1) * launch->check_every;
    carried *c = &b->named;
    block previous;
    method_trial trial;
    while (step < launch->last_step && !method_solve(&c->method, live, &trial, c->status)) {
        if (keeps_previous)
            previous = *b;
        method_commit(&c->method, &trial);
        step++;
        if (step % TIDY_EVERY == 0)
            method_tidy(&c->method);
        if (is_watched(launch) && !watch_step(script, state, step, &previous, &c->method, live))
            break;
        if (step == next_check) {
            check_energy(c);
            next_check += launch->check_every;
        }
    }
    return step;
}

/* After a failure the others solve the same step again, which gives them the same bits. */
INLINE void march_advance(const tt_launch *launch, tt_script script, rows state)
{
    block b;
    masks live;
    load_block(state, &b);
    EACH (i)
        live[i] = b.named.status[i] == STATUS(OK);
    for (tt_u64 step = launch->step; step < launch->last_step && any_member(live);) {
        step = run_until_failure(launch, script, state, step, &b, live);
        store_live(state, &b, live, step);
        EACH (i)
            live[i] &= b.named.status[i] == STATUS(OK);
    }
}

/* Works on a private copy, so that looking never changes a result. */
INLINE void march_report(const tt_launch *launch, tt_script script, rows state, rows outputs)
{
    const real side_step = splat((scalar)launch->side_step / (scalar)TT_WHOLE_STEP);
    lanes status;
    lanes fraction;
    EACH (i) {
        status[i] = row_get(state, STATUS_ROW, i);
        fraction[i] = pick(status[i] == STATUS(OK), side_step, K(0.0));
    }
    if (is_watched(launch))
        locate_crossings(script, state, status, fraction);

    block b;
    carried *c = &b.named;
    take_side_step(state, fraction, &b);
    EACH (i)
        status[i] = pick(c->status[i] == STATUS(OK), status[i], c->status[i]);
    check_energy(c);
    if (launch->step == launch->steps)
        EACH (i) {
            const mask wild = c->energy_error[i] > method_energy_limit(&c->method, i);
            status[i] = pick(wild & (status[i] <= STATUS(STOPPED)), STATUS(UNRESOLVED), status[i]);
        }

    wide_lanes values[QUANTITIES];
    measure_quantities(&c->method, ALL_QUANTITIES, values);
    for (int q = 0; q < QUANTITIES; q++)
        EACH (i)
            report_value(outputs, TT_OUT_MODEL + q, i, status, wide_get(&values[q], i));
    if (is_watched(launch))
        report_records(script, state, &c->method, fraction, status, outputs);
    EACH (i) {
        output_set(outputs, TT_OUT_STEPS, i, wide_get(&c->steps, i));
        output_set(outputs, TT_OUT_FRACTION, i, widen(fraction[i]));
        report_value(outputs, TT_OUT_ENERGY_ERROR, i, status, widen(c->energy_error[i]));
        output_set(outputs, TT_OUT_STATUS, i, widen(status[i]));
    }
}

#endif
