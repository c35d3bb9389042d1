/* Inverse distribution functions: each turns a share u, strictly between 0 and 1, into the value
 * below which that share of the distribution lies. So one uniform number makes one draw, with no
 * rejection, and a sampler that spreads u evenly spreads the values evenly too. */
#ifndef TT_KERNELS_SAMPLING_INVERSE_H
#define TT_KERNELS_SAMPLING_INVERSE_H

#include "kernels/math/inverse_trig.h"
#include "kernels/math/normal.h"
#include "kernels/platform.h"

INLINE real tt_clamp(real x, real low, real high)
{
    return lesser(greater(x, low), high);
}

/* Keeps a computed share within the range of those that are drawn. */
INLINE real tt_inner_share(real share)
{
    return tt_clamp(share, K(0x1p-53), K(1.0) - K(0x1p-53));
}

INLINE real tt_inverse_uniform(real u, real low, real high)
{
    return lesser(mul_add(u, high - low, low), high);
}

/* For the part of a distribution between two of its shares. Shares near 0 keep their precision and
 * shares near 1 lose it, so a part of a normal distribution that lies mostly above the mean is
 * given `mirrored`: its shares are then counted from the top. */
INLINE real tt_cut_share(real u, real first, real last, mask mirrored)
{
    return tt_inverse_uniform(pick(mirrored, K(1.0) - u, u), first, last);
}

/* `peak` is the share below the mode. */
INLINE real tt_inverse_triangular(real u, real low, real high, real peak)
{
    const mask rising = u < peak;
    const real inward = square_root(pick(rising, u * peak, (K(1.0) - u) * (K(1.0) - peak)));
    const real x = mul_add(inward, pick(rising, high - low, low - high), pick(rising, low, high));
    return tt_clamp(x, low, high);
}

INLINE real tt_inverse_exponential(real u, real mean)
{
    return mean * -tt_log(K(1.0) - u);
}

INLINE real tt_inverse_rayleigh(real u, real scale)
{
    return scale * square_root(tt_inverse_exponential(u, K(2.0)));
}

INLINE real tt_inverse_weibull(real u, real shape, real scale)
{
    return scale * tt_exp(tt_log(tt_inverse_exponential(u, K(1.0))) / shape);
}

/* For the density sin(x) / 2 from 0 to pi, whose share below x is sin(x / 2)^2. */
INLINE real tt_inverse_tilt(real u)
{
    return K(2.0) * tt_atan2(square_root(u), square_root(K(1.0) - u));
}

#endif
