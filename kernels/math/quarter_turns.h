/* Any angle as a whole number of quarter turns, and a rest of at most about pi/4. */
#ifndef TT_KERNELS_MATH_QUARTER_TURNS_H
#define TT_KERNELS_MATH_QUARTER_TURNS_H

#include "kernels/math/format.h"

/* pi/2 in three parts. All are positive, so that -0 less no turns is still -0. */
#define TT_HALF_PI_1 BY_PRECISION(K(1.5707963267948966), K(1.57079625))
#define TT_HALF_PI_2 BY_PRECISION(K(6.123233995736765e-17), K(7.54978942e-08))
#define TT_HALF_PI_3 BY_PRECISION(K(1.0828566739219139e-32), K(5.39030253e-15))

typedef struct {
    real count; /* plus TT_ROUNDER, so that its lowest two bits are the quadrant */
    real rest;
} tt_turns;

/* The digits of 2/pi in base 2^53 or 2^24, each divided by the base. */
CONSTANT scalar tt_two_over_pi[] = {
#if TT_SINGLE
    0xa2f983p-24f, 0x6e4e44p-24f, 0x1529fcp-24f, 0x2757d1p-24f,
    0xf534ddp-24f, 0xc0db62p-24f, 0x95993cp-24f, 0x439041p-24f,
#else
    0x145f306dc9c882p-53, 0x14a7f09d5f47d4p-53, 0x1a6ee06db14accp-53, 0x13c439041fe516p-53,
    0x757bd778ac36ep-53,  0x91b8e909374b8p-53,  0x324977504e8cp-53,   0x121cfe1deb1cb1p-53,
    0x534e7dd1046bep-53,  0x14baed1213a671p-53, 0x18135a2fbf209cp-53, 0x191d639835339fp-53,
    0x93908bf177bf2p-53,  0xa0ec7fe25fff7p-53,  0x102cc07f79788cp-53, 0xb5a0a6d1f6d36p-53,
    0xfd9e4f96136e9p-53,  0x1d18fd9a797fa8p-53, 0x16ba93dd63f5f2p-53, 0x1f17b3d0739f78p-53,
    0x14a525d4d7f6bfp-53, 0xc47e357421580p-53,
#endif
};

/* A fixed-point sum. Its first two parts stay on grids so coarse that adding to them is exact. */
typedef struct {
    real coarse, fine, rest;
} tt_long_sum;

INLINE tt_long_sum tt_add_modulo_4(tt_long_sum sum, real term)
{
    real grid = BY_PRECISION(K(0x1p-44), K(0x1p-18));
    real to_coarse = TT_ROUNDER * grid;
    real to_fine = to_coarse * grid;
    term = mul_add(tt_round(term * K(0.25)), K(-4.0), term);
    real coarse = (term + to_coarse) - to_coarse;
    real fine = ((term - coarse) + to_fine) - to_fine;
    sum.coarse += coarse;
    sum.fine += fine;
    sum.rest += (term - coarse) - fine;
    return sum;
}

/* x 2/pi modulo 4, by long multiplication in which every product is exact. All lanes go through all
 * the digits, so none needs an index of its own. It is seldom called and is kept out of line. */
OUT_OF_LINE __attribute__((cold, const)) tt_turns tt_huge_quarter_turns(real x)
{
    tt_long_sum sum = {K(0.0), K(0.0), K(0.0)};
    for (size_t i = 0; i < sizeof tt_two_over_pi / sizeof tt_two_over_pi[0]; i++) {
        real digit = splat(tt_two_over_pi[i]);
        real product = x * digit;
        sum = tt_add_modulo_4(sum, product);
        sum = tt_add_modulo_4(sum, mul_add(x, digit, -product));
        x *= BY_PRECISION(K(0x1p-53), K(0x1p-24));
    }
    real count = sum.coarse + TT_ROUNDER;
    real fraction = sum.coarse - (count - TT_ROUNDER);
    real high = fraction + sum.fine;
    real low = (sum.fine - (high - fraction)) + sum.rest;
    real correction = mul_add(high, TT_HALF_PI_2, low * TT_HALF_PI_1);
    tt_turns turns = {count, mul_add(high, TT_HALF_PI_1, correction)};
    return turns;
}

/* The first subtraction is exact. The third keeps the rest's relative accuracy where x is all but a
 * multiple of pi/2. A huge x is one for which the rounded quotient could leave a rest above 0.79.
 */
INLINE tt_turns tt_quarter_turns(real x)
{
    real count = mul_add(x, K(0.6366197723675814), TT_ROUNDER);
    real n = count - TT_ROUNDER;
    real rest = mul_add(n, -TT_HALF_PI_1, x);
    rest = mul_add(n, -TT_HALF_PI_2, rest);
    rest = mul_add(n, -TT_HALF_PI_3, rest);
    mask huge = absolute(x) > BY_PRECISION(K(1e12), K(1e5));
    if (any_lane(huge)) {
        tt_turns exact = tt_huge_quarter_turns(x);
        count = pick(huge, exact.count, count);
        rest = pick(huge, exact.rest, rest);
    }
    tt_turns turns = {count, rest};
    return turns;
}

#endif
