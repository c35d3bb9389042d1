/* The trapezoid rule: Ld(q0, q1) = h/2 (L(q0, v) + L(q1, v)), with v = (q1 - q0)/h. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_TRAPEZOID_H
#define TT_KERNELS_METHODS_LAGRANGIAN_TRAPEZOID_H

enum {
    ORDER = 2,
    NODES = 2
};

CONSTANT scalar NODE[NODES] = {LITERAL(0.0), LITERAL(1.0)};
CONSTANT scalar WEIGHT[NODES] = {LITERAL(0.5), LITERAL(0.5)};

#include "kernels/methods/lagrangian/one_segment.h"

#endif
