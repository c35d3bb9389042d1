/* Advancing by equal steps: each member's clock, and the members of a block that can step together.
 *
 * A member has its own length of step, its own number of steps, and its own count of those taken.
 * Whatever is done only every few steps falls on that count, so no result depends on a neighbour or
 * on where a launch ends. Members that are at the same count go in lockstep, and share one test of
 * it. Most often they are the whole block. */
#ifndef TT_KERNELS_LOCKSTEP_H
#define TT_KERNELS_LOCKSTEP_H

#include "kernels/monitor/monitor.h"
#include "kernels/position.h"

enum {
    RENORMALIZE_EVERY = 16,
    /* A check of the energy costs about one step. */
    LEAST_ENERGY_CHECKS = 32,
    MOST_STEPS_BETWEEN_CHECKS = 61
};

#define NEVER (~(tt_u64)0)

typedef struct {
    tt_u64 step, last_step, check_every;
    tt_u64 latest; /* beyond last_step, if the launch has more to do after these steps */
} lockstep;

INLINE tt_u64 steps_between_checks(tt_u64 steps)
{
    const tt_u64 even = steps / LEAST_ENERGY_CHECKS;
    return even < 1 ? 1 : fewer(even, MOST_STEPS_BETWEEN_CHECKS);
}

/* NEVER for a member that has ended, or that has an absurd count from a forged checkpoint. */
INLINE tt_u64 steps_taken(rows state, int member)
{
    const scalar status = rows_after(state, STATUS_ROW).first[member];
    const scalar high = rows_after(state, STEPS_ROW).first[member];
    const scalar low = rows_after(state, STEPS_ROW + 1).first[member];
    const bool goes_on = status == TT_STATUS_OK && high >= 0 && high <= LITERAL(0x1p40) &&
                         low >= 0 && low <= LITERAL(0x1p20);
    return goes_on ? (tt_u64)((tt_i64)high + (tt_i64)low) : NEVER;
}

/* The step on which each member ends this launch. */
INLINE void find_last_steps(const tt_launch *launch, GLOBAL const tt_u64 *steps, rows state,
                            tt_u64 *taken, tt_u64 *last)
{
    for (int m = 0; m < BLOCK_MEMBERS; m++) {
        taken[m] = steps_taken(state, m);
        last[m] = fewer(position_at(launch->until, steps[m]).steps, taken[m] + launch->work);
    }
}

/* Those that are furthest behind go first, and pause where they catch up with others. */
INLINE lockstep choose_lockstep(GLOBAL const tt_u64 *steps, const tt_u64 *taken, const tt_u64 *last,
                                masks live)
{
    lockstep next = {NEVER, NEVER, 1, 0};
    for (int m = 0; m < BLOCK_MEMBERS; m++) {
        if (taken[m] < fewer(last[m], next.step)) {
            next.step = taken[m];
            next.check_every = steps_between_checks(steps[m]);
        }
    }
    by_member joins;
    for (int m = 0; m < BLOCK_MEMBERS; m++) {
        joins.of[m] = 0;
        if (taken[m] >= last[m])
            continue;
        joins.of[m] = taken[m] == next.step && steps_between_checks(steps[m]) == next.check_every;
        next.last_step = fewer(next.last_step, taken[m] > next.step ? taken[m] : last[m]);
        next.latest = joins.of[m] == 0 ? NEVER : last[m] > next.latest ? last[m] : next.latest;
    }
    EACH (i)
        live[i] = joins.packs[i] == K(1.0);
    return next;
}

INLINE void start_clock(const tt_launch *launch, carried *c, int i, real step)
{
    (void)launch, (void)step;
    dd_set(&c->steps, i, count_steps(0));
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
        if (is_monitored(launch) && !monitor_step(script, state, step, &previous, c, live))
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

/* How far past its last step each member is to be reported. */
INLINE void find_fractions(const tt_launch *launch, GLOBAL const tt_u64 *steps, rows state,
                           lanes fraction)
{
    (void)state;
    by_member found;
    for (int m = 0; m < BLOCK_MEMBERS; m++)
        found.of[m] =
            (scalar)(tt_i64)position_at(launch->until, steps[m]).fraction / (scalar)TT_WHOLE;
    EACH (i)
        fraction[i] = found.packs[i];
}

/* A member that fails a partial step is reported at the step before. */
INLINE void report_clock(rows state, int i, real status, real fraction, rows outputs)
{
    const dd steps = {row_get(state, STEPS_ROW, i), row_get(state, STEPS_ROW + 1, i)};
    output_set(outputs, TT_OUT_STEPS, i, steps);
    output_set(outputs, TT_OUT_TRIED, i, steps);
    output_set(outputs, TT_OUT_FRACTION, i,
               dd_from(pick(has_not_failed(status), fraction, K(0.0))));
}

#endif
