/* Signs, whole numbers and powers of two, from the floating-point format itself. Nothing converts
 * between integers and reals, which AVX2 cannot do in packs of 64 bits. */
#ifndef TT_KERNELS_MATH_FORMAT_H
#define TT_KERNELS_MATH_FORMAT_H

#include "kernels/platform.h"

#define TT_FRACTION_BITS BY_PRECISION(52, 23)
#define TT_SIGN_PLACE BY_PRECISION(63, 31)
#define TT_EXPONENT_BIAS BY_PRECISION(K(1023.0), K(127.0))
#define TT_INFINITY splat(INFINITY)

/* From here up, every number is whole. */
#define TT_ALL_WHOLE BY_PRECISION(K(0x1p52), K(0x1p23))

/* Adding this rounds a number of less than a third its size to a whole one, which the low bits of
 * the sum then hold in two's complement. */
#define TT_ROUNDER BY_PRECISION(K(0x1.8p52), K(0x1.8p23))

INLINE bits tt_sign_bit(real x)
{
    return to_bits(x) & to_bits(K(-0.0));
}

/* x, negated where `from` has its sign bit set. */
INLINE real tt_times_sign(real x, real from)
{
    return from_bits(to_bits(x) ^ tt_sign_bit(from));
}

/* NaN if the product underflows, as it can in single precision for a very small system. */
INLINE real checked_product(real a, real b)
{
    const mask lost = (absolute(a * b) < SMALLEST_NORMAL) & (a != K(0.0)) & (b != K(0.0));
    return pick(lost, NOT_A_NUMBER, a * b);
}

/* The nearest whole number, and the even one at a tie. */
INLINE real tt_round(real x)
{
    real size = absolute(x);
    real whole = (size + TT_ALL_WHOLE) - TT_ALL_WHOLE;
    return tt_times_sign(pick(size < TT_ALL_WHOLE, whole, size), x);
}

/* 2^n, for a whole n that makes it a normal number. */
INLINE real tt_power_of_two(real n)
{
    return from_bits(to_bits(n + (TT_ROUNDER + TT_EXPONENT_BIAS)) << TT_FRACTION_BITS);
}

/* x 2^n, for x near 1. Two factors let it overflow or underflow, with one rounding. */
INLINE real tt_scale(real x, real n)
{
    real first = mul_add(n, K(0.5), TT_ROUNDER) - TT_ROUNDER;
    return x * tt_power_of_two(first) * tt_power_of_two(n - first);
}

/* Returns m in [sqrt(1/2), sqrt(2)) such that x = m 2^exponent, for a positive, normal x. */
INLINE real tt_normal_significand(real x, real *exponent)
{
    bits one = to_bits(K(1.0));
    bits biased = (to_bits(x) + (one - to_bits(K(0.7071067811865476)))) >> TT_FRACTION_BITS;
    *exponent = from_bits(biased | to_bits(TT_ALL_WHOLE)) - (TT_ALL_WHOLE + TT_EXPONENT_BIAS);
    return from_bits(to_bits(x) - (biased << TT_FRACTION_BITS) + one);
}

/* The same for a subnormal x too. */
INLINE real tt_significand(real x, real *exponent)
{
    mask subnormal = x < SMALLEST_NORMAL;
    real m = tt_normal_significand(pick(subnormal, x * K(0x1p64), x), exponent);
    *exponent -= pick(subnormal, K(64.0), K(0.0));
    return m;
}

#endif
