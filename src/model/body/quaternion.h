/* Quaternions of expressions, scalar first. Each function may write over its operands. */
#ifndef TT_MODEL_BODY_QUATERNION_H
#define TT_MODEL_BODY_QUATERNION_H

#include "expression/graph.h"

void tt_quaternion_product(tt_graph *g, const tt_id *a, const tt_id *b, tt_id *out);

/* The turn by an angle about a unit axis. */
void tt_axis_angle(tt_graph *g, const tt_id *axis, tt_id angle, tt_id *out);

/* The matrix of a unit quaternion, by rows. */
void tt_rotation_of(tt_graph *g, const tt_id *q, tt_id *matrix);

#endif
