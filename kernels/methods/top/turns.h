/* The angle of a point that goes round the origin of a plane, whole turns included.
 *
 * The point may pass the origin as closely as it likes, so two positions alone do not tell which
 * way it went. But it has a sense that never changes, and goes less than half way round in a step.
 */
#ifndef TT_KERNELS_METHODS_TOP_TURNS_H
#define TT_KERNELS_METHODS_TOP_TURNS_H

#include "kernels/math/double_double.h"
#include "kernels/math/inverse_trig.h"

typedef struct {
    real x, y;
} point;

/* 1 where the sign bit of `flags` is set and otherwise 0, with the sign of `sign`. */
INLINE real count_if(bits flags, bits sign)
{
    const bits chosen = -(flags >> TT_SIGN_PLACE);
    return from_bits(chosen & (to_bits(K(1.0)) | tt_sign_bit(from_bits(sign))));
}

/* How the count of turns changes in a step: by 1 or -1 if the point crosses the negative x axis,
 * where tt_atan2 jumps. A move of under a quarter turn is taken the short way, since rounding can
 * make a slow point go backward. A longer one goes the way of the sign of `sense`.
 *
 * Each condition is a sign bit, which also puts y = -0 below the axis, as tt_atan2 does. */
INLINE real turns_gained(point from, point to, real sense)
{
    const bits was_below = to_bits(from.y);
    const bits changed_half = was_below ^ to_bits(to.y);
    const real short_way = count_if(changed_half & to_bits(to.x), was_below);

    /* Within one half plane, a point that seems to have gone against its sense went right round. */
    const bits was_approaching = ~(was_below ^ to_bits(sense));
    const bits went_round = was_approaching ^ ~to_bits(from.x);
    const bits crossed = (changed_half & was_approaching) | (~changed_half & went_round);
    const real long_way = count_if(crossed, to_bits(sense));

    return pick(mul_add(from.x, to.x, from.y * to.y) < K(0.0), long_way, short_way);
}

INLINE dd angle_with_turns(point p, dd turns)
{
    const dd full_turn = {K(6.283185307179586),
                          BY_PRECISION(K(2.4492935982947064e-16), K(-1.7484555e-7))};
    return dd_add(dd_product(two_sum(turns.high, turns.low), full_turn),
                  dd_from(tt_atan2(p.y, p.x)));
}

#endif
