/* Interval arithmetic, as expressions: bounds on a root, from bounds on the symbols in it. */
#ifndef TT_EXPRESSION_BOUNDS_H
#define TT_EXPRESSION_BOUNDS_H

#include "expression/graph.h"

/* Stands for infinity where that would make a NaN. Both precisions hold it. */
#define TT_VAST 1e30

typedef struct tt_bounds {
    tt_id low, high;
    tt_id jumps; /* above 0 if the expression may jump between them */
} tt_bounds;

/* Symbols that lie between bounds. Any other is a point. */
typedef struct tt_box {
    const tt_id *symbols;
    const tt_bounds *bounds;
    size_t count;
} tt_box;

/* Rounding is not directed. A bound is NaN where there is none to be had. */
void tt_bound(tt_graph *g, const tt_id *roots, size_t count, tt_box box, tt_bounds *bounds);

#endif
