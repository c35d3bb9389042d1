/* Cheaper ways to compute the same thing, for when all derivatives have been taken. */
#ifndef TT_CODEGEN_LOWER_H
#define TT_CODEGEN_LOWER_H

#include "expression/graph.h"

/* Replaces each root. Small whole and half powers become products, and the sine and cosine of a sum
 * come from those of its terms where the roots need these anyway. */
void tt_lower(tt_graph *g, tt_id *roots, size_t count);

/* Makes each 1/sqrt(x) that varies one operation, which has no derivative. So this comes last. */
void tt_fuse_inverse_roots(tt_graph *g, tt_id *roots, size_t count);

#endif
