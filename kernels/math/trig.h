/* Sine, cosine and tangent: two polynomials on |r| <= 0.79, swapped and negated by quadrant. */
#ifndef TT_KERNELS_MATH_TRIG_H
#define TT_KERNELS_MATH_TRIG_H

#include "kernels/math/quarter_turns.h"

INLINE real tt_reduced_sine(real r)
{
    real t = r * r;
#if TT_SINGLE
    real p = K(-0.000195078828);
    p = mul_add(p, t, K(0.00833210628));
    p = mul_add(p, t, K(-0.166666538));
#else
    real p = K(1.5893462930334547e-10);
    p = mul_add(p, t, K(-2.5050701027455264e-08));
    p = mul_add(p, t, K(2.7557313329912876e-06));
    p = mul_add(p, t, K(-0.00019841269828771625));
    p = mul_add(p, t, K(0.008333333333321128));
    p = mul_add(p, t, K(-0.16666666666666627));
#endif
    /* Adding +0 to the cube costs nothing, and with a negative p it makes sin(-0) come out as -0.
     */
    return mul_add(mul_add(r, t, K(0.0)), p, r);
}

INLINE real tt_reduced_cosine(real r)
{
    real t = r * r;
#if TT_SINGLE
    real p = K(-0.00135884271);
    p = mul_add(p, t, K(0.0416555256));
    p = mul_add(p, t, K(-0.499998808));
#else
    real p = K(2.0627764809322042e-09);
    p = mul_add(p, t, K(-2.755519364541267e-07));
    p = mul_add(p, t, K(2.4801578343265146e-05));
    p = mul_add(p, t, K(-0.0013888888869726488));
    p = mul_add(p, t, K(0.04166666666647729));
    p = mul_add(p, t, K(-0.4999999999999937));
#endif
    return mul_add(p, t, K(1.0));
}

/* Each within 2 ulp. */
INLINE void tt_sincos(real x, real *sine, real *cosine)
{
    tt_turns turns = tt_quarter_turns(x);
    real s = tt_reduced_sine(turns.rest);
    real c = tt_reduced_cosine(turns.rest);
    bits odd = to_bits(turns.count) << TT_SIGN_PLACE;
    bits below_axis = tt_sign_bit(from_bits(to_bits(turns.count) << (TT_SIGN_PLACE - 1)));
    mask even = odd == 0;
    *sine = from_bits(to_bits(pick(even, s, c)) ^ below_axis);
    *cosine = from_bits(to_bits(pick(even, c, s)) ^ (below_axis ^ odd));
}

INLINE real tt_sin(real x)
{
    real sine, cosine;
    tt_sincos(x, &sine, &cosine);
    return sine;
}

INLINE real tt_cos(real x)
{
    real sine, cosine;
    tt_sincos(x, &sine, &cosine);
    return cosine;
}

/* Within 4 ulp. */
INLINE real tt_tan(real x)
{
    real sine, cosine;
    tt_sincos(x, &sine, &cosine);
    return sine / cosine;
}

#endif
