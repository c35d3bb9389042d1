/* Inverse distribution functions: each turns a share u, strictly between 0 and 1, into the value
 * below which that share of the distribution lies. So one uniform number makes one draw, with no
 * rejection, and a sampler that spreads u evenly spreads the values evenly too. */
#ifndef TT_KERNELS_DRAW_H
#define TT_KERNELS_DRAW_H

#include "kernels/math/normal.h"
#include "kernels/portable.h"

INLINE real tt_clamp(real x, real low, real high)
{
    return lesser(greater(x, low), high);
}

INLINE real tt_inverse_uniform(real u, real low, real high)
{
    return lesser(mul_add(u, high - low, low), high);
}

INLINE real tt_inverse_normal(real u, real mean, real sd)
{
    return mul_add(sd, tt_normal_quantile(u), mean);
}

/* The part of a normal distribution between two of its shares. Shares near 0 keep their precision
 * and shares near 1 lose it, so a part that lies mostly above the mean is given `mirrored`: its
 * shares are then counted from the top. */
INLINE real tt_inverse_cut_normal(real u, real mean, real sd, real first, real last, mask mirrored)
{
    const real share = tt_inverse_uniform(pick(mirrored, K(1.0) - u, u), first, last);
    return tt_inverse_normal(share, mean, pick(mirrored, -sd, sd));
}

#endif
