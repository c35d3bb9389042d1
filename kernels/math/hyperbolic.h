/* The hyperbolic functions. Those that vanish at 0 go by exp(x) - 1, so that nothing cancels. */
#ifndef TT_KERNELS_MATH_HYPERBOLIC_H
#define TT_KERNELS_MATH_HYPERBOLIC_H

#include "kernels/math/exp_log.h"

/* exp(x) / 2, which is still finite just after exp(x) overflows. */
INLINE real tt_half_exp(real x)
{
    real n;
    dd unscaled = tt_unscaled_exp(dd_of(x, K(0.0)), &n);
    return tt_scale(unscaled.high + unscaled.low, n - K(1.0));
}

/* For 0 <= x <= 40. */
INLINE real tt_exp_minus_1(real x)
{
    real n;
    dd unscaled = tt_unscaled_exp(dd_of(x, K(0.0)), &n);
    real scale = tt_power_of_two(n);
    return mul_add(unscaled.low, scale, mul_add(unscaled.high, scale, K(-1.0)));
}

/* Within 2 ulp. */
INLINE real tt_sinh(real x)
{
    real size = absolute(x);
    real e = tt_exp_minus_1(size);
    real near_zero = mul_add(K(-0.5) * e, e / (e + K(1.0)), e);
    real rising = tt_half_exp(size);
    return tt_times_sign(pick(size < K(1.0), near_zero, rising - K(0.25) / rising), x);
}

/* Within 1.5 ulp. */
INLINE real tt_cosh(real x)
{
    real rising = tt_half_exp(absolute(x));
    return rising + K(0.25) / rising;
}

/* Within 3 ulp. It has rounded to 1 before x reaches 20. */
INLINE real tt_tanh(real x)
{
    real e = tt_exp_minus_1(K(2.0) * lesser(K(20.0), absolute(x)));
    return tt_times_sign(e / (e + K(2.0)), x);
}

#endif
