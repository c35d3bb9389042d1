/* rk8 in the Nystrom form, for a constant mass matrix and for forces and a power that do not depend
 * on velocity. The slopes are then the forces alone, and a step evaluates them 8 times. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_NYSTROM_H
#define TT_KERNELS_METHODS_LAGRANGIAN_NYSTROM_H

#include "kernels/methods/lagrangian/dormand.h"

#include "kernels/methods/lagrangian/embedded.h"

enum {
    EQUATIONS = N + HAS_POWER
};

typedef struct {
    lanes slopes[EQUATIONS]; /* now */
    motion m;
} method_state;

typedef const motion stage_context;

/* The velocities after these forces have acted for `span`. They need no point. */
INLINE void velocities_after(const motion *m, int i, real span, const real *forces, real *v)
{
    real p[N];
    if (POINT_MASSES) {
        FOR (j, N)
            v[j] = point_velocity(m, i, j, momentum_after(m, i, j, span, forces[j]));
        return;
    }
    FOR (j, N)
        p[j] = momentum_after(m, i, j, span, forces[j]);
    model_velocities(m->constants, i, 0, p, p, v);
    if (!any_lane_infinite(v, N) || !any_lane(is_false(all_finite(v, N)) & all_finite(p, N)))
        return;
    COPY_OF(const motion, from, m);
    real wanted[N], found[N]; /* copies too */
    FOR (j, N)
        wanted[j] = p[j];
    solve_indefinite(from, i, wanted, found);
    FOR (j, N)
        v[j] = found[j];
}

INLINE void set_slopes(const motion *m, int i, const point *where, lanes *slopes)
{
    real rates[N + 1];
    model_forces(m->constants, i, where->at, 0, rates);
    rates[N] = power_at(m, i, where, 0);
    FOR (j, EQUATIONS)
        slopes[j][i] = rates[j];
}

/* The loops are short so that the processor can overlap the packs' long chains of operations. */
SLOPES_FUNCTION void find_slopes(const motion *restrict m, const lanes *restrict mean, scalar node,
                                 lanes *restrict slopes)
{
    point where[TT_PACKS];
    real lead[TT_PACKS][N];
    EACH (i) {
        const real reach = splat(node) * m->step[i];
        real forces[N];
        FOR (j, N)
            forces[j] = mean[j][i];
        velocities_after(m, i, m->step[i], forces, lead[i]);
        locate_stage(m, i, lead[i], reach, reach, &where[i]);
    }
    EACH (i)
        model_place(m->constants, i, where[i].at, 0, where[i].at + N + 1);
    EACH (i) {
        set_slopes(m, i, &where[i], slopes);
        keep_stage(slopes + EQUATIONS, i, &where[i], lead[i]);
    }
}

#include "kernels/methods/runge_kutta.h"

typedef struct {
    attempt pack[TT_PACKS];
    lanes slopes[EQUATIONS]; /* after the step */
#ifdef DIRECTIONS
    stage_slopes stages;
#endif
} method_trial;

INLINE void begin_steps(method_state *s, int i, const linearization *l)
{
    point here;
    place_shared(&s->m, i, l->momenta, K(0.0), K(0.0), &here);
    set_slopes(&s->m, i, &here, s->slopes);
}

/* How far the velocities move, over a step, if its mean forces err by so much. */
INLINE void velocity_errors(const motion *m, int i, CONSTANT_POINTER scalar *weights,
                            const stage_slopes *slopes, const attempt *a, real *errors)
{
    real forces[N];
    FOR (j, N)
        forces[j] =
            mul_add(MAGNIFICATION, weighted_sum(weights, STAGES, slopes, j, i), a->by.force[j]);
    velocities_after(m, i, m->step[i], forces, errors);
    FOR (j, N)
        errors[j] = (errors[j] - a->velocity[j]) / MAGNIFICATION;
}

/* `last` is the mean forces that led to the last stage. */
INLINE void sum_up(const motion *m, int i, const stage_slopes *slopes, const lanes *last,
                   attempt *a)
{
    real forces[N];
    FOR (j, N) {
        forces[j] = last[j][i];
        a->by.force[j] = weighted_sum(WEIGHT, STAGES, slopes, j, i);
    }
    a->by.power = HAS_POWER ? weighted_sum(WEIGHT, STAGES, slopes, EQUATIONS - 1, i) : K(0.0);
    velocities_after(m, i, m->step[i], forces, a->by.velocity);
    velocities_after(m, i, m->step[i], a->by.force, a->velocity);
    velocity_errors(m, i, POSITION_ERROR_WEIGHT, slopes, a, a->error);
    velocity_errors(m, i, ERROR_WEIGHT, slopes, a, a->error + N);
    FOR (j, N)
        a->error[j] *= m->step[i];
}

SHARED bool method_solve(const method_state *s, const masks live, method_trial *t, lanes status)
{
    stage_slopes slopes;
    lanes mean[EQUATIONS];
    FOR (j, EQUATIONS)
        EACH (i)
            slopes.of[0][j][i] = s->slopes[j][i];
    take_stages(&s->m, 1, &slopes, mean);
#ifdef DIRECTIONS
    const lanes none[EQUATIONS] = {
        {0}}; /* the first stage's slopes were known, but not its point */
    t->stages = slopes;
    find_slopes(&s->m, none, 0, t->stages.of[0]);
#endif
    bool failed = false;
    EACH (i) {
        sum_up(&s->m, i, &slopes, (const lanes *)mean, &t->pack[i]);
        FOR (j, EQUATIONS)
            t->slopes[j][i] = slopes.of[STAGES - 1][j][i];
        failed |= flag_lost(&t->pack[i], live[i], &status[i]);
    }
    return failed;
}

INLINE void method_commit_where(method_state *s, const method_trial *t, const masks chosen)
{
    EACH (i) {
        move_on_where(chosen[i], &s->m, i, &t->pack[i]);
        FOR (j, EQUATIONS)
            s->slopes[j][i] = pick(chosen[i], t->slopes[j][i], s->slopes[j][i]);
    }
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
#include "kernels/methods/lagrangian/tangents/nystrom.h"

#include "kernels/methods/lagrangian/tangents/embedded.h"

#include "kernels/march.h"

#endif
