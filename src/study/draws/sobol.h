/* Sobol's sequence, in Gray code order, with a scramble for each replicate. */
#ifndef TT_STUDY_DRAWS_SOBOL_H
#define TT_STUDY_DRAWS_SOBOL_H

#include "study/design.h"

enum {
    TT_MOST_SOBOL_DRAWS = 128,
    TT_SOBOL_DIMENSIONS = 2 * TT_MOST_SOBOL_DRAWS,
    TT_SOBOL_DIGITS = 40,
    TT_SOBOL_DEGREE = 11,
    TT_SCRAMBLE_KEYS = 4
};

/* What defines a dimension. */
typedef struct tt_sobol_seed {
    uint16_t polynomial; /* primitive; bit k is the coefficient of x^k */
    uint16_t starts[TT_SOBOL_DEGREE];
} tt_sobol_seed;

extern const tt_sobol_seed tt_sobol_seeds[TT_SOBOL_DIMENSIONS];

typedef struct tt_sobol {
    uint64_t directions[TT_SOBOL_DIGITS]; /* reversed: bit 0 is the first binary digit */
    uint64_t keys[TT_REPLICATES][TT_SCRAMBLE_KEYS];
} tt_sobol;

void tt_sobol_prepare(tt_sobol *sobol, size_t dimension, uint64_t seed);

/* Before any scramble. */
double tt_sobol_point(const tt_sobol *sobol, uint64_t point);

/* For `count` samples from `first`. */
void tt_sobol_shares(const tt_sobol *sobol, uint64_t first, size_t count, double *shares);

#endif
