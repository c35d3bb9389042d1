/* Strang's splitting, composed to order 8. Neighbouring half kicks are merged. */
#ifndef TT_KERNELS_METHODS_BODY_SPLIT8_H
#define TT_KERNELS_METHODS_BODY_SPLIT8_H

#include "kernels/methods/body/weights.h"

enum {
    ORDER = 8,
    STAGES = 17
};

#define drift_weight(k) kahan_li_17[MIRRORED(k, STAGES)]
#define kick_weight(k) \
    ((((k) > 0 ? drift_weight((k)-1) : 0) + ((k) < STAGES ? drift_weight(k) : 0)) / 2)

#include "kernels/methods/body/split.h"

#endif
