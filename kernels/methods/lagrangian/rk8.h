/* Prince's pair on q' = v(q, p) and p' = F, and on the work if there is any. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_RK8_H
#define TT_KERNELS_METHODS_LAGRANGIAN_RK8_H

#include "kernels/methods/prince.h"

#define ADAPTIVE 1

enum {
    ORDER = 8
};

#include "kernels/methods/lagrangian/embedded.h"

enum {
    EQUATIONS = POSITIONS + N + HAS_POWER
};

typedef struct {
    motion m;
} method_state;

/* It keeps the latest stage. The last of them is near enough to the end of the step to judge it. */
typedef struct {
    const motion *m;
    point where[TT_PACKS];
    real p[TT_PACKS][N];
} stage_context;

/* The loops are short so that the processor can overlap the packs' long chains of operations. */
SLOPES_FUNCTION void find_slopes(stage_context *restrict x, const lanes *restrict mean, scalar node,
                                 lanes *restrict slopes)
{
    const motion *m = x->m;
    EACH (i) {
        real lead[N];
        FOR (j, N) {
            lead[j] = j < POSITIONS ? mean[j][i] : K(0.0);
            x->p[i][j] = momentum_after(m, i, j, m->step[i], mean[POSITIONS + j][i]);
        }
        locate_stage(m, i, lead, m->step[i], splat(node) * m->step[i], &x->where[i]);
    }
    EACH (i)
        model_place(m->constants, i, x->where[i].at, 0, x->where[i].at + N + 1);
    EACH (i) {
        real v[N], rates[N + 1];
        find_velocities(m, i, &x->where[i], x->p[i], v);
        keep_stage(slopes + EQUATIONS, i, &x->where[i], v);
        model_forces(m->constants, i, x->where[i].at, v, rates);
        rates[N] = power_at(m, i, &x->where[i], v);
        FOR (j, EQUATIONS)
            slopes[j][i] = j < POSITIONS ? v[j] : rates[j - POSITIONS];
    }
}

#include "kernels/methods/runge_kutta.h"

typedef struct {
    attempt pack[TT_PACKS];
#ifdef DIRECTIONS
    stage_slopes stages;
#endif
} method_trial;

INLINE void begin_steps(method_state *s, int i, const linearization *l) {}

INLINE void sum_up(const stage_context *x, const stage_slopes *slopes, int i, attempt *a)
{
    const real h = x->m->step[i];
    real strayed[N];
    FOR (j, N) {
        const bool moves = j < POSITIONS;
        a->velocity[j] = moves ? slopes->of[STAGES - 1][j][i] : x->p[i][j];
        a->by.velocity[j] = moves ? weighted_sum(WEIGHT, STAGES, slopes, j, i) : a->velocity[j];
        a->by.force[j] = weighted_sum(WEIGHT, STAGES, slopes, POSITIONS + j, i);
        a->error[j] = moves ? h * weighted_sum(ERROR_WEIGHT, STAGES, slopes, j, i) : K(0.0);
        strayed[j] =
            mul_add(MAGNIFICATION * h, weighted_sum(ERROR_WEIGHT, STAGES, slopes, POSITIONS + j, i),
                    x->p[i][j]);
    }
    a->by.power = HAS_POWER ? weighted_sum(WEIGHT, STAGES, slopes, EQUATIONS - 1, i) : K(0.0);
    find_velocities(x->m, i, &x->where[i], strayed, a->error + N);
    FOR (j, N)
        a->error[N + j] = (a->error[N + j] - a->velocity[j]) / MAGNIFICATION;
}

SHARED bool method_solve(const method_state *s, const masks live, method_trial *t, lanes status)
{
    stage_context context;
    stage_slopes slopes;
    lanes mean[EQUATIONS];
    context.m = &s->m;
    take_stages(&context, 0, &slopes, mean);
#ifdef DIRECTIONS
    t->stages = slopes;
#endif
    bool failed = false;
    EACH (i) {
        sum_up(&context, &slopes, i, &t->pack[i]);
        failed |= flag_lost(&t->pack[i], live[i], &status[i]);
    }
    return failed;
}

INLINE void method_commit_where(method_state *s, const method_trial *t, const masks chosen)
{
    EACH (i)
        move_on_where(chosen[i], &s->m, i, &t->pack[i]);
}

INLINE void method_shorten(method_state *s, int i, real fraction)
{
    s->m.step[i] *= fraction;
}

INLINE void method_set_step(method_state *s, int i, real step)
{
    s->m.step[i] = step;
}

INLINE void method_estimate(const method_state *s, const method_trial *t, int i, real *values,
                            real *changes, real *errors)
{
    estimate_attempt(&s->m, i, &t->pack[i], values, changes, errors);
}

#include "kernels/methods/lagrangian/method.h"
#include "kernels/methods/lagrangian/tangents/prince.h"

#include "kernels/methods/lagrangian/tangents/embedded.h"

#include "kernels/march.h"

#endif
