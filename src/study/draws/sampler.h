/* A design's draws, made on the host. */
#ifndef TT_STUDY_DRAWS_SAMPLER_H
#define TT_STUDY_DRAWS_SAMPLER_H

#include "kernels/sampling/recipe.h"
#include "study/design.h"
#include <stddef.h>

tt_sampling tt_sampling_of(const tt_design *design);

/* Fills inputs[input][from .. from + count) for each drawn input, for the samples from `first`. */
void tt_sampler_fill(const tt_design *design, tt_draw_set set, uint64_t first, size_t count,
                     double *const *inputs, size_t from);

/* The direction numbers and scrambles of Sobol's sequence. */

enum {
    TT_MOST_SOBOL_DRAWS = 128,
    TT_SOBOL_DIMENSIONS = 2 * TT_MOST_SOBOL_DRAWS,
    TT_SOBOL_DEGREE = 11
};

/* What defines a dimension. */
typedef struct tt_sobol_initial {
    uint16_t polynomial; /* primitive; bit k is the coefficient of x^k */
    uint16_t starts[TT_SOBOL_DEGREE];
} tt_sobol_initial;

extern const tt_sobol_initial tt_sobol_seeds[TT_SOBOL_DIMENSIONS];

void tt_sobol_prepare(tt_sobol *sobol, size_t dimension, uint64_t seed);

#endif
