/* Two Gauss-Legendre points on [0, 1]. COUPLING[k][j] is the integral from 0 to node k of the
 * polynomial that is 1 at node j and 0 at the others. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_GAUSS4_H
#define TT_KERNELS_METHODS_LAGRANGIAN_GAUSS4_H

enum {
    NODES = 2
};

CONSTANT scalar NODE[NODES] = {LITERAL(0.2113248654051871), LITERAL(0.7886751345948129)};
CONSTANT scalar WEIGHT[NODES] = {LITERAL(0.5), LITERAL(0.5)};
CONSTANT scalar COUPLING[NODES][NODES] = {
    {LITERAL(0.25), LITERAL(-0.03867513459481288)},
    {LITERAL(0.5386751345948129), LITERAL(0.25)},
};

#include "kernels/methods/lagrangian/gauss.h"

#endif
