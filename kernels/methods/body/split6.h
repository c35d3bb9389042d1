/* A splitting of order 6. */
#ifndef TT_KERNELS_METHODS_BODY_SPLIT6_H
#define TT_KERNELS_METHODS_BODY_SPLIT6_H

#include "kernels/methods/body/weights.h"

enum {
    ORDER = 6,
    STAGES = 10
};

#define kick_weight(k) blanes_moan_10_kicks[MIRRORED(k, STAGES + 1)]
#define drift_weight(k) blanes_moan_10_drifts[MIRRORED(k, STAGES)]

#include "kernels/methods/body/split.h"

#endif
