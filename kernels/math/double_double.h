/* Double-double numbers: twice the working precision, as an unevaluated sum of two parts. In single
 * precision both parts are floats.
 *
 * An angle that has grown to 5000 rad has a last bit of 5e-4 in single precision, and would lose
 * most of each step's turn. So steps add to `low`, which stays small because every few steps the
 * sum is renormalized, with no rounding at all. */
#ifndef TT_KERNELS_MATH_DOUBLE_DOUBLE_H
#define TT_KERNELS_MATH_DOUBLE_DOUBLE_H

#include "kernels/platform.h"

typedef struct {
    real high, low;
} dd;

typedef struct {
    lanes high, low;
} dd_lanes;

INLINE dd dd_of(real high, real low)
{
    return (dd){high, low};
}

INLINE dd dd_from(real x)
{
    return (dd){x, K(0.0)};
}

INLINE real dd_round(dd x)
{
    return x.high + x.low;
}

/* a + b exactly (Knuth's two-sum). */
INLINE dd two_sum(real a, real b)
{
    const real sum = a + b;
    const real b_taken = sum - a;
    return (dd){sum, (a - (sum - b_taken)) + (b - b_taken)};
}

INLINE dd dd_add(dd a, dd b)
{
    const dd sum = two_sum(a.high, b.high);
    return two_sum(sum.high, sum.low + (a.low + b.low));
}

INLINE dd dd_scale(dd a, real factor)
{
    const real product = a.high * factor;
    return (dd){product, mul_add(a.low, factor, mul_add(a.high, factor, -product))};
}

/* A cheaper two_sum, for when `large` is zero or has an exponent no less than that of `small`. */
INLINE dd fast_two_sum(real large, real small)
{
    const real sum = large + small;
    return (dd){sum, small - (sum - large)};
}

INLINE dd dd_add_ordered(dd large, dd small)
{
    const dd sum = fast_two_sum(large.high, small.high);
    return (dd){sum.high, sum.low + (large.low + small.low)};
}

INLINE dd dd_product(dd a, dd b)
{
    const dd product = dd_scale(a, b.high);
    return (dd){product.high, mul_add(a.high, b.low, product.low)};
}

INLINE dd dd_quotient(real a, dd b)
{
    const real inverse = K(1.0) / b.high;
    const real quotient = a * inverse;
    const real remainder = mul_add(-quotient, b.low, mul_add(-quotient, b.high, a));
    return (dd){quotient, remainder * inverse};
}

INLINE dd dd_get(const dd_lanes *x, int i)
{
    return (dd){x->high[i], x->low[i]};
}

INLINE void dd_set(dd_lanes *x, int i, dd value)
{
    x->high[i] = value.high;
    x->low[i] = value.low;
}

INLINE real dd_value(const dd_lanes *x, int i)
{
    return x->high[i] + x->low[i];
}

INLINE void dd_renormalize(dd_lanes *x, int i)
{
    dd_set(x, i, two_sum(x->high[i], x->low[i]));
}

#endif
