/* The inverse circular functions, each as the angle of a point in the plane. */
#ifndef TT_KERNELS_MATH_INVERSE_TRIG_H
#define TT_KERNELS_MATH_INVERSE_TRIG_H

#include "kernels/math/quarter_turns.h"

/* For |u| <= 1/2. */
INLINE real tt_reduced_arctangent(real u)
{
    real t = u * u;
#if TT_SINGLE
    real p = K(-0.0512519106);
    p = mul_add(p, t, K(0.101558328));
    p = mul_add(p, t, K(-0.141742125));
    p = mul_add(p, t, K(0.199941680));
    p = mul_add(p, t, K(-0.333332330));
#else
    real p = K(0.010115796926575866);
    p = mul_add(p, t, K(-0.02743357360321914));
    p = mul_add(p, t, K(0.041864276932863306));
    p = mul_add(p, t, K(-0.0512198209655474));
    p = mul_add(p, t, K(0.0585829443509708));
    p = mul_add(p, t, K(-0.06663810075450578));
    p = mul_add(p, t, K(0.07692073869814485));
    p = mul_add(p, t, K(-0.090908962425278));
    p = mul_add(p, t, K(0.11111110659564767));
    p = mul_add(p, t, K(-0.1428571427638462));
    p = mul_add(p, t, K(0.199999999999031));
    p = mul_add(p, t, K(-0.3333333333333298));
#endif
    return mul_add(u * t, p, u);
}

/* The angle of (x, y) for 0 <= y <= x: from the axis, or from the diagonal if `*turns` is 1/2. */
INLINE real tt_octant_angle(real y, real x, real *turns)
{
    mask diagonal = (y + y > x) | (y == TT_INFINITY);
    real shrink = pick(x > K(1.0), K(0.5), K(1.0)); /* or y + x could overflow */
    real rise = pick(diagonal, (y - x) * shrink, y);
    real run = pick(diagonal, mul_add(y, shrink, x * shrink), x);
    *turns = pick(diagonal, K(0.5), K(0.0));
    return tt_reduced_arctangent(pick(y == x, K(0.0), rise / run));
}

/* Within 2 ulp. */
INLINE real tt_atan2(real y, real x)
{
    real up = absolute(y), along = absolute(x);
    mask steep = up > along;
    real turns;
    real angle = tt_octant_angle(pick(steep, along, up), pick(steep, up, along), &turns);
    turns = pick(steep, K(1.0) - turns, turns);
    turns = pick(tt_sign_bit(x) != 0, K(2.0) - turns, turns);
    angle = tt_times_sign(pick(steep, -angle, angle), x);
    return tt_times_sign(mul_add(turns, TT_HALF_PI_1, mul_add(turns, TT_HALF_PI_2, angle)), y);
}

/* Within 2 ulp. */
INLINE real tt_atan(real x)
{
    return tt_atan2(x, K(1.0));
}

/* sqrt(1 - x^2). The one rounding of the fused operation loses nothing near 1. */
INLINE real tt_other_leg(real x)
{
    return square_root(mul_add(-x, x, K(1.0)));
}

/* Within 3 ulp. */
INLINE real tt_asin(real x)
{
    return tt_atan2(x, tt_other_leg(x));
}

/* Within 3 ulp. */
INLINE real tt_acos(real x)
{
    return tt_atan2(tt_other_leg(x), x);
}

#endif
