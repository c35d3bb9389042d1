/* Seeded arguments that cover a function's whole range, and crowd where it is hard. */
#ifndef TT_TESTS_MATH_ARGUMENTS_H
#define TT_TESTS_MATH_ARGUMENTS_H

#include "kernels/platform.h"

typedef struct {
    real x, y;
} arguments;

/* The first few hundred are all the pairs of zeros, infinities and other special values. After
 * them the kinds of argument are shuffled, so that neighbouring lanes take different paths. */
arguments nth_arguments(int function, uint64_t n);

#endif
