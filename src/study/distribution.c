#include "study/distribution.h"

#include "kernels/draw.h"

#include <float.h>

/* ---- Uniform ---- */

static const char *prepare_uniform(tt_draw *draw)
{
    const double width = draw->parameters[1] - draw->parameters[0];
    if (width < 0)
        return "low is above high";
    return isfinite(width) ? NULL : "the interval is too wide for a double";
}

static double invert_uniform(const tt_draw *draw, double share)
{
    return tt_inverse_uniform(share, draw->parameters[0], draw->parameters[1]);
}

/* ---- Normal ---- */

/* The share of the standard normal below z. Bisecting the quantile function, over the bit patterns
 * of positive doubles since those are in order, makes the two agree however far out z lies. */
static double share_below(double z)
{
    bits low = to_bits(DBL_MIN);
    bits high = to_bits(1.0);
    while (high - low > 1) {
        const bits middle = low + (high - low) / 2;
        if (tt_normal_quantile(from_bits(middle)) <= z)
            low = middle;
        else
            high = middle;
    }
    return from_bits(low);
}

static const char *prepare_normal(tt_draw *draw)
{
    const double mean = draw->parameters[0];
    const double sd = draw->parameters[1];
    if (sd < 0)
        return "sd must not be negative";
    if (!draw->bounded)
        return NULL;
    const double below = draw->bounds[0] - mean;
    const double above = draw->bounds[1] - mean;
    /* Much further out, the shares underflow. */
    if (below > 35 * sd || above < -35 * sd)
        return "the bounds are more than 35 sd from the mean";
    draw->mirrored = above > -below;
    const double first = draw->mirrored ? -above : below;
    const double last = draw->mirrored ? -below : above;
    draw->shares[0] = share_below(sd > 0 ? first / sd : -1);
    draw->shares[1] = share_below(sd > 0 ? last / sd : 1);
    if (draw->shares[1] - draw->shares[0] < 1e-8 * draw->shares[1])
        return "the bounds are too close together for so large an sd; use uniform";
    return NULL;
}

static double invert_normal(const tt_draw *draw, double share)
{
    const double mean = draw->parameters[0];
    const double sd = draw->parameters[1];
    if (!draw->bounded)
        return tt_inverse_normal(share, mean, sd);
    const double x =
        tt_inverse_cut_normal(share, mean, sd, draw->shares[0], draw->shares[1], draw->mirrored);
    return tt_clamp(x, draw->bounds[0], draw->bounds[1]);
}

/* ---- The table ---- */

const tt_distribution tt_distributions[] = {
    {"uniform", "[low, high]", 2, {" from", " to"}, false, prepare_uniform, invert_uniform},
    {"normal", "[mean, sd]", 2, {", mean", ", sd"}, true, prepare_normal, invert_normal},
    {0},
};

const char *const tt_unsupported_distributions[] = {"lognormal", "triangular", "rayleigh",
                                                    "exponential", NULL};
