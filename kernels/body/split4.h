/* A splitting of order 4. */
#ifndef TT_KERNELS_BODY_SPLIT4_H
#define TT_KERNELS_BODY_SPLIT4_H

#include "kernels/body/weights.h"

enum {
    ORDER = 4,
    STAGES = 6
};

#define kick_weight(k) blanes_moan_6_kicks[MIRRORED(k, STAGES + 1)]
#define drift_weight(k) blanes_moan_6_drifts[MIRRORED(k, STAGES)]

#include "kernels/body/split.h"

#endif
