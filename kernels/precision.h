/* How a study's doubles become a kernel's inputs, and its outputs doubles again. */
#ifndef TT_KERNELS_PRECISION_H
#define TT_KERNELS_PRECISION_H

#include "kernels/integers.h"
#include "kernels/platform.h"

/* Spare lanes get a NaN, which makes them invalid, so no block iterates for their sake. */
INLINE double tt_step_of_lane(double step, tt_u64 lane, tt_u64 members)
{
    return lane < members ? step : NOT_A_NUMBER;
}

/* In single precision a number is passed as two floats, which add up to it. */
typedef struct {
    float high, low;
} tt_halves;

/* A number that single precision cannot hold becomes NaN, and its member invalid. */
INLINE tt_halves tt_split(double x)
{
    const bool fits = x == 0 || (absolute(x) >= 0x1p-126 && absolute(x) <= 0x1.fffffep127);
    const float high = (float)pick(fits, x, NOT_A_NUMBER);
    return (tt_halves){high, (float)(x - (double)high)};
}

INLINE double tt_join(float high, float low)
{
    const double x = (double)high + (double)low;
    return pick(is_nan(x), NOT_A_NUMBER, x);
}

#endif
