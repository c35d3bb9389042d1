/* Lie-group variational steps, composed to order 4. */
#ifndef TT_KERNELS_METHODS_BODY_LIE4_H
#define TT_KERNELS_METHODS_BODY_LIE4_H

#include "kernels/methods/body/weights.h"

enum {
    ORDER = 4,
    STAGES = 5
};

#define stage_weight(k) suzuki_5[MIRRORED(k, STAGES)]

#include "kernels/methods/body/lie.h"

#endif
