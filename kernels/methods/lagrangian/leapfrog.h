/* The trapezoid rule where it is explicit: a constant mass matrix M, and forces that do not depend
 * on velocity.
 *
 *   M v = p0 + h/2 F(q0),   q1 = q0 + h v,   p1 = p0 + h/2 (F(q0) + F(q1)) */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_LEAPFROG_H
#define TT_KERNELS_METHODS_LAGRANGIAN_LEAPFROG_H

enum {
    ORDER = 2
};

#include "kernels/methods/lagrangian/resolution.h"

typedef struct {
    motion m;
    lanes forces[N]; /* now */
} method_state;

typedef struct {
    step_rates by[TT_PACKS];
    real forces[TT_PACKS][N]; /* after the step */
} method_trial;

INLINE void begin_steps(method_state *s, int i, const linearization *l)
{
    for (int j = 0; j < N; j++)
        s->forces[j][i] = l->forces[j];
}

INLINE void kick_drift_kick(const method_state *s, int i, step_rates *by, real *forces)
{
    const motion *m = &s->m;
    const real h = m->step[i];
    real p[N];
    FOR (j, N) {
        p[j] = m->p[j].high[i] + mul_add(K(0.5) * h, s->forces[j][i], m->p[j].low[i]);
        by->velocity[j] = POINT_MASSES ? point_velocity(m, i, j, p[j]) : K(0.0);
    }
    point ends[2];
    if (!POINT_MASSES | HAS_POWER)
        place(m, i, by->velocity, K(0.0), K(0.0), &ends[0]);
    if (!POINT_MASSES)
        find_velocities(m, i, &ends[0], p, by->velocity);
    place(m, i, by->velocity, h, h, &ends[1]);
    model_forces(m->constants, i, ends[1].at, by->velocity, forces);
    FOR (j, N) {
        by->force[j] = K(0.5) * (s->forces[j][i] + forces[j]);
    }
    by->power =
        K(0.5) * (power_at(m, i, &ends[0], by->velocity) + power_at(m, i, &ends[1], by->velocity));
}

/* Past the limit of stability a velocity changes by more than its size at every step. */
INLINE bool method_solve(const method_state *s, const masks live, method_trial *t, lanes status)
{
    EACH (i)
        kick_drift_kick(s, i, &t->by[i], t->forces[i]);
    bool failed = false;
    EACH (i) {
        real change[N];
        FOR (j, N)
            change[j] = t->by[i].velocity[j] - s->m.recent[j][i];
        const mask mispredicted = live[i] & is_mispredicted(&s->m, i, change, K(1.0));
        if (!any_lane(mispredicted))
            continue;
        COPY_OF(const motion, from, &s->m);
        COPY_OF(const step_rates, by, &t->by[i]);
        failed |= flag_failures(&t->by[i], mispredicted, is_false(EVERY_LANE),
                                is_segment_too_coarse(from, i, by), &status[i]);
    }
    return failed;
}

INLINE void method_commit(method_state *s, const method_trial *t)
{
    EACH (i) {
        move_on(&s->m, i, &t->by[i], t->by[i].velocity);
        FOR (j, N)
            s->forces[j][i] = t->forces[i][j];
    }
}

INLINE void method_shorten(method_state *s, int i, real fraction)
{
    s->m.step[i] *= fraction;
}

#include "kernels/methods/lagrangian/method.h"
#include "kernels/methods/lagrangian/tangents/leapfrog.h"

#include "kernels/march.h"

#endif
