/* Blanes and Moan's SRKN6b (2002), which begins and ends with a kick. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_SPLIT4_H
#define TT_KERNELS_METHODS_LAGRANGIAN_SPLIT4_H

enum {
    ORDER = 4,
    KICKS = 7
};

CONSTANT scalar drifts[] = {LITERAL(0.0), LITERAL(0.245298957184271), LITERAL(0.60487266571108),
                            LITERAL(-0.350171622895351)};
CONSTANT scalar kicks[] = {LITERAL(0.0829844064174052), LITERAL(0.396309801498368),
                           LITERAL(-0.0390563049223486), LITERAL(0.1195241940131508)};

#include "kernels/methods/lagrangian/split.h"

#endif
