/* The embedded Runge-Kutta-Nystrom pair 8(6) of Dormand, El-Mikkawy and Prince (1987), in 9 stages.
 * The last is at the new position, and so is also the first of the next step. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_DORMAND_H
#define TT_KERNELS_METHODS_LAGRANGIAN_DORMAND_H

#include "kernels/platform.h"

#define ADAPTIVE 1

enum {
    ORDER = 8,
    STAGES = 9
};

CONSTANT scalar NODE[STAGES] = {LITERAL(0.0), LITERAL(0.05), LITERAL(0.1),
                                LITERAL(0.3), LITERAL(0.5),  LITERAL(0.7),
                                LITERAL(0.9), LITERAL(1.0),  LITERAL(1.0)};

/* Each row is divided by its node, so that it gives the mean velocity on the way to its stage. */
CONSTANT scalar COUPLING[STAGES][STAGES - 1] = {
    {LITERAL(0.0)},
    {LITERAL(0.024999999999999998)},
    {LITERAL(0.016666666666666666), LITERAL(0.03333333333333333)},
    {LITERAL(0.15), LITERAL(-0.3), LITERAL(0.3)},
    {LITERAL(-0.6759597065142486), LITERAL(1.7223032956341968), LITERAL(-0.9722728931047063),
     LITERAL(0.1759293039847582)},
    {LITERAL(1.0659232344347267), LITERAL(-2.5776391860667673), LITERAL(1.823074040841279),
     LITERAL(-0.04460133245248167), LITERAL(0.08324324324324325)},
    {LITERAL(-1.3946248290897316), LITERAL(3.6194035411831367), LITERAL(-2.2987406884167654),
     LITERAL(0.46738649506702784), LITERAL(-0.020425531914893616), LITERAL(0.07700101317122594)},
    {LITERAL(3.772901830095941), LITERAL(-9.669613121677195), LITERAL(6.7991544547851674),
     LITERAL(-0.8490343907823893), LITERAL(0.4671734865470852), LITERAL(-0.04939742152466368),
     LITERAL(0.028815162556053812)},
    {LITERAL(0.028092718568909044), LITERAL(0.0), LITERAL(0.1457093253968254),
     LITERAL(0.1529431216931217), LITERAL(0.09151785714285714), LITERAL(0.06554705215419501),
     LITERAL(0.01618992504409171), LITERAL(0.0)},
};
CONSTANT scalar WEIGHT[STAGES] = {LITERAL(0.028092718568909044),
                                  LITERAL(0.0),
                                  LITERAL(0.1618992504409171),
                                  LITERAL(0.2184901738473167),
                                  LITERAL(0.18303571428571427),
                                  LITERAL(0.2184901738473167),
                                  LITERAL(0.1618992504409171),
                                  LITERAL(0.028092718568909044),
                                  LITERAL(0.0)};
CONSTANT scalar POSITION_ERROR_WEIGHT[STAGES] = {LITERAL(-0.044557986852984274),
                                                 LITERAL(0.0),
                                                 LITERAL(0.10965442077101599),
                                                 LITERAL(-0.14620589436135464),
                                                 LITERAL(0.1315853049252192),
                                                 LITERAL(-0.06265966901200913),
                                                 LITERAL(0.012183824530112887),
                                                 LITERAL(0.0),
                                                 LITERAL(0.0)};
CONSTANT scalar ERROR_WEIGHT[STAGES] = {LITERAL(-0.044557986852984274),
                                        LITERAL(0.0),
                                        LITERAL(0.12183824530112887),
                                        LITERAL(-0.2088655633733638),
                                        LITERAL(0.2631706098504384),
                                        LITERAL(-0.2088655633733638),
                                        LITERAL(0.12183824530112887),
                                        LITERAL(0.10544201314701572),
                                        LITERAL(-0.15)};

#endif
