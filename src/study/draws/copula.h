/* Fitting a Gaussian copula to the correlations that a study asks for. */
#ifndef TT_STUDY_DRAWS_COPULA_H
#define TT_STUDY_DRAWS_COPULA_H

#include "study/draws/moments.h"

/* Among the copula's inputs, or their count if it is not there. */
size_t tt_copula_position(const tt_copula *copula, size_t input);

/* The correlation of scores that gives the values this one, or the nearest that they can have. */
double tt_copula_parameter(const tt_draw_shape *a, const tt_draw_shape *b, double of_values);

/* Factors the matrix of the pairs, with 1 on its diagonal and 0 for any other pair. If it is not
 * positive semi-definite, returns false and keeps only inputs that are all needed for the fault. */
bool tt_copula_factor(tt_copula *copula, const tt_correlation *pairs, size_t count);

#endif
