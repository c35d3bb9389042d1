/* Each member's clock, and the members of a block that can step together.
 *
 * A member has its own length of step, its own number of steps, and its own count of those taken.
 * Whatever is done only every few steps falls on that count, so no result depends on a neighbour or
 * on where a launch ends. Members that are at the same count go in lockstep, and share one test of
 * it. Most often they are the whole block. */
#ifndef TT_KERNELS_LOCKSTEP_H
#define TT_KERNELS_LOCKSTEP_H

#include "kernels/block.h"

/* A check of the energy costs about one step. */
enum {
    LEAST_ENERGY_CHECKS = 32,
    MOST_STEPS_BETWEEN_CHECKS = 61
};

#define NEVER (~(tt_u64)0)

/* A number for each member of a block, to be filled one at a time. */
typedef union {
    scalar of[BLOCK_MEMBERS];
    lanes packs;
} by_member;

typedef struct {
    tt_u64 steps;
    tt_u64 fraction; /* of one more, in units of 1 / TT_WHOLE */
} position;

typedef struct {
    tt_u64 step, last_step, check_every;
    tt_u64 latest; /* beyond last_step, if the launch has more to do after these steps */
} lockstep;

INLINE tt_u64 fewer(tt_u64 a, tt_u64 b)
{
    return a < b ? a : b;
}

/* Where a time falls for a member that has so many steps. */
INLINE position position_at(tt_fixed_time time, tt_u64 steps)
{
    const tt_u64 overflow = TT_HIGH_PRODUCT(time.low, steps);
    const tt_u64 low = time.high * steps + overflow;
    const tt_u64 high = TT_HIGH_PRODUCT(time.high, steps) + (low < overflow);
    return (position){high << 2 | low >> 62, low % TT_WHOLE};
}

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

/* How far past its last step each member is to be reported. */
INLINE void find_fractions(const tt_launch *launch, GLOBAL const tt_u64 *steps, lanes fraction)
{
    by_member found;
    for (int m = 0; m < BLOCK_MEMBERS; m++)
        found.of[m] =
            (scalar)(tt_i64)position_at(launch->until, steps[m]).fraction / (scalar)TT_WHOLE;
    EACH (i)
        fraction[i] = found.packs[i];
}

#endif
