/* The exponential, the logarithm and powers.
 *
 *     exp(x) = 2^n exp(r),              r = x - n ln 2,         |r| <= ln(2)/2
 *     log(2^n m) = n ln 2 + 2 atanh(s), s = (m - 1) / (m + 1),  |s| <= 0.172 */
#ifndef TT_KERNELS_MATH_EXP_LOG_H
#define TT_KERNELS_MATH_EXP_LOG_H

#include "kernels/math/double_double.h"
#include "kernels/math/format.h"

#define TT_LN2_HIGH BY_PRECISION(K(0.6931471805599453), K(0.693147182))
#define TT_LN2_LOW BY_PRECISION(K(2.3190468138462996e-17), K(-1.90465421e-09))
#define TT_TWO_THIRDS_HIGH BY_PRECISION(K(0.6666666666666666), K(0.666666687))
#define TT_TWO_THIRDS_LOW BY_PRECISION(K(3.700743415417188e-17), K(-1.98682155e-08))

/* Beyond this, either way, an exponential is zero or infinite. */
#define TT_EXP_LIMIT BY_PRECISION(K(750.0), K(105.0))

/* (exp(r) - 1 - r) / r^2 */
INLINE real tt_exp_series(real r)
{
#if TT_SINGLE
    real p = K(0.000197302928);
    p = mul_add(p, r, K(0.00139225298));
    p = mul_add(p, r, K(0.00833359454));
    p = mul_add(p, r, K(0.0416665934));
    p = mul_add(p, r, K(0.166666657));
    p = mul_add(p, r, K(0.500000000));
#else
    real p = K(2.088372355877498e-09);
    p = mul_add(p, r, K(2.5107912810446134e-08));
    p = mul_add(p, r, K(2.7557325108397475e-07));
    p = mul_add(p, r, K(2.7557246715742756e-06));
    p = mul_add(p, r, K(2.4801587314328934e-05));
    p = mul_add(p, r, K(0.0001984126988461192));
    p = mul_add(p, r, K(0.0013888888888871393));
    p = mul_add(p, r, K(0.008333333333321775));
    p = mul_add(p, r, K(0.0416666666666667));
    p = mul_add(p, r, K(0.16666666666666677));
    p = mul_add(p, r, K(0.5));
#endif
    return p;
}

/* exp(x) / 2^n. The high part is 1 + r, rounded, and the low part is all the rest. */
INLINE dd tt_unscaled_exp(dd x, real *n)
{
    real clamped = greater(-TT_EXP_LIMIT, lesser(TT_EXP_LIMIT, x.high));
    *n = mul_add(clamped, K(1.4426950408889634), TT_ROUNDER) - TT_ROUNDER;
    real r = mul_add(*n, -TT_LN2_HIGH, clamped); /* exact */
    real r_low = mul_add(*n, -TT_LN2_LOW, x.low);
    dd linear = fast_two_sum(K(1.0), r);
    real square = r * r, series = tt_exp_series(r);
    real correction = mul_add(mul_add(square, series, linear.high), r_low, linear.low);
    return dd_of(linear.high, mul_add(square, series, correction));
}

INLINE real tt_exp_of_pair(dd x)
{
    real n;
    dd unscaled = tt_unscaled_exp(x, &n);
    return tt_scale(unscaled.high + unscaled.low, n);
}

/* Within 1 ulp. */
INLINE real tt_exp(real x)
{
    return tt_exp_of_pair(dd_of(x, K(0.0)));
}

/* (2 atanh(s) - 2 s - 2/3 s^3) / s^5, with t = s^2. */
INLINE real tt_log_series(real t)
{
#if TT_SINGLE
    real p = K(0.234196335);
    p = mul_add(p, t, K(0.285470903));
    p = mul_add(p, t, K(0.400001526));
#else
    real p = K(0.13196283221253374);
    p = mul_add(p, t, K(0.13256821958652276));
    p = mul_add(p, t, K(0.15386757176451143));
    p = mul_add(p, t, K(0.18181784369902063));
    p = mul_add(p, t, K(0.22222222519898763));
    p = mul_add(p, t, K(0.2857142857009966));
    p = mul_add(p, t, K(0.40000000000002256));
#endif
    return p;
}

/* `usual` where x is positive and finite, and log(x) elsewhere. */
INLINE real tt_log_edges(real x, real usual)
{
    real unless_positive = pick(x == K(0.0), -TT_INFINITY, NOT_A_NUMBER);
    return pick(x > K(0.0), pick(x < TT_INFINITY, usual, x), unless_positive);
}

