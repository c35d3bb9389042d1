/* The top by A19 of Blanes, Casas and Escorihuela-Tomas (2022), which has 19 kicks. */
#ifndef TT_KERNELS_TOP_SPLIT8_H
#define TT_KERNELS_TOP_SPLIT8_H

#include "kernels/portable.h"

enum {
    ORDER = 8,
    DRIFTS = 20
};

#define MOST_HALF_TURN K(2.2)

CONSTANT scalar kick_weights[] = {0,
                                  LITERAL(0.12947860656053672),
                                  LITERAL(0.22225726009267113),
                                  LITERAL(-0.05775148933251472),
                                  LITERAL(-0.05783122621039249),
                                  LITERAL(0.10308729743717536),
                                  LITERAL(-0.14081961255409076),
                                  LITERAL(0.023446260349282627),
                                  LITERAL(0.1348545173566841),
                                  LITERAL(0.02879738210737793),
                                  LITERAL(0.22896200838654018)};
CONSTANT scalar kick_gradients[DRIFTS / 2 + 1] = {0};
CONSTANT scalar drift_weights[] = {LITERAL(0.0505805),
                                   LITERAL(0.149999),
                                   LITERAL(-0.055179551077161555),
                                   LITERAL(0.42375589883533793),
                                   LITERAL(-0.21349535358465904),
                                   LITERAL(-0.06807697745740326),
                                   LITERAL(0.22791705697401343),
                                   LITERAL(-0.2353736193810589),
                                   LITERAL(0.387413869179878),
                                   LITERAL(-0.16754082348894667)};

/* At the limit on |w|, the first term left out is under 1e-10. */
CONSTANT int drift_degrees[] = {8, 9, 8, 12, 10, 8, 10, 10, 12, 9};

#include "kernels/top/split.h"

#endif
