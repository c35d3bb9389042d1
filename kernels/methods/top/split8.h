/* The top to order 8 in 14 drifts, with both correctors at every kick. The coefficients are our
 * own: see tools/fit_splitting.py. */
#ifndef TT_KERNELS_METHODS_TOP_SPLIT8_H
#define TT_KERNELS_METHODS_TOP_SPLIT8_H

#include "kernels/platform.h"

enum {
    ORDER = 8,
    DRIFTS = 14
};

#define MOST_HALF_TURN K(2.2)

CONSTANT scalar kick_weights[] = {LITERAL(0.01413634238846717), LITERAL(0.06939243720285018),
                                  LITERAL(0.1100708512167938),  LITERAL(0.10924734303216421),
                                  LITERAL(0.080548346481185),   LITERAL(-0.06607109497770648),
                                  LITERAL(0.11912767181255633), LITERAL(0.1270962056873796)};
CONSTANT scalar first_correctors[] = {
    LITERAL(-3.126827604065051e-05), LITERAL(0.00010011462105539019),
    LITERAL(-7.136196194405113e-05), LITERAL(0.0002210500327055256),
    LITERAL(0.0007608464094604524),  LITERAL(-0.0006820079288007456),
    LITERAL(-6.324964600491084e-05), LITERAL(0.00020588361042988009)};
CONSTANT scalar second_correctors[] = {
    LITERAL(5.186267066577253e-07),  LITERAL(-1.744606547062361e-06),
    LITERAL(2.5535166706713777e-06), LITERAL(-1.7365239854543243e-07),
    LITERAL(-4.015965238461098e-08), LITERAL(-5.690103298896505e-07),
    LITERAL(-1.765525229616029e-06), LITERAL(3.7490194852512553e-06)};
CONSTANT scalar drift_weights[] = {LITERAL(0.045588229902982606),  LITERAL(0.09054883326086592),
                                   LITERAL(0.13010524379546767),   LITERAL(-0.0938499761324053),
                                   LITERAL(-0.004787258986486496), LITERAL(0.20556847456867436),
                                   LITERAL(0.12682645359090122)};

/* At the limit on |w|, the first term left out is under 1e-11. */
CONSTANT int drift_degrees[] = {8, 8, 9, 8, 6, 10, 9};

#include "kernels/methods/top/split.h"

#endif
