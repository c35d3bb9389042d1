/* The top by SBAB4 of Laskar and Robutel (2001): kicks at the five Lobatto points of the step.
 * Their corrector, of weight (3861 - 791 sqrt 21)/64800, is part of the middle kick. The error is
 * of order 8 in the first power of gravity, and of order 4 in the second. */
#ifndef TT_KERNELS_METHODS_TOP_SPLIT4_H
#define TT_KERNELS_METHODS_TOP_SPLIT4_H

#include "kernels/methods/top/coefficients.h"

enum {
    ORDER = 4,
    DRIFTS = 4
};

#define MOST_HALF_TURN K(2.2)

CONSTANT kick_row kicks[] = {
    KICK(0.05, 0.0, 0.0),
    KICK(0.2722222222222222, 0.0, 0.0),
    KICK(0.35555555555555557, 0.0036447936001532547, 0.0),
};

/* At the limit on |w|, the first term left out is under 1e-7. */
CONSTANT drift_row drifts[] = {
    DRIFT(0.17267316464601146, 7),
    DRIFT(0.32732683535398854, 9),
};

#include "kernels/methods/top/split.h"

#endif
