/* From samples' numbers to their draws: a sampler's shares, the copula, then each distribution.
 *
 * The including file first defines the type `columns`, and column_of(columns, input). */
#ifndef TT_KERNELS_SAMPLING_SAMPLE_H
#define TT_KERNELS_SAMPLING_SAMPLE_H

#include "kernels/sampling/hypercube.h"
#include "kernels/sampling/sobol.h"

typedef struct {
    tt_sampling sampling;
    GLOBAL const tt_draw *draws;
    GLOBAL const tt_sobol
        *sobol; /* a dimension for each draw, and then for each of the other set */
    GLOBAL const tt_copula *copula;
} recipe;

INLINE void fill_shares(recipe r, tt_u64 draw, bool other, tt_u64 first, int count,
                        GLOBAL double *shares)
{
    const tt_sampling s = r.sampling;
    if (s.sampler == TT_SOBOL) {
        tt_sobol_shares(&r.sobol[draw + (other ? s.draw_count : 0)], first, count, shares);
        return;
    }
    const tt_u64 stream = r.draws[draw].stream;
    const tt_u64 set = other ? TT_COUNTER_OTHER : 0;
    for (int i = 0; i < count; i++)
        shares[i] = tt_draw_share(s.seed, (set | first) + (tt_u64)i, stream);
    if (s.sampler == TT_LHS)
        tt_stratify(tt_draw_word(s.seed, set | TT_COUNTER_KEY, stream), s.samples, first, count,
                    shares);
}

INLINE bool is_correlated(recipe r, tt_u64 input)
{
    for (tt_u64 i = 0; r.sampling.correlated && i < r.copula->count; i++)
        if (r.copula->inputs[i] == input)
            return true;
    return false;
}

/* From the last row up, since each needs only the unmixed scores before it. */
INLINE void mix_scores(GLOBAL const tt_copula *copula, int count, columns all)
{
    for (tt_u64 i = copula->count; i-- > 0;) {
        GLOBAL double *mixed = column_of(all, copula->inputs[i]);
        const double own = copula->factor[i][i];
        for (int k = 0; k < count; k++)
            mixed[k] *= own;
        for (tt_u64 j = 0; j < i; j++) {
            GLOBAL const double *scores = column_of(all, copula->inputs[j]);
            const double weight = copula->factor[i][j];
            if (weight != 0)
                for (int k = 0; k < count; k++)
                    mixed[k] += weight * scores[k];
        }
    }
}

/* Fills each drawn input's column, for at most TT_AT_ONCE samples from `first`. */
INLINE void draw_samples(recipe r, tt_draw_set set, tt_u64 first, int count, columns all)
{
    for (tt_u64 k = 0; k < r.sampling.draw_count; k++) {
        GLOBAL double *column = column_of(all, r.draws[k].input);
        fill_shares(r, k, set == TT_OTHER_VALUES, first, count, column);
        if (is_correlated(r, r.draws[k].input))
            shares_to_scores(count, column);
    }
    if (r.sampling.correlated)
        mix_scores(r.copula, count, all);
    for (tt_u64 k = 0; k < r.sampling.draw_count; k++) {
        const tt_draw draw = r.draws[k];
        const bool scores = is_correlated(r, draw.input);
        if (set != TT_OWN_SHARES)
            tt_draw_convert(draw, scores, count, column_of(all, draw.input));
        else if (scores)
            scores_to_shares(count, column_of(all, draw.input));
    }
}

#endif
