/* What the two forms of rk8 share. Both step the coordinates and the momenta, and both state their
 * error in the coordinates and the velocities, which are what a tolerance measures. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_EMBEDDED_H
#define TT_KERNELS_METHODS_LAGRANGIAN_EMBEDDED_H

#include "kernels/methods/lagrangian/resolution.h"

/* A GPU inlines the slopes at every stage, which takes too long to compile for a large model. */
#if COORDINATES <= 3
#define SLOPES_FUNCTION SHARED
#else
#define SLOPES_FUNCTION OUT_OF_LINE
#endif

/* An error is magnified before it is added to the momenta, lest their rounding swamp it. */
#define MAGNIFICATION K(64.0)

enum {
    POSITIONS = N,
    VARIABLES = 2 * N,
    CHANGING_MOTION_ROWS = __builtin_offsetof(motion, noise) / sizeof(lanes)
};

typedef struct {
    step_rates by;
    real velocity[N]; /* at the end */
    real error[VARIABLES];
} attempt;

INLINE real momentum_after(const motion *m, int i, int j, real span, real force)
{
    return m->p[j].high[i] + mul_add(span, force, m->p[j].low[i]);
}

/* Gives a status to each live lane whose attempt is not finite, and returns whether there is any.
 */
INLINE bool flag_lost(const attempt *a, mask live, real *status)
{
    const mask lost = is_false(all_finite(a->error, VARIABLES) & all_finite(a->velocity, N));
    return flag_failures(&a->by, live, lost, is_false(EVERY_LANE), status);
}

INLINE void estimate_attempt(const motion *m, int i, const attempt *a, real *values, real *errors)
{
    FOR (j, N) {
        values[j] = mul_add(m->step[i], a->by.velocity[j], m->q[j].high[i]);
        values[N + j] = a->velocity[j];
    }
    FOR (j, VARIABLES)
        errors[j] = a->error[j];
}

#endif
