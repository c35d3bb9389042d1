/* The midpoint rule: Ld(q0, q1) = h L((q0 + q1)/2, (q1 - q0)/h). */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_MIDPOINT_H
#define TT_KERNELS_METHODS_LAGRANGIAN_MIDPOINT_H

enum {
    ORDER = 2,
    NODES = 1
};

CONSTANT scalar NODE[NODES] = {LITERAL(0.5)};
CONSTANT scalar WEIGHT[NODES] = {LITERAL(1.0)};

#include "kernels/methods/lagrangian/one_segment.h"

#endif
