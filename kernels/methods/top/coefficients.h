/* The rows of a splitting's tables, with all that follows from each worked out in its initializer.
 * Where contraction is off, NVIDIA's compiler folds no other arithmetic on constants, and would do
 * it at every step. */
#ifndef TT_KERNELS_METHODS_TOP_COEFFICIENTS_H
#define TT_KERNELS_METHODS_TOP_COEFFICIENTS_H

#include "kernels/platform.h"

enum {
    MOST_DEGREE = 11
};

/* Its torque is gravity's, times share + per_beta_squared beta^2 + linear sag + quadratic sag^2. */
typedef struct {
    scalar share, per_beta_squared, linear, quadratic;
} kick_row;

/* The terms of the series of the cosine and of the sine take turns. */
typedef struct {
    int degree;
    scalar terms[MOST_DEGREE + 1];
} drift_row;

// clang-format off
/* `first` is the kick's share of the potential -h^2 |grad V|^2/I1, and `second` its share of
 * h^4 grad V . grad |grad V|^2/(2 I1^2). */
#define KICK(weight, first, second) \
    {4 * LITERAL(weight), -64 * LITERAL(second), -64 * LITERAL(first), 768 * LITERAL(second)}

/* The degree is the last power of c|w| in the series: at least ORDER, unless all that is left out
 * is below rounding. */
#define DRIFT(weight, degree) {degree, {1, TERMS_FROM_1(LITERAL(weight), LITERAL(weight))}}
#define TERMS_FROM_1(t, c) t, (t) * (c) / -2, TERMS_FROM_3((t) * (c) / -2 * (c) / 3, c)
#define TERMS_FROM_3(t, c) t, (t) * (c) / -4, TERMS_FROM_5((t) * (c) / -4 * (c) / 5, c)
#define TERMS_FROM_5(t, c) t, (t) * (c) / -6, TERMS_FROM_7((t) * (c) / -6 * (c) / 7, c)
#define TERMS_FROM_7(t, c) t, (t) * (c) / -8, TERMS_FROM_9((t) * (c) / -8 * (c) / 9, c)
#define TERMS_FROM_9(t, c) t, (t) * (c) / -10, (t) * (c) / -10 * (c) / 11
// clang-format on

#endif
