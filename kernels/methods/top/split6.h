/* The top to order 6 in 7 drifts, with both correctors at every kick. The coefficients are our
 * own: see tools/fit_splitting.py. */
#ifndef TT_KERNELS_METHODS_TOP_SPLIT6_H
#define TT_KERNELS_METHODS_TOP_SPLIT6_H

#include "kernels/methods/top/coefficients.h"

enum {
    ORDER = 6,
    DRIFTS = 7
};

#define MOST_HALF_TURN K(2.2)

CONSTANT kick_row kicks[] = {
    KICK(0.034679010147016166, -1.6576524958959276e-05, -1.710971513660943e-06),
    KICK(0.17127991760757302, 0.00028708199800368925, 5.229610640627818e-06),
    KICK(0.18500283371910548, 0.00011365591506184186, -7.07915442936132e-06),
    KICK(0.10903823852630534, 0.0005848823566939747, 1.0485799256377904e-05),
};

/* At the limit on |w|, the first term left out is under 1e-8. */
CONSTANT drift_row drifts[] = {
    DRIFT(0.11440877704465244, 7),
    DRIFT(0.185573714028736, 8),
    DRIFT(0.23448065421410078, 8),
    DRIFT(-0.06892629057497839, 6),
};

#include "kernels/methods/top/split.h"

#endif
