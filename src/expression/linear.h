/* Small linear systems, solved in the graph. That skips every zero, and lifts a constant matrix's
 * factors out of the step. */
#ifndef TT_EXPRESSION_LINEAR_H
#define TT_EXPRESSION_LINEAR_H

#include "expression/graph.h"

enum {
    TT_MOST_COUPLED = 32
};

/* Beyond so many rows it has only a diagonal. */
typedef struct tt_matrix {
    tt_id at[TT_MOST_COUPLED][TT_MOST_COUPLED];
    tt_id beyond[TT_MOST_COORDINATES - TT_MOST_COUPLED];
} tt_matrix;

#define TT_MATRIX_ENTRIES (sizeof(tt_matrix) / sizeof(tt_id))
#define TT_DIAGONAL(matrix, i) \
    (*((i) < TT_MOST_COUPLED ? &(matrix).at[i][i] : &(matrix).beyond[(i)-TT_MOST_COUPLED]))

/* Solves a symmetric system in place of `b`, by L D L^T. With no pivoting that is stable only for a
 * definite matrix. If it must be positive definite, any other is made to divide by 0. */
void tt_solve_symmetric(tt_graph *g, tt_matrix a, size_t n, bool must_be_positive, tt_id *b);

tt_id tt_inner_product(tt_graph *g, const tt_id *a, const tt_id *b, size_t n);

#endif
