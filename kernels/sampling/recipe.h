/* All that settles a study's draws, as plain data that a device can be given. */
#ifndef TT_KERNELS_SAMPLING_RECIPE_H
#define TT_KERNELS_SAMPLING_RECIPE_H

#include "kernels/integers.h"

typedef enum tt_sampler {
    TT_RANDOM,
    TT_LHS,
    TT_SOBOL
} tt_sampler;

typedef enum tt_family {
    TT_UNIFORM,
    TT_NORMAL,
    TT_LOGNORMAL,
    TT_TRIANGULAR,
    TT_RAYLEIGH,
    TT_EXPONENTIAL,
    TT_WEIBULL,
    TT_LISTED, /* discrete: it is left as shares, for the host to turn into values */
    TT_TILT    /* of the angle between a fixed direction and one drawn evenly from all */
} tt_family;

typedef enum tt_draw_set {
    TT_OWN_VALUES,
    TT_OTHER_VALUES, /* independent of those; under `sobol`, further dimensions of the same points
                      */
    TT_OWN_SHARES    /* how much of its distribution lies below each of the members' values */
} tt_draw_set;

/* Sample s belongs to replicate s % TT_REPLICATES, and the replicates' spread gives intervals.
 * Under `sobol` each is a sequence with a scramble of its own. Under `lhs` they are a random
 * partition of one hypercube, so their spread overstates the error. */
enum {
    TT_REPLICATES = 8
};

enum {
    TT_SOBOL_DIGITS = 40,
    TT_SCRAMBLE_KEYS = 4,
    TT_MOST_CORRELATED = 128
};

typedef struct tt_draw {
    double parameters[3];
    double bounds[2];
    double shares[2]; /* of the whole distribution, at the bounds or at a triangle's mode */
    tt_u64 stream;    /* a hash of the value's name */
    tt_u32 family;    /* a tt_family */
    tt_u32 bounded;
    tt_u32 mirrored; /* whether the shares are counted from the top */
    tt_u32 input;    /* its place among the model's */
} tt_draw;

/* One dimension of Sobol's sequence, with a scramble for each replicate. */
typedef struct tt_sobol {
    tt_u64 directions[TT_SOBOL_DIGITS]; /* reversed: bit 0 is the first binary digit */
    tt_u64 keys[TT_REPLICATES][TT_SCRAMBLE_KEYS];
} tt_sobol;

/* A Gaussian copula: independent normal scores, mixed by a Cholesky factor. */
typedef struct tt_copula {
    tt_u64 count;
    tt_u64 inputs[TT_MOST_CORRELATED]; /* in the model's order */
    double factor[TT_MOST_CORRELATED][TT_MOST_CORRELATED];
} tt_copula;

typedef struct tt_sampling {
    tt_u64 seed, samples;
    tt_u64 sampler; /* a tt_sampler */
    tt_u64 draw_count;
    tt_u64 correlated; /* whether there is a copula */
} tt_sampling;

#endif
