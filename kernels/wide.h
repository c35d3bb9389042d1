/* Numbers of twice the working precision, held as a sum that is not carried out.
 *
 * An angle that has grown to 5000 rad has a last bit of 5e-4 in single precision, and would lose
 * most of each step's turn. So steps add to `low`, which stays small because every few steps it is
 * folded into `high` with no rounding at all. */
#ifndef TT_KERNELS_WIDE_H
#define TT_KERNELS_WIDE_H

#include "kernels/platform.h"

typedef struct {
    real high, low;
} wide;

typedef struct {
    lanes high, low;
} wide_lanes;

INLINE wide wide_of(real high, real low)
{
    return (wide){high, low};
}

INLINE wide widen(real x)
{
    return (wide){x, K(0.0)};
}

INLINE real narrow(wide x)
{
    return x.high + x.low;
}

/* a + b exactly (Knuth's two-sum). */
INLINE wide wide_sum(real a, real b)
{
    const real sum = a + b;
    const real b_taken = sum - a;
    return (wide){sum, (a - (sum - b_taken)) + (b - b_taken)};
}

INLINE wide wide_add(wide a, wide b)
{
    const wide sum = wide_sum(a.high, b.high);
    return wide_sum(sum.high, sum.low + (a.low + b.low));
}

INLINE wide wide_scale(wide a, real factor)
{
    const real product = a.high * factor;
    return (wide){product, mul_add(a.low, factor, mul_add(a.high, factor, -product))};
}

/* A cheaper wide_sum, for when `large` is zero or has an exponent no less than that of `small`. */
INLINE wide ordered_sum(real large, real small)
{
    const real sum = large + small;
    return (wide){sum, small - (sum - large)};
}

INLINE wide wide_add_ordered(wide large, wide small)
{
    const wide sum = ordered_sum(large.high, small.high);
    return (wide){sum.high, sum.low + (large.low + small.low)};
}

INLINE wide wide_product(wide a, wide b)
{
    const wide product = wide_scale(a, b.high);
    return (wide){product.high, mul_add(a.high, b.low, product.low)};
}

INLINE wide wide_quotient(real a, wide b)
{
    const real inverse = K(1.0) / b.high;
    const real quotient = a * inverse;
    const real remainder = mul_add(-quotient, b.low, mul_add(-quotient, b.high, a));
    return (wide){quotient, remainder * inverse};
}

INLINE wide wide_get(const wide_lanes *x, int i)
{
    return (wide){x->high[i], x->low[i]};
}

INLINE void wide_set(wide_lanes *x, int i, wide value)
{
    x->high[i] = value.high;
    x->low[i] = value.low;
}

INLINE real wide_value(const wide_lanes *x, int i)
{
    return x->high[i] + x->low[i];
}

INLINE void wide_fold(wide_lanes *x, int i)
{
    wide_set(x, i, wide_sum(x->high[i], x->low[i]));
}

#endif
