/* A splitting of order 4. */
#ifndef TT_KERNELS_METHODS_BODY_SPLIT4_H
#define TT_KERNELS_METHODS_BODY_SPLIT4_H

#include "kernels/methods/body/weights.h"

enum {
    ORDER = 4,
    STAGES = 6
};

#define kick_weight(k) blanes_moan_6_kicks[MIRRORED(k, STAGES + 1)]
#define drift_weight(k) blanes_moan_6_drifts[MIRRORED(k, STAGES)]

#include "kernels/methods/body/split.h"

#endif
