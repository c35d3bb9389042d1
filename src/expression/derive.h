/* Exact derivatives. */
#ifndef TT_EXPRESSION_DERIVE_H
#define TT_EXPRESSION_DERIVE_H

#include "expression/graph.h"

/* Of each root, by a position, a velocity or the time. abs, and the root of a sum of squares, have
 * derivative 0 at 0. if, min and max select a derivative, and never multiply one. */
void tt_derive(tt_graph *g, const tt_id *roots, size_t count, tt_id by, tt_id *derivatives);

#endif
