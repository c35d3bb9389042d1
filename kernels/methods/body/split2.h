/* Strang's splitting. */
#ifndef TT_KERNELS_METHODS_BODY_SPLIT2_H
#define TT_KERNELS_METHODS_BODY_SPLIT2_H

#include "kernels/methods/body/weights.h"

enum {
    ORDER = 2,
    STAGES = 1
};

#define kick_weight(k) LITERAL(0.5)
#define drift_weight(k) LITERAL(1.0)

#include "kernels/methods/body/split.h"

#endif
