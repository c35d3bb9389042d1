/* A model's functions as kernel source, each value computed no more often than it changes.
 *
 * What is constant for a member is lifted into model_prepare, and costly functions of position and
 * time into model_place. */
#ifndef TT_CODEGEN_LIFT_H
#define TT_CODEGEN_LIFT_H

#include "expression/graph.h"
#include "support/text.h"

enum {
    TT_MOST_UNROLLED = 16 /* positions. A model with more is large, as kernels/large.h has it. */
};

typedef enum tt_function_kind {
    TT_FROM_INPUTS,   /* NAME(given, out) */
    TT_IN_A_STEP,     /* NAME(c, i, at, v, out) */
    TT_OUTSIDE_A_STEP /* the same, but nothing is placed for its sake */
} tt_function_kind;

typedef struct tt_model_function {
    const char *name;
    const tt_id *results;
    size_t count;
    tt_function_kind kind;
    bool takes_arguments; /* the TT_ARGUMENT symbols, as an array before `out` */
} tt_model_function;

/* A point, `at`, begins with this many positions, and then the time. `given` has this many inputs,
 * then the discrete variables, and last the address of any curves. */
typedef struct tt_point_layout {
    size_t positions, inputs, discretes;
} tt_point_layout;

/* Also defines CONSTANTS, PLACED, DISCRETES and perhaps HAS_CURVES. Returns how many values a
 * member keeps in memory for them. */
size_t tt_emit_model(tt_graph *g, tt_point_layout point, const tt_model_function *functions,
                     size_t count, tt_text *source);

#endif
