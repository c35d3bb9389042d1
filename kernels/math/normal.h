/* The inverse of the standard normal distribution function.
 *
 * The three rational functions and their figures are from M. J. Wichura, "Algorithm AS 241: The
 * percentage points of the normal distribution", Applied Statistics 37 (1988), 477-484. */
#ifndef TT_KERNELS_MATH_NORMAL_H
#define TT_KERNELS_MATH_NORMAL_H

#include "kernels/math/exp_log.h"

/* c0 + c1 r + ... + c7 r^7 */
INLINE real tt_octic(real r, real c0, real c1, real c2, real c3, real c4, real c5, real c6, real c7)
{
    real upper = mul_add(mul_add(mul_add(c7, r, c6), r, c5), r, c4);
    return mul_add(mul_add(mul_add(mul_add(upper, r, c3), r, c2), r, c1), r, c0);
}

/* For q = p - 1/2, |q| <= 0.425. */
INLINE real tt_normal_centre(real q)
{
    real r = mul_add(-q, q, K(0.180625));
    real above = tt_octic(r, K(3.3871328727963665), K(133.14166789178438), K(1971.5909503065513),
                          K(13731.69376550946), K(45921.95393154987), K(67265.7709270087),
                          K(33430.57558358813), K(2509.0809287301227));
    real below = tt_octic(r, K(1.0), K(42.31333070160091), K(687.1870074920579),
                          K(5394.196021424751), K(21213.794301586597), K(39307.89580009271),
                          K(28729.085735721943), K(5226.495278852854));
    return q * above / below;
}

/* For depth = sqrt(-log(the tail's probability)) <= 5. */
INLINE real tt_normal_tail(real depth)
{
    real r = depth - K(1.6);
    real above = tt_octic(r, K(1.4234371107496835), K(4.630337846156546), K(5.769497221460691),
                          K(3.6478483247632045), K(1.2704582524523684), K(0.2417807251774506),
                          K(0.022723844989269184), K(0.0007745450142783414));
    real below = tt_octic(r, K(1.0), K(2.053191626637759), K(1.6763848301838038),
                          K(0.6897673349851), K(0.14810397642748008), K(0.015198666563616457),
                          K(0.0005475938084995345), K(1.0507500716444169e-09));
    return above / below;
}

INLINE real tt_normal_far_tail(real depth)
{
    real r = depth - K(5.0);
    real above = tt_octic(r, K(6.657904643501103), K(5.463784911164114), K(1.7848265399172913),
                          K(0.29656057182850487), K(0.026532189526576124), K(0.0012426609473880784),
                          K(2.7115555687434876e-05), K(2.0103343992922881e-07));
    real below =
        tt_octic(r, K(1.0), K(0.599832206555888), K(0.1369298809227358), K(0.014875361290850615),
                 K(0.0007868691311456133), K(1.8463183175100548e-05), K(1.421511758316446e-07),
                 K(2.0442631033899397e-15));
    return pick(is_finite(depth), above / below, depth);
}

/* Within 8 ulp. Infinite at 0 and 1, and NaN beyond them. */
INLINE real tt_normal_quantile(real p)
{
    real q = p - K(0.5);
    real x = tt_normal_centre(q);
    mask in_tail = absolute(q) > K(0.425);
    if (any_lane(in_tail)) {
        real depth = square_root(-tt_log(lesser(p, K(1.0) - p)));
        real size = pick(depth <= K(5.0), tt_normal_tail(depth), tt_normal_far_tail(depth));
        x = pick(in_tail, tt_times_sign(size, q), x);
    }
    return x;
}

#endif
