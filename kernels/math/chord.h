/* The chord of the unit circle, 2 sin(x/2), for |x| <= pi. Within 2.5 ulp.
 *
 * It is x + x^3 p(x^2), with p from tools/fit_polynomials.py. The fit's own relative error is
 * 3e-19 in double precision and 6e-9 in single. */
#ifndef TT_KERNELS_MATH_CHORD_H
#define TT_KERNELS_MATH_CHORD_H

#include "kernels/platform.h"

/* Terms go in pairs, which halves the chain of dependent operations for one more product. */
INLINE real tt_chord(real x)
{
    real t = x * x;
    real tt = t * t;
#if TT_SINGLE
    real p = mul_add(t, K(1.01800612e-08), K(-3.09527763e-06));
    p = mul_add(p, tt, mul_add(t, K(0.000520816830), K(-0.0416666493)));
#else
    real p = mul_add(t, K(4.1523632276072255e-20), K(-4.66492263893497e-17));
    p = mul_add(p, tt, mul_add(t, K(3.9206398172388034e-14), K(-2.446494814439185e-11)));
    p = mul_add(p, tt, mul_add(t, K(1.0764577817006891e-08), K(-3.1001984126894367e-06)));
    p = mul_add(p, tt, mul_add(t, K(0.0005208333333333254), K(-0.041666666666666664)));
#endif
    return mul_add(mul_add(x, t, K(0.0)), p, x); /* the +0 keeps the sign of x = -0 */
}

#endif
