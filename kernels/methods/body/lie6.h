/* Lie-group variational steps, composed to order 6. */
#ifndef TT_KERNELS_METHODS_BODY_LIE6_H
#define TT_KERNELS_METHODS_BODY_LIE6_H

#include "kernels/methods/body/weights.h"

enum {
    ORDER = 6,
    STAGES = 9
};

#define stage_weight(k) kahan_li_9[MIRRORED(k, STAGES)]

#include "kernels/methods/body/lie.h"

#endif
