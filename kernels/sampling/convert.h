/* Between shares, standard normal scores and a draw's values, a column at a time and in place. */
#ifndef TT_KERNELS_SAMPLING_CONVERT_H
#define TT_KERNELS_SAMPLING_CONVERT_H

#include "kernels/math/normal_share.h"
#include "kernels/sampling/inverse.h"
#include "kernels/sampling/recipe.h"

/* A CPU vectorizes the loops over a column. A device's work-item has a column of one. */
#ifndef TT_AT_ONCE
#define TT_AT_ONCE 256
#endif

/* The tails are few and dear, so they are set aside to leave the rest a loop with no branch. */
INLINE void shares_to_scores(int count, GLOBAL double *x)
{
    int tails[TT_AT_ONCE] = {0};
    double shares[TT_AT_ONCE] = {0};
    int tail_count = 0;
    for (int i = 0; i < count; i++) {
        tails[tail_count] = i;
        shares[tail_count] = x[i];
        tail_count += absolute(x[i] - 0.5) > 0.425;
    }
    for (int i = 0; i < count; i++)
        x[i] = tt_normal_centre(x[i] - 0.5);
    for (int k = 0; k < tail_count; k++)
        x[tails[k]] = tt_normal_quantile(shares[k]);
}

INLINE void scores_to_shares(int count, GLOBAL double *x)
{
    for (int i = 0; i < count; i++)
        x[i] = tt_inner_share(tt_normal_share(x[i]));
}

INLINE bool tt_takes_scores(tt_draw draw)
{
    return draw.family == TT_LOGNORMAL || (draw.family == TT_NORMAL && !draw.bounded);
}

INLINE void scale_scores(tt_draw draw, int count, GLOBAL double *x)
{
    const double spread = draw.mirrored ? -draw.parameters[1] : draw.parameters[1];
    for (int i = 0; i < count; i++)
        x[i] = mul_add(spread, x[i], draw.parameters[0]);
    if (draw.family == TT_LOGNORMAL)
        for (int i = 0; i < count; i++)
            x[i] = tt_exp(x[i]);
    if (draw.bounded)
        for (int i = 0; i < count; i++)
            x[i] = tt_clamp(x[i], draw.bounds[0], draw.bounds[1]);
}

INLINE void shares_to_values(tt_draw draw, int count, GLOBAL double *x)
{
    const double *p = draw.parameters;
    switch (draw.family) {
    case TT_UNIFORM:
        for (int i = 0; i < count; i++)
            x[i] = tt_inverse_uniform(x[i], p[0], p[1]);
        break;
    case TT_NORMAL:
    case TT_LOGNORMAL:
        if (draw.bounded)
            for (int i = 0; i < count; i++)
                x[i] = tt_cut_share(x[i], draw.shares[0], draw.shares[1], draw.mirrored);
        shares_to_scores(count, x);
        scale_scores(draw, count, x);
        break;
    case TT_TRIANGULAR:
        for (int i = 0; i < count; i++)
            x[i] = tt_inverse_triangular(x[i], p[0], p[2], draw.shares[0]);
        break;
    case TT_RAYLEIGH:
        for (int i = 0; i < count; i++)
            x[i] = tt_inverse_rayleigh(x[i], p[0]);
        break;
    case TT_EXPONENTIAL:
        for (int i = 0; i < count; i++)
            x[i] = tt_inverse_exponential(x[i], p[0]);
        break;
    case TT_WEIBULL:
        for (int i = 0; i < count; i++)
            x[i] = tt_inverse_weibull(x[i], p[0], p[1]);
        break;
    case TT_LISTED:
        break;
    case TT_TILT:
        for (int i = 0; i < count; i++)
            x[i] = tt_inverse_tilt(x[i]);
        break;
    }
}

/* Turns at most TT_AT_ONCE shares, or else scores, into values. */
INLINE void tt_draw_convert(tt_draw draw, bool scores, int count, GLOBAL double *x)
{
    if (scores && tt_takes_scores(draw)) {
        scale_scores(draw, count, x);
        return;
    }
    if (scores)
        scores_to_shares(count, x);
    shares_to_values(draw, count, x);
}

#endif
