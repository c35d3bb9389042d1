/* Cheaper ways to compute the same thing, for when all derivatives have been taken. */
#ifndef TT_CODEGEN_LOWER_H
#define TT_CODEGEN_LOWER_H

#include "expression/graph.h"

/* Replaces each root. Small whole and half powers become products, and the sine and cosine of a sum
 * come from those of its terms where the roots need these anyway. */
void tt_lower(tt_graph *g, tt_id *roots, size_t count);

/* Gives each 1/sqrt(x), and each power to a small constant, a cheaper operation, and lets powers
 * share a reciprocal. The new operations have no derivatives, so this comes last. */
void tt_reduce_strength(tt_graph *g, tt_id *roots, size_t count);

#endif
