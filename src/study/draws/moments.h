/* A draw's mean and deviation, and the correlation that a Gaussian copula gives two draws. */
#ifndef TT_STUDY_DRAWS_MOMENTS_H
#define TT_STUDY_DRAWS_MOMENTS_H

#include "study/design.h"

typedef struct tt_draw_spread {
    double mean, sd;
} tt_draw_spread;

tt_draw_spread tt_draw_moments(const tt_draw *draw);

enum {
    TT_SHAPE_TERMS = 128
};

/* A draw as a function of its normal score: the coefficients of the orthonormal Hermite polynomials
 * from degree 1, scaled so that their squares sum to 1. */
typedef struct tt_draw_shape {
    double terms[TT_SHAPE_TERMS];
    bool jumps; /* it is discrete, and the terms that are left out have some of that sum */
} tt_draw_shape;

/* For a draw with some spread. Returns false if its tail is too long for so many terms. */
bool tt_draw_find_shape(const tt_value *value, tt_draw_shape *shape);

/* The largest correlation of scores at which the terms that are left out do not matter. */
static inline double tt_shapes_reach(const tt_draw_shape *a, const tt_draw_shape *b)
{
    return a->jumps && b->jumps ? 0.92 : 1;
}

/* The correlation of the values, from that of their scores. It rises with it. */
double tt_shapes_correlation(const tt_draw_shape *a, const tt_draw_shape *b, double of_scores);

#endif
