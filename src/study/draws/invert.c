#include "study/draws/invert.h"

#include "kernels/draw.h"
#include "kernels/math/normal_share.h"
#include "study/draws/column.h"
#include "support/sizes.h"

enum {
    AT_ONCE = 256
};

/* The tails are few and dear, so they are set aside to leave the rest a loop with no branch. */
INLINE void shares_to_scores(size_t count, double *x)
{
    size_t tails[AT_ONCE] = {0};
    double shares[AT_ONCE] = {0};
    size_t tail_count = 0;
    for (size_t i = 0; i < count; i++) {
        tails[tail_count] = i;
        shares[tail_count] = x[i];
        tail_count += absolute(x[i] - 0.5) > 0.425;
    }
    for (size_t i = 0; i < count; i++)
        x[i] = tt_normal_centre(x[i] - 0.5);
    for (size_t k = 0; k < tail_count; k++)
        x[tails[k]] = tt_normal_quantile(shares[k]);
}

INLINE void scores_to_shares(size_t count, double *x)
{
    for (size_t i = 0; i < count; i++)
        x[i] = tt_inner_share(tt_normal_share(x[i]));
}

static bool takes_scores(const tt_draw *draw)
{
    const tt_family family = draw->distribution->family;
    return family == TT_LOGNORMAL || (family == TT_NORMAL && !draw->bounded);
}

INLINE void scale_scores(tt_draw draw, size_t count, double *x)
{
    const double spread = draw.mirrored ? -draw.parameters[1] : draw.parameters[1];
    for (size_t i = 0; i < count; i++)
        x[i] = mul_add(spread, x[i], draw.parameters[0]);
    if (draw.distribution->family == TT_LOGNORMAL)
        for (size_t i = 0; i < count; i++)
            x[i] = tt_exp(x[i]);
    if (draw.bounded)
        for (size_t i = 0; i < count; i++)
            x[i] = tt_clamp(x[i], draw.bounds[0], draw.bounds[1]);
}

INLINE void shares_to_values(tt_draw draw, size_t count, double *x)
{
    const double *p = draw.parameters;
    switch (draw.distribution->family) {
    case TT_UNIFORM:
        for (size_t i = 0; i < count; i++)
            x[i] = tt_inverse_uniform(x[i], p[0], p[1]);
        break;
    case TT_NORMAL:
    case TT_LOGNORMAL:
        if (draw.bounded)
            for (size_t i = 0; i < count; i++)
                x[i] = tt_cut_share(x[i], draw.shares[0], draw.shares[1], draw.mirrored);
        shares_to_scores(count, x);
        scale_scores(draw, count, x);
        break;
    case TT_TRIANGULAR:
        for (size_t i = 0; i < count; i++)
            x[i] = tt_inverse_triangular(x[i], p[0], p[2], draw.shares[0]);
        break;
    case TT_RAYLEIGH:
        for (size_t i = 0; i < count; i++)
            x[i] = tt_inverse_rayleigh(x[i], p[0]);
        break;
    case TT_EXPONENTIAL:
        for (size_t i = 0; i < count; i++)
            x[i] = tt_inverse_exponential(x[i], p[0]);
        break;
    case TT_TILT:
        for (size_t i = 0; i < count; i++)
            x[i] = tt_inverse_tilt(x[i]);
        break;
    }
}

INLINE void convert(const tt_draw *draw, tt_conversion conversion, size_t count, double *x)
{
    if (conversion == TT_SHARES_TO_SCORES) {
        shares_to_scores(count, x);
    } else if (conversion == TT_SCORES_TO_VALUES && takes_scores(draw)) {
        scale_scores(*draw, count, x);
    } else {
        if (conversion != TT_SHARES_TO_VALUES)
            scores_to_shares(count, x);
        if (conversion != TT_SCORES_TO_SHARES)
            shares_to_values(*draw, count, x);
    }
}

WIDE void convert_wide(const tt_draw *draw, tt_conversion conversion, size_t count, double *x)
{
    convert(draw, conversion, count, x);
}

void tt_draw_convert(const tt_draw *draw, tt_conversion conversion, bool avx2, size_t count,
                     double *column)
{
    for (size_t done = 0; done < count; done += AT_ONCE) {
        const size_t piece = tt_least(count - done, AT_ONCE);
        if (avx2)
            convert_wide(draw, conversion, piece, column + done);
        else
            convert(draw, conversion, piece, column + done);
    }
}
