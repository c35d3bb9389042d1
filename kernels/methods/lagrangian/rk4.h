/* The classical Runge-Kutta method on q' = v(q, p) and p' = F. It is not variational, and is here
 * to show by its drift what the others avoid. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_RK4_H
#define TT_KERNELS_METHODS_LAGRANGIAN_RK4_H

enum {
    ORDER = 4
};

#include "kernels/methods/lagrangian/resolution.h"

CONSTANT scalar NODE[4] = {LITERAL(0.0), LITERAL(0.5), LITERAL(0.5), LITERAL(1.0)};
CONSTANT scalar SIXTHS[4] = {LITERAL(1.0), LITERAL(2.0), LITERAL(2.0), LITERAL(1.0)};

typedef struct {
    motion m;
} method_state;

typedef struct {
    step_rates by[TT_PACKS];
#ifdef DIRECTIONS
    lanes stages[4][STAGE_ROWS];
#endif
} method_trial;

INLINE void begin_steps(method_state *s, int i, const linearization *l) {}

INLINE void runge_kutta(const motion *m, int i, method_trial *t)
{
    step_rates *by = &t->by[i];
    real v[N];
    real forces[N];
    by->power = K(0.0);
    FOR (j, N)
        by->velocity[j] = by->force[j] = v[j] = forces[j] = K(0.0);
    for (int k = 0; k < 4; k++) {
        const real reach = splat(NODE[k]) * m->step[i];
        const real weight = splat(SIXTHS[k] / 6);
        real p[N];
        FOR (j, N)
            p[j] = m->p[j].high[i] + mul_add(reach, forces[j], m->p[j].low[i]);
        point where;
        place_shared(m, i, v, reach, reach, &where);
        find_velocities(m, i, &where, p, v);
#ifdef DIRECTIONS
        keep_stage(t->stages[k], i, &where, v);
#endif
        model_forces(m->constants, i, where.at, v, forces);
        FOR (j, N) {
            by->velocity[j] = mul_add(weight, v[j], by->velocity[j]);
            by->force[j] = mul_add(weight, forces[j], by->force[j]);
        }
        by->power = mul_add(weight, power_at(m, i, &where, v), by->power);
    }
}

INLINE bool method_solve(const method_state *s, const masks live, method_trial *t, lanes status)
{
    const mask none = is_false(EVERY_LANE);
    bool failed = false;
    EACH (i) {
        runge_kutta(&s->m, i, t);
        failed |= flag_failures(&t->by[i], live[i], none, none, &status[i]);
    }
    return failed;
}

INLINE void method_commit(method_state *s, const method_trial *t)
{
    EACH (i)
        move_on(&s->m, i, &t->by[i], t->by[i].velocity);
}

INLINE void method_shorten(method_state *s, int i, real fraction)
{
    s->m.step[i] *= fraction;
}

#include "kernels/methods/lagrangian/method.h"
#include "kernels/methods/lagrangian/tangents/rk4.h"

#include "kernels/march.h"

#endif
