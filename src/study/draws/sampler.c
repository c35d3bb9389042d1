#include "study/draws/sampler.h"

#include "host/avx2_function.h"
#include "study/draws/discrete.h"
#include "support/sizes.h"

typedef struct {
    double *const *of_inputs;
    size_t from;
} columns;

static inline double *column_of(columns all, uint64_t input)
{
    return all.of_inputs[input] + all.from;
}

#include "kernels/sampling/sample.h"

const char *const tt_sampler_names[] = {"random", "lhs", "sobol", NULL};

tt_sampling tt_sampling_of(const tt_design *design)
{
    return (tt_sampling){design->seed, design->samples, design->sampler, design->draw_count,
                         .correlated = design->copula != NULL};
}

TT_AVX2_FUNCTION void draw_avx2(recipe r, tt_draw_set set, uint64_t first, int count, columns all)
{
    draw_samples(r, set, first, count, all);
}

void tt_sampler_fill(const tt_design *design, tt_draw_set set, uint64_t first, size_t count,
                     double *const *inputs, size_t from)
{
    const recipe r = {tt_sampling_of(design), design->draws, design->sobol, design->copula};
    for (size_t done = 0; done < count; done += TT_AT_ONCE) {
        const int piece = (int)tt_least(count - done, TT_AT_ONCE);
        const columns all = {inputs, from + done};
        if (design->avx2)
            draw_avx2(r, set, first + done, piece, all);
        else
            draw_samples(r, set, first + done, piece, all);
    }
    for (size_t draw = 0; set != TT_OWN_SHARES && draw < design->draw_count; draw++) {
        const size_t input = tt_drawn_input(design, draw);
        if (design->values[input].outcomes)
            tt_outcomes_pick(&design->values[input], count, inputs[input] + from);
    }
}
