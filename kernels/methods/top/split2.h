/* The top by Strang's splitting: half a kick, a drift, and half a kick. */
#ifndef TT_KERNELS_METHODS_TOP_SPLIT2_H
#define TT_KERNELS_METHODS_TOP_SPLIT2_H

#include "kernels/methods/top/coefficients.h"

enum {
    ORDER = 2,
    DRIFTS = 1
};

#define MOST_HALF_TURN K(1.0)

CONSTANT kick_row kicks[] = {
    KICK(0.5, 0.0, 0.0),
};

/* At the limit on |w|, the first term left out is under 1e-6. */
CONSTANT drift_row drifts[] = {
    DRIFT(1.0, 9),
};

#include "kernels/methods/top/split.h"

#endif
