/* Vectors that belong to no coordinate system. Each keeps its parts in the axes that it was made
 * in, and is turned into the others only when it meets a vector that has them. */
#ifndef TT_EXPRESSION_VECTOR_H
#define TT_EXPRESSION_VECTOR_H

#include "expression/graph.h"
#include "expression/parse.h"

typedef enum tt_axes {
    TT_SCALAR,
    TT_WORLD_AXES,
    TT_BODY_AXES
} tt_axes;

/* An expression's value: a scalar or a vector. A scalar has only its first part. */
typedef struct tt_operand {
    tt_axes axes;
    tt_id parts[3];
} tt_operand;

typedef struct tt_frames {
    tt_id rotation[9]; /* from body to world axes, by rows */
    tt_id inertia[9];  /* in body axes */
    bool has_inertia;  /* not while it is being read */
} tt_frames;

/* Each may write over its operands. */
void tt_transform(tt_graph *g, const tt_id *matrix, bool transposed, const tt_id *v, tt_id *out);
void tt_cross_product(tt_graph *g, const tt_id *a, const tt_id *b, tt_id *out);
tt_id tt_dot_product(tt_graph *g, const tt_id *a, const tt_id *b);

tt_operand tt_in_axes(tt_graph *g, const tt_frames *frames, tt_operand vector, tt_axes axes);

/* A plain 0 may stand for the zero vector. */
static inline bool tt_may_be_vector(tt_operand m)
{
    return m.axes != TT_SCALAR || m.parts[0] == TT_ZERO;
}

/* world, body, dot, cross, norm and inertia, ending in NULL. */
extern const char *const tt_vector_functions[];

/* Each leaves its result in the first operand. The first takes an index into the list above. */
tt_status tt_vector_call(tt_graph *g, const tt_frames *frames, size_t function, const tt_term *term,
                         tt_operand *operands, tt_error *error);
tt_status tt_vector_apply(tt_graph *g, const tt_frames *frames, tt_operation operation,
                          const tt_term *term, tt_operand *operands, tt_error *error);

#endif
