/* 1/sqrt(x) by multiplications alone. A root and a division together take as long as some 80 of
 * them, and there is one of each in every inverse-square force. */
#ifndef TT_KERNELS_MATH_INVERSE_ROOT_H
#define TT_KERNELS_MATH_INVERSE_ROOT_H

#include "kernels/platform.h"

/* Within 2 ulp. Halving the exponent's bits is right to 3.5%. With e = x y^2 - 1 the root is
 * y/sqrt(1 + e), whose series is then taken twice: first with its terms trimmed to that range. */
INLINE real tt_inverse_root(real x)
{
    real y =
        from_bits(splat_bits(BY_PRECISION(0x5fe6eb50c7b537a9, 0x5f375a86)) - (to_bits(x) >> 1));
    real e = mul_add(x * y, y, K(-1.0));
    y = mul_add(y * e, mul_add(e, mul_add(e, K(-0.3135), K(0.3762)), K(-0.5)), y);
    e = mul_add(x * y, y, K(-1.0));
    y = mul_add(y * e, mul_add(e, K(0.375), K(-0.5)), y);

    /* The series converges only if x is a positive normal number. Platforms differ on the root of
     * -0. */
    if (any_not_below(absolute(e), K(0x1p-16)))
        y = pick(absolute(e) < K(0x1p-16), y, K(1.0) / square_root(x + K(0.0)));
    return y;
}

/* These two work on the exponent's bits. They err by up to an eighth, and cost one subtraction. */
INLINE real rough_inverse(real x)
{
    return from_bits(splat_bits(BY_PRECISION(0x7fde623822fc16e6, 0x7ef311c7)) - to_bits(x));
}

INLINE real rough_inverse_eighth_root(real x)
{
    return from_bits(splat_bits(BY_PRECISION(0x47ee000000000000, 0x47700000)) - (to_bits(x) >> 3));
}

#endif
