/* For a model whose block could never stay in registers. Unrolling its loops and inlining its steps
 * would only make the code, and the time to compile it, many times the model's size. */
#ifndef TT_KERNELS_LARGE_H
#define TT_KERNELS_LARGE_H

#include "kernels/generated.h"

#undef FOR
#undef UNROLL_ROWS
#undef UNROLL_PROGRAM
#undef SHARED
#undef COPY_OF

// NOLINTBEGIN(bugprone-macro-parentheses): they declare names
#define FOR(j, count) for (int j = 0; j < (count); j++)
#define UNROLL_ROWS
#define UNROLL_PROGRAM
#define SHARED OUT_OF_LINE
#define COPY_OF(type, name, pointer) type *name = (pointer)
// NOLINTEND(bugprone-macro-parentheses)

#endif
