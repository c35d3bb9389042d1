/* Lie-group variational steps, composed to order 8. */
#ifndef TT_KERNELS_METHODS_BODY_LIE8_H
#define TT_KERNELS_METHODS_BODY_LIE8_H

#include "kernels/methods/body/weights.h"

enum {
    ORDER = 8,
    STAGES = 17
};

#define stage_weight(k) kahan_li_17[MIRRORED(k, STAGES)]

#include "kernels/methods/body/lie.h"

#endif
