/* The direction numbers and scrambles of Sobol's sequence. */
#ifndef TT_STUDY_DRAWS_SOBOL_H
#define TT_STUDY_DRAWS_SOBOL_H

#include "kernels/sampling/recipe.h"

#include <stddef.h>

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
