/* Where a launch's time falls among each member's steps. */
#ifndef TT_KERNELS_POSITION_H
#define TT_KERNELS_POSITION_H

#include "kernels/rows.h"

/* A number for each member of a block, to be filled one at a time. */
typedef union {
    scalar of[BLOCK_MEMBERS];
    lanes packs;
} by_member;

typedef struct {
    tt_u64 steps;
    tt_u64 fraction; /* of one more, in units of 1 / TT_WHOLE */
} position;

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

/* Where a launch takes a member of the block whose counts of steps these are. */
INLINE position goal_of(const tt_launch *launch, GLOBAL const tt_u64 *steps, int member)
{
    tt_fixed_time until = launch->until;
    steps += member;
    if (launch->own_times) {
        until.high = steps[launch->stride];
        until.low = steps[2 * launch->stride];
    }
    return position_at(until, steps[0]);
}

#endif
