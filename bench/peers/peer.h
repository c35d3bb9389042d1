/* A peer is a program of its own that integrates tops one at a time, without Teetotum. */
#ifndef TT_BENCH_PEER_H
#define TT_BENCH_PEER_H

#include <stdbool.h>

enum {
    PHI,
    THETA,
    PSI,
    ANGLES
};

typedef struct top {
    double I1, I3, mgl;
} top;

typedef struct motion {
    double angle[ANGLES], rate[ANGLES];
} motion;

/* Each peer defines this. False if a step did not converge. */
bool integrate(const top *body, double step, long steps, motion *state);

#endif
