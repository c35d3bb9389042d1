/* Prince's pair on the quaternion and Euler's equations; for a free body on its position and
 * velocity too; and on the work if there is any. */
#ifndef TT_KERNELS_METHODS_BODY_RK8_H
#define TT_KERNELS_METHODS_BODY_RK8_H

#define COUNTS_WORK HAS_POWER

#include "kernels/methods/prince.h"

#define ADAPTIVE 1

enum {
    ORDER = 8
};

/* Where each part of the motion is among the equations. The variables have no work. */
enum {
    ATTITUDE = 0,
    POSITION = 4,
    POSITIONS = POSITION + 3 * IS_FREE,
    MOMENTUM = POSITIONS,
    VELOCITY = MOMENTUM + 3,
    FIRST_STATE = VELOCITY + 3 * IS_FREE,
    VARIABLES = FIRST_STATE + STATES,
    VARIABLES_ARE_STATE = 0,
    EQUATIONS = VARIABLES + COUNTS_WORK
};

#include "kernels/methods/body/motion.h"

typedef struct {
    const method_state *s;
    const motion *start;
} stage_context;

/* Where these mean slopes lead over the step. `to` may be the start itself. */
INLINE void follow_slopes(const stage_context *x, int i, const lanes *mean, scalar node, motion *to)
{
    const motion *m = x->start;
    const real h = x->s->step[i];
    FOR (k, 4)
        to->attitude[k][i] = mul_add(h, mean[ATTITUDE + k][i], m->attitude[k][i]);
    FOR (k, 3)
        to->momentum[k][i] = mul_add(h, mean[MOMENTUM + k][i], m->momentum[k][i]);
    FOR (k, 3 * IS_FREE) {
        to->low.position[k][i] = mul_add(h, mean[POSITION + k][i], m->low.position[k][i]);
        to->low.velocity[k][i] = mul_add(h, mean[VELOCITY + k][i], m->low.velocity[k][i]);
    }
    FOR (j, STATES)
        to->states[j][i] = mul_add(h, mean[FIRST_STATE + j][i], m->states[j][i]);
    to->low.time[i] = mul_add(splat(node), h, m->low.time[i]);
}

SHARED void find_slopes(stage_context *restrict x, const lanes *restrict mean, scalar node,
                        lanes *restrict slopes)
{
    const method_state *s = x->s;
    EACH (i) {
        motion stage;
        point here;
        real v[RATES];
        follow_slopes(x, i, mean, node, &stage);
        const momenta p = momenta_of(s, &stage, i);
        const vector omega = omega_of(s, i, p.angular);
        place(s, &stage, i, &here);
        find_rates(s, i, p, v);
        const loads by = loads_at(s, i, &here, v);

        const quaternion spin = {K(0.0), scaled(K(0.5), omega)};
        quaternion_set(slopes + ATTITUDE, i, composed(quaternion_get(stage.attitude, i), spin));
        vector_set(slopes + MOMENTUM, i,
                   plus_crossed(scaled(s->per_inertia[i], by.torque), p.angular, omega));
        if (IS_FREE) {
            vector_set(slopes + POSITION, i, p.linear);
            vector_set(slopes + VELOCITY, i, scaled(s->per_mass[i], by.force));
        }
        FOR (j, STATES)
            slopes[FIRST_STATE + j][i] = by.rates[j];
        if (COUNTS_WORK)
            slopes[EQUATIONS - 1][i] = power_at(s, i, &here, p);
    }
}

#include "kernels/methods/runge_kutta.h"

SHARED void take_step(const method_state *s, attempt *step, motion *m)
{
    stage_context context = {s, m};
    stage_slopes slopes;
    lanes mean[EQUATIONS];
    take_stages(&context, 0, &slopes, mean);
    UNROLL_ROWS
    for (int j = 0; j < EQUATIONS; j++)
        EACH (i)
            mean[j][i] = weighted_sum(WEIGHT, STAGES, &slopes, j, i);
    UNROLL_ROWS
    for (int j = 0; j < VARIABLES; j++)
        EACH (i)
            m->error[j][i] =
                absolute(s->step[i] * weighted_sum(ERROR_WEIGHT, STAGES, &slopes, j, i));
    EACH (i) {
        follow_slopes(&context, i, (const lanes *)mean, 1, m);
        if (COUNTS_WORK)
            m->low.work[i] = mul_add(s->step[i], mean[EQUATIONS - 1][i], m->low.work[i]);
    }
}

INLINE void method_set_step(method_state *s, int i, real step)
{
    s->step[i] = step;
}

/* The attitude's error counts as an angle, whatever the size of each component. */
INLINE void method_estimate(const method_state *s, const motion *t, int i, real *values,
                            real *changes, real *errors)
{
    const momenta p = momenta_of(s, t, i);
    const momenta before = momenta_of(s, &s->now, i);
    const vector position = linear_sum(s->high.position, t->low.position, i);
    FOR (j, VARIABLES)
        errors[j] = t->error[j][i];
    FOR (k, 4)
        values[ATTITUDE + k] = changes[ATTITUDE + k] = K(0.5);
    FOR (k, 3) {
        values[MOMENTUM + k] = p.angular.e[k] * s->inverse_moments[k][i];
        changes[MOMENTUM + k] = (p.angular.e[k] - before.angular.e[k]) * s->inverse_moments[k][i];
        errors[MOMENTUM + k] *= s->inverse_moments[k][i];
    }
    FOR (k, 3 * IS_FREE) {
        values[POSITION + k] = position.e[k];
        values[VELOCITY + k] = p.linear.e[k];
        changes[POSITION + k] = t->low.position[k][i] - s->now.low.position[k][i];
        changes[VELOCITY + k] = p.linear.e[k] - before.linear.e[k];
    }
    FOR (j, STATES) {
        values[FIRST_STATE + j] = p.states[j];
        changes[FIRST_STATE + j] = p.states[j] - before.states[j];
    }
}

#include "kernels/methods/body/method.h"
#include "kernels/methods/body/tangents/rk8.h"

#include "kernels/march.h"

#endif