/* Within 1 ulp. With f = m - 1, which is exact, 2 s = f - s f: so s enters only a correction. */
INLINE real tt_log(real x)
{
    real n;
    real f = tt_significand(x, &n) - K(1.0);
    real s = f / (f + K(2.0));
    real t = s * s;
    real series = mul_add(t, tt_log_series(t), TT_TWO_THIRDS_HIGH);
    real correction = mul_add(s, mul_add(t, series, -f), n * TT_LN2_LOW);
    return tt_log_edges(x, mul_add(n, TT_LN2_HIGH, f + correction));
}

/* log(x) with about 12 more bits, since a power magnifies its error by up to TT_EXP_LIMIT. */
INLINE dd tt_log_as_pair(real x)
{
    real n;
    real f = tt_significand(x, &n) - K(1.0);
    dd s = dd_quotient(f, fast_two_sum(K(2.0), f));
    dd t = dd_product(s, s);
    dd series = dd_add_ordered(dd_of(TT_TWO_THIRDS_HIGH, TT_TWO_THIRDS_LOW),
                               dd_scale(t, tt_log_series(t.high)));
    series = dd_add_ordered(dd_of(K(2.0), K(0.0)), dd_product(t, series));
    dd sum = dd_add_ordered(dd_scale(dd_of(TT_LN2_HIGH, TT_LN2_LOW), n), dd_product(s, series));
    return dd_of(tt_log_edges(x, sum.high), sum.low);
}

/* Within 1 ulp, and whole for the nearest number to a power of ten. */
INLINE real tt_log10(real x)
{
    const dd log10_of_e = dd_of(BY_PRECISION(K(0.4342944819032518), K(0.434294492)),
                                BY_PRECISION(K(1.098319650216765e-17), K(-1.01030499e-08)));
    const dd product = dd_product(tt_log_as_pair(x), log10_of_e);
    return tt_log_edges(x, product.high + product.low);
}

/* Within 1 ulp, and exact where the true power is a number of this precision. */
INLINE real tt_pow(real x, real y)
{
    real base = absolute(x);
    dd exponent = dd_scale(tt_log_as_pair(base), y);
    exponent.low = pick(absolute(exponent.high) < TT_EXP_LIMIT, exponent.low, K(0.0));
    real power = pick((base == K(1.0)) | (y == K(0.0)), K(1.0), tt_exp_of_pair(exponent));

    mask whole = tt_round(y) == y;
    mask odd = whole & (tt_round(y * K(0.5)) != y * K(0.5));
    mask complex_result = (x < K(0.0)) & is_finite(x) & is_false(whole);
    return pick(complex_result, NOT_A_NUMBER, pick(odd, tt_times_sign(power, x), power));
}

OUT_OF_LINE __attribute__((cold, const)) real tt_pow_out_of_line(real x, real y)
{
    return tt_pow(x, y);
}

/* x^y for |y| <= 8, within 6 ulp and in a third of the operations. With x = 2^n m, the whole
 * part of y n goes straight to the result's exponent, so no large logarithm is ever rounded. */
INLINE real tt_small_power(real x, real y)
{
    const real widest = BY_PRECISION(K(0x1p100), K(0x1p12));
    const real bounded = greater(lesser(x, widest), BY_PRECISION(K(0x1p-100), K(0x1p-12)));
    real n;
    const real f = tt_normal_significand(bounded, &n) - K(1.0);
    const real s = f / (f + K(2.0));
    const real t = s * s;
    const real log_of_m =
        mul_add(s, mul_add(t, mul_add(t, tt_log_series(t), TT_TWO_THIRDS_HIGH), -f), f);

    const real whole = mul_add(y, n, TT_ROUNDER) - TT_ROUNDER;
    const real rest = mul_add(y, log_of_m, mul_add(y, n, -whole) * TT_LN2_HIGH);
    const real more = mul_add(rest, K(1.4426950408889634), TT_ROUNDER) - TT_ROUNDER;
    const real r = mul_add(more, -TT_LN2_LOW, mul_add(more, -TT_LN2_HIGH, rest));
    const real power =
        (K(1.0) + mul_add(r * r, tt_exp_series(r), r)) * tt_power_of_two(whole + more);
    return any_lane(x != bounded) ? pick(x == bounded, power, tt_pow_out_of_line(x, y)) : power;
}

#endif
