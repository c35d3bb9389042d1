/* One Lie-group variational step. */
#ifndef TT_KERNELS_METHODS_BODY_LIE2_H
#define TT_KERNELS_METHODS_BODY_LIE2_H

#include "kernels/methods/body/weights.h"

enum {
    ORDER = 2,
    STAGES = 1
};

#define stage_weight(k) LITERAL(1.0)

#include "kernels/methods/body/lie.h"

#endif
