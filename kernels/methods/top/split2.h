/* The top by Strang's splitting: half a kick, a drift, and half a kick. */
#ifndef TT_KERNELS_METHODS_TOP_SPLIT2_H
#define TT_KERNELS_METHODS_TOP_SPLIT2_H

#include "kernels/platform.h"

enum {
    ORDER = 2,
    DRIFTS = 1
};

#define MOST_HALF_TURN K(1.0)

CONSTANT scalar kick_weights[] = {LITERAL(0.5)};
CONSTANT scalar first_correctors[] = {0};
CONSTANT scalar second_correctors[] = {0};
CONSTANT scalar drift_weights[] = {LITERAL(1.0)};

/* At the limit on |w|, the first term left out is under 1e-6. */
CONSTANT int drift_degrees[] = {9};

#include "kernels/methods/top/split.h"

#endif
