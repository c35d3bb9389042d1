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

tt_id tt_negate(tt_graph *g, tt_id a);
tt_id tt_add(tt_graph *g, tt_id a, tt_id b);
tt_id tt_subtract(tt_graph *g, tt_id a, tt_id b);
tt_id tt_multiply(tt_graph *g, tt_id a, tt_id b);
tt_id tt_divide(tt_graph *g, tt_id a, tt_id b);
tt_id tt_power(tt_graph *g, tt_id base, tt_id exponent);

/* Whether a vertex is this operation. */
bool tt_is(const tt_graph *g, tt_id id, tt_operation operation);

/* Exact derivatives. */

/* Of each root, by a position, a velocity or the time. abs, and the root of a sum of squares, have
 * derivative 0 at 0. if, min and max select a derivative, and never multiply one. */
void tt_derive(tt_graph *g, const tt_id *roots, size_t count, tt_id by, tt_id *derivatives);

#endif
