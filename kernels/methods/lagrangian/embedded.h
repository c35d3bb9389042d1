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
    POSITIONS = POSITIONED,
    VARIABLES = POSITIONED + N,
    VARIABLES_ARE_STATE = 1
};

typedef struct {
    step_rates by;
    real velocity[N]; /* at the end */
    real error[2 * N];
} attempt;

/* Every step renormalizes the sums, so their low parts are below the rounding of a stage. */
INLINE real momentum_after(const motion *m, int i, int j, real span, real force)
{
    return mul_add(span, force, m->p[j].high[i]);
}

INLINE void locate_stage(const motion *m, int i, const real *velocity, real span, real delay,
                         point *to)
{
    FOR (j, N)
        to->at[j] = j < POSITIONS ? mul_add(span, velocity[j], m->q[j].high[i]) : K(0.0);
    to->at[N] = m->time.high[i] + delay;
}

/* Gives a status to each live lane whose attempt is not finite, and returns whether there is any.
 */
INLINE bool flag_lost(const attempt *a, mask live, real *status)
{
    const mask lost = is_false(all_finite(a->error, 2 * N) & all_finite(a->velocity, N));
    return flag_failures(&a->by, live, lost, is_false(EVERY_LANE), status);
}

/* The share of a step's motion that is rounding in the coordinates. Near a mass that is far from
 * the origin it makes the forces so rough that no shorter step would lessen the estimate of the
 * error. A jump looks the same to a short step, but errs by far more than the limit here. */
INLINE real roughness(const motion *m, int i, const attempt *a)
{
    real distance = K(0.0);
    real speed = SMALLEST_NORMAL;
    FOR (j, N) {
        if (!CYCLIC[j])
            distance = greater(absolute(m->q[j].high[i]), distance);
        speed = greater(absolute(m->step[i] * a->velocity[j]), speed);
    }
    return lesser(K(0.25) * ROUNDING * distance * rough_inverse(speed), K(0x1p-12));
}

INLINE void estimate_attempt(const motion *m, int i, const attempt *a, real *values, real *changes,
                             real *errors)
{
    const real rough = roughness(m, i, a);
    FOR (j, POSITIONS) {
        values[j] = mul_add(m->step[i], a->by.velocity[j], m->q[j].high[i]);
        changes[j] = m->step[i] * a->by.velocity[j];
        errors[j] = absolute(a->error[j]);
    }
    FOR (j, N) {
        const real change = changes[POSITIONS + j] = a->velocity[j] - m->recent[j][i];
        values[POSITIONS + j] = a->velocity[j];
        errors[POSITIONS + j] = mul_add(-rough, absolute(change), absolute(a->error[N + j]));
    }
}

/* Kahan's compensated sum. */
INLINE void add_where(mask chosen, dd_lanes *sum, int i, real span, real rate)
{
    const dd later = fast_two_sum(sum->high[i], mul_add(span, rate, sum->low[i]));
    sum->high[i] = pick(chosen, later.high, sum->high[i]);
    sum->low[i] = pick(chosen, later.low, sum->low[i]);
}

INLINE void move_on_where(mask chosen, motion *m, int i, const attempt *a)
{
    const real h = m->step[i];
    FOR (j, N) {
        if (j < POSITIONS)
            add_where(chosen, &m->q[j], i, h, a->by.velocity[j]);
        add_where(chosen, &m->p[j], i, h, a->by.force[j]);
        m->recent[j][i] = pick(chosen, a->velocity[j], m->recent[j][i]);
        m->fastest[j][i] = speed_scale(m, i, j, m->recent[j][i]);
    }
    add_where(chosen, &m->time, i, h, K(1.0));
    if (HAS_POWER)
        add_where(chosen, &m->work, i, h, a->by.power);
}

#endif
