/* Numbers of twice the working precision, held as a sum that is not carried out. */
#ifndef TT_KERNELS_MATH_PAIR_H
#define TT_KERNELS_MATH_PAIR_H

#include "kernels/portable.h"

typedef struct {
    real high, low;
} tt_pair;

INLINE tt_pair tt_pair_of(real high, real low)
{
    tt_pair pair = {high, low};
    return pair;
}

/* Exact if `large` is zero, or has an exponent no less than that of `small`. */
INLINE tt_pair tt_exact_sum(real large, real small)
{
    real sum = large + small;
    return tt_pair_of(sum, small - (sum - large));
}

/* The high parts must be in order, as for tt_exact_sum. */
INLINE tt_pair tt_pair_sum(tt_pair large, tt_pair small)
{
    tt_pair sum = tt_exact_sum(large.high, small.high);
    return tt_pair_of(sum.high, sum.low + (large.low + small.low));
}

INLINE tt_pair tt_pair_times(tt_pair a, real b)
{
    real product = a.high * b;
    return tt_pair_of(product, mul_add(a.low, b, mul_add(a.high, b, -product)));
}

INLINE tt_pair tt_pair_product(tt_pair a, tt_pair b)
{
    tt_pair product = tt_pair_times(a, b.high);
    return tt_pair_of(product.high, mul_add(a.high, b.low, product.low));
}

INLINE tt_pair tt_pair_quotient(real a, tt_pair b)
{
    real inverse = K(1.0) / b.high;
    real quotient = a * inverse;
    real remainder = mul_add(-quotient, b.low, mul_add(-quotient, b.high, a));
    return tt_pair_of(quotient, remainder * inverse);
}

#endif
