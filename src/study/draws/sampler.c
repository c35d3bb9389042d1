#include "study/draws/sampler.h"

#include "study/draws/copula.h"
#include "study/draws/hypercube.h"
#include "study/draws/invert.h"
#include "study/draws/random.h"
#include "study/draws/sobol.h"

const char *const tt_sampler_names[] = {"random", "lhs", "sobol", NULL};

static void fill_shares(const tt_design *design, size_t draw, bool other, uint64_t first,
                        size_t count, double *shares)
{
    if (design->sampler == TT_SOBOL) {
        tt_sobol_shares(&design->sobol[draw + (other ? design->draw_count : 0)], first, count,
                        shares);
        return;
    }
    const uint64_t stream = design->values[tt_drawn_input(design, draw)].draw.stream;
    const uint64_t set = other ? TT_COUNTER_OTHER : 0;
    tt_random_shares(design->seed, set | first, stream, design->avx2, count, shares);
    if (design->sampler == TT_LHS)
        tt_hypercube_stratify(tt_draw_word(design->seed, set | TT_COUNTER_KEY, stream),
                              design->samples, first, count, shares);
}

void tt_sampler_fill(const tt_design *design, tt_draw_set set, uint64_t first, size_t count,
                     double *const *columns, size_t from)
{
    const tt_copula *copula = design->copula;
    for (size_t k = 0; k < design->draw_count; k++) {
        const size_t input = tt_drawn_input(design, k);
        const tt_draw *draw = &design->values[input].draw;
        double *column = columns[input] + from;
        fill_shares(design, k, set == TT_OTHER_VALUES, first, count, column);
        if (copula && tt_copula_position(copula, input) < copula->count)
            tt_draw_convert(draw, TT_SHARES_TO_SCORES, design->avx2, count, column);
        else if (set != TT_OWN_SHARES)
            tt_draw_convert(draw, TT_SHARES_TO_VALUES, design->avx2, count, column);
    }
    if (!copula)
        return;
    tt_copula_mix(copula, columns, from, count);
    for (size_t k = 0; k < copula->count; k++) {
        const size_t input = copula->inputs[k];
        tt_draw_convert(&design->values[input].draw,
                        set == TT_OWN_SHARES ? TT_SCORES_TO_SHARES : TT_SCORES_TO_VALUES,
                        design->avx2, count, columns[input] + from);
    }
}
