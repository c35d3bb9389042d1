/* Building expressions, simplified as they are made.
 *
 * A sign is pulled outermost, and within it whatever factor is constant for a member, so that such
 * factors meet and can be lifted out of the step. Sums keep their order. No vertex made here is a
 * TT_SUBTRACT, and one that varies is a TT_DIVIDE only as 1/x. */
#ifndef TT_EXPRESSION_ALGEBRA_H
#define TT_EXPRESSION_ALGEBRA_H

#include "expression/graph.h"

/* Operands that the operation does not have are TT_ZERO. */
tt_id tt_apply(tt_graph *g, tt_operation operation, tt_id a, tt_id b, tt_id c);

static inline tt_id tt_unary(tt_graph *g, tt_operation operation, tt_id a)
{
    return tt_apply(g, operation, a, TT_ZERO, TT_ZERO);
}

static inline tt_id tt_binary(tt_graph *g, tt_operation operation, tt_id a, tt_id b)
{
    return tt_apply(g, operation, a, b, TT_ZERO);
}

static inline tt_id tt_if(tt_graph *g, tt_id condition, tt_id yes, tt_id no)
{
    return tt_apply(g, TT_IF, condition, yes, no);
}

/* 1, 0 or -1, as two comparisons. */
tt_id tt_sign(tt_graph *g, tt_id a);

tt_id tt_negate(tt_graph *g, tt_id a);
tt_id tt_add(tt_graph *g, tt_id a, tt_id b);
tt_id tt_subtract(tt_graph *g, tt_id a, tt_id b);
tt_id tt_multiply(tt_graph *g, tt_id a, tt_id b);
tt_id tt_divide(tt_graph *g, tt_id a, tt_id b);
tt_id tt_power(tt_graph *g, tt_id base, tt_id exponent);

/* Whether a vertex is this operation. */
bool tt_is(const tt_graph *g, tt_id id, tt_operation operation);

/* Such a sum is flat wherever it is 0, so its root is a norm, with a corner there but no cusp. */
bool tt_is_sum_of_squares(const tt_graph *g, tt_id id);

/* Exact derivatives. */

/* Of each root, by a position, a velocity or the time. abs, and the root of a sum of squares, have
 * derivative 0 at 0. if, min and max select a derivative, and never multiply one. */
void tt_derive(tt_graph *g, const tt_id *roots, size_t count, tt_id by, tt_id *derivatives);

/* The derivative of one vertex, given a table that has those of its operands. */
tt_id tt_derive_one(tt_graph *g, tt_id y, const tt_id *tangents);

/* The rate of each root, when each of some symbols changes at the rate that is given for it. */
void tt_derive_along(tt_graph *g, const tt_id *roots, size_t count, const tt_id *symbols,
                     const tt_id *rates, size_t symbol_count, tt_id *derivatives);

/* The same for a tangent vector, whose variations may be 0 just where a slope is infinite, as that
 * of sqrt(a t) is at t = 0. The product is then 0. */
void tt_vary_along(tt_graph *g, const tt_id *roots, size_t count, const tt_id *symbols,
                   const tt_id *variations, size_t symbol_count, tt_id *derivatives);

#endif
