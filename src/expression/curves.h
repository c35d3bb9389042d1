/* Curves in a graph. A vertex has only a curve's number and kind, so that no kernel depends on its
 * points. kernels/curve.h describes the numbers that the graph's `curves` hold. */
#ifndef TT_EXPRESSION_CURVES_H
#define TT_EXPRESSION_CURVES_H

#include "expression/graph.h"
#include "kernels/curve_layout.h"

enum {
    TT_CURVE_VANISHES = -1 /* the code of a derivative that is 0 */
};

/* The user's curves have even numbers, and after each comes a zigzag that changes sign at its
 * sharpest knots. With one argument, `b` is TT_ZERO, or one more than the side of a switch on that
 * zigzag. */
tt_id tt_curve(tt_graph *g, int code, tt_id a, tt_id b);

static inline int tt_curve_code(const tt_graph *g, tt_vertex v)
{
    return (int)tt_graph_at(g, v.operands[2]).number;
}

/* Its partial derivative by one of its arguments. */
tt_id tt_curve_slope(tt_graph *g, tt_vertex v, int argument);

/* The code of the same. */
int tt_curve_derived(int code, int argument);

/* Whether a root has a curve that is linear, of something that changes as a member moves. */
bool tt_has_linear_curve(tt_graph *g, tt_id root);

#endif
