/* Writing part of a graph as the statements of a kernel. No text of the user's is in a graph. */
#ifndef TT_CODEGEN_EMIT_H
#define TT_CODEGEN_EMIT_H

#include "expression/graph.h"
#include "support/text.h"

/* A value that a function is given: it reads as `before`, the index, and `after`. */
typedef struct tt_lvalue {
    const char *before; /* NULL if the function is not given this vertex */
    const char *after;
    size_t index;
} tt_lvalue;

typedef struct tt_function {
    const char *head;         /* its name and parameters, among which is `real *out` */
    const tt_lvalue *lvalues; /* a table over the graph, covering every symbol that is needed */
    const tt_id *results;
    size_t result_count;
    /* Or NULL. Where a point near this one holds an angle, its sine and its cosine, they are turned
     * by sincos_from. A table of their indexes in a point, each plus one. */
    const uint32_t *anchors;
    bool checks_underflow; /* a product that single precision cannot hold becomes NaN */
    /* Or NULL. The parameters as a call passes them on. A long function is then written in parts,
     * and stores each result as soon as it can, so `out` must lie apart from all that it reads. */
    const char *arguments;
    const char *curves; /* how it finds them, if the graph has any */
} tt_function;

/* Returns how many values pass from one part to another. */
size_t tt_emit(tt_graph *g, const tt_function *function, tt_text *text);

#endif
