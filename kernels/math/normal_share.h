/* The standard normal distribution function.
 *
 * erfc(x) = (2x/pi) exp(-x^2) times the integral of exp(-t^2) / (t^2 + x^2) over t > 0. The
 * midpoint rule with spacing h misses that by about exp(-pi^2/h^2), once the residue of the pole at
 * t = ix is added, which it must be for x < pi/h. Here h = 1/2, and every term is positive. */
#ifndef TT_KERNELS_MATH_NORMAL_SHARE_H
#define TT_KERNELS_MATH_NORMAL_SHARE_H

#include "kernels/math/exp_log.h"

/* The share below z. For |z| < 9 its relative error is under 1e-13. */
INLINE real tt_normal_share(real z)
{
    const real x = absolute(z) * K(0.7071067811865476);
    const real square = K(0.5) * z * z;
    real t = K(0.25);
    real weight = K(0.9394130628134758); /* exp(-t^2) */
    real ratio = K(1.0);
    real sum = K(0.0);
    UNROLL
    for (int k = 0; k < 13; k++) {
        sum = sum + weight / (t * t + square);
        t = t + K(0.5);
        ratio = ratio * K(0.6065306597126334); /* exp(-1/2) */
        weight = weight * ratio;
    }
    const real residue = K(1.0) / (K(1.0) + tt_exp(K(12.566370614359172) * x));
    const real tail = mul_add(K(0.15915494309189535) * x * tt_exp(-square), sum,
                              pick(x < K(6.283185307179586), residue, K(0.0)));
    return pick(z < K(0.0), tail, K(1.0) - tail);
}

#endif
