#include "study/draws/distribution.h"

#include "kernels/math/normal.h"

#include <float.h>

static const char *prepare_uniform(tt_draw *draw)
{
    const double width = draw->parameters[1] - draw->parameters[0];
    if (width < 0)
        return "low is above high";
    return isfinite(width) ? NULL : "the interval is too wide for a double";
}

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

static const char *prepare_lognormal(tt_draw *draw)
{
    if (draw->parameters[1] < 0)
        return "sigma must not be negative";
    if (fabs(draw->parameters[0]) + 9 * draw->parameters[1] > 700)
        return "its draws would not fit a double; mu and sigma are those of the logarithm";
    return NULL;
}

static const char *prepare_triangular(tt_draw *draw)
{
    const double *p = draw->parameters;
    if (p[0] > p[2])
        return "low is above high";
    if (p[1] < p[0] || p[1] > p[2])
        return "the mode is not between low and high";
    const double width = p[2] - p[0];
    draw->shares[0] = width > 0 ? (p[1] - p[0]) / width : 0;
    return isfinite(width) ? NULL : "the interval is too wide for a double";
}

static const char *prepare_scale(tt_draw *draw)
{
    if (draw->parameters[0] < 0)
        return "that must not be negative";
    return isfinite(40 * draw->parameters[0]) ? NULL : "its draws would not fit a double";
}

static const char *prepare_weibull(tt_draw *draw)
{
    if (draw->parameters[0] < 0.1 || draw->parameters[0] > 1e4)
        return "the shape must be from 0.1 to 10000";
    if (draw->parameters[1] < 0)
        return "the scale must not be negative";
    return isfinite(1e16 * draw->parameters[1]) ? NULL : "its draws would not fit a double";
}

const tt_distribution tt_distributions[] = {
    {TT_UNIFORM, "uniform", "[low, high]", 2, {" from", " to"}, prepare_uniform},
    {TT_NORMAL, "normal", "[mean, sd]", 2, {", mean", ", sd"}, prepare_normal},
    {TT_LOGNORMAL, "lognormal", "[mu, sigma]", 2, {", mu", ", sigma"}, prepare_lognormal},
    {TT_TRIANGULAR,
     "triangular",
     "[low, mode, high]",
     3,
     {", low", ", mode", ", high"},
     prepare_triangular},
    {TT_RAYLEIGH, "rayleigh", "scale", 1, {", scale"}, prepare_scale},
    {TT_EXPONENTIAL, "exponential", "mean", 1, {", mean"}, prepare_scale},
    {TT_WEIBULL, "weibull", "[shape, scale]", 2, {", shape", ", scale"}, prepare_weibull},
    {TT_LISTED, "discrete", "[values]", 2, {", mean", ", sd"}, NULL}, /* discrete.h reads it */
    {0},
};

const tt_distribution *tt_distribution_of(const tt_draw *draw)
{
    static const tt_distribution tilt = {.family = TT_TILT, .name = "density sin/2 from 0 to pi"};
    return draw->family == TT_TILT ? &tilt : &tt_distributions[draw->family];
}

/* 64-bit FNV-1a. */
uint64_t tt_draw_stream(const char *name)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x100000001b3;
    return hash;
}
