/* The top by SRKN14a of Blanes and Moan (2002), which has 14 kicks. */
#ifndef TT_KERNELS_TOP_SPLIT6_H
#define TT_KERNELS_TOP_SPLIT6_H

#include "kernels/portable.h"

enum {
    ORDER = 6,
    DRIFTS = 15
};

#define MOST_HALF_TURN K(2.2)

CONSTANT scalar kick_weights[] = {0,
                                  LITERAL(0.09171915262446165),
                                  LITERAL(0.183983170005006),
                                  LITERAL(-0.05653436583288827),
                                  LITERAL(0.004914688774712854),
                                  LITERAL(0.143761127168358),
                                  LITERAL(0.328567693746804),
                                  LITERAL(-0.19641146648645424)};
CONSTANT scalar kick_gradients[DRIFTS / 2 + 1] = {0};
CONSTANT scalar drift_weights[] = {LITERAL(0.0378593198406116),   LITERAL(0.102635633102435),
                                   LITERAL(-0.0258678882665587),  LITERAL(0.314241403071447),
                                   LITERAL(-0.130144459517415),   LITERAL(0.106417700369543),
                                   LITERAL(-0.00879424312851058), LITERAL(0.20730506905689536)};

/* At the limit on |w|, the first term left out is under 1e-9. */
CONSTANT int drift_degrees[] = {6, 7, 6, 10, 8, 7, 6, 9};

#include "kernels/top/split.h"

#endif
