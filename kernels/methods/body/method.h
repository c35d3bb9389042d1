/* The part of march.h's contract that is the same for every stepper of a body. A stepper defines
 * take_step, which moves a motion on and marks the members for whom that was too far; and then
 * includes this file, its tangents and march.h. */
#ifndef TT_KERNELS_METHODS_BODY_METHOD_H
#define TT_KERNELS_METHODS_BODY_METHOD_H

#include "kernels/methods/body/motion.h"
#include "kernels/methods/body/principal.h"

typedef motion method_trial;

INLINE void set_inertia(method_state *s, int i, const real *start)
{
    const real *tensor = start + BEGIN_INERTIA;
    s->per_inertia[i] = K(1.0) / (tensor[0] + tensor[4] + tensor[8]);
    matrix given;
    FOR (k, 3)
        given.row[k] = scaled(s->per_inertia[i], vector_of(tensor + 3 * k));
    body_axes principal;
    find_principal_axes(&given, vector_of(start + BEGIN_OMEGA), &principal);
    const matrix to_user = matrix_of(principal.turn);
    quaternion_set(s->axes_turn, i, principal.turn);
    FOR (k, 3) {
        vector_set(s->axes + 3 * k, i, to_user.row[k]);
        s->moments[k][i] = moment_about(&principal, k);
        s->inverse_moments[k][i] = K(1.0) / s->moments[k][i];
    }
}

/* Of what only a trial has. */
INLINE void clear_findings(motion *m, int i)
{
#ifdef DIRECTIONS
    m->solved[i] = K(0.0);
#endif
#if ADAPTIVE
    FOR (j, VARIABLES)
        m->error[j][i] = K(0.0);
#endif
}

INLINE void set_state(method_state *s, int i, real step, const real *start, dd time)
{
    motion *m = &s->now;
    const vector lever = applied_back(axes_of(s, i), vector_of(start + BEGIN_LEVER));
    vector_set(s->lever, i, scaled(K(2.0) * s->per_inertia[i], lever));
    s->step[i] = step;
    const quaternion attitude = {start[BEGIN_QUATERNION], vector_of(start + BEGIN_QUATERNION + 1)};
    const vector omega = applied_back(axes_of(s, i), vector_of(start + BEGIN_OMEGA));
    quaternion_set(m->attitude, i, composed(attitude, quaternion_get(s->axes_turn, i)));
    vector_set(m->momentum, i, entrywise(vector_get(s->moments, i), omega));
    FOR (k, 3) {
        s->high.position[k][i] = start[BEGIN_POSITION + k];
        s->high.velocity[k][i] = start[BEGIN_VELOCITY + k];
        m->low.position[k][i] = m->low.velocity[k][i] = K(0.0);
    }
    FOR (j, ROOM_FOR_STATES)
        m->states[j][i] = j < STATES ? start[BEGIN_STATES + j] : K(0.0);
    s->high.time[i] = time.high;
    m->low.time[i] = time.low;
    s->high.work[i] = m->low.work[i] = K(0.0);
    clear_findings(m, i);
    s->greatest_energy[i] =
        greater(s->greatest_energy[i], twice_kinetic_energy(s, i, momenta_of(s, m, i)));
}

OUT_OF_LINE void observe_motion(const method_state *s, const motion *m, int i, real *values)
{
    point here;
    real v[RATES];
    place(s, m, i, &here);
    find_rates(s, i, momenta_of(s, m, i), v);
    model_observe(s->constants, i, here.at, v, values);
}

INLINE real method_energy(const method_state *s, int i)
{
    point here;
    real v[RATES];
    real energy = K(0.0);
    place(s, &s->now, i, &here);
    find_rates(s, i, momenta_of(s, &s->now, i), v);
    model_energy(s->constants, i, here.at, v, &energy);
    return (energy - s->high.work[i]) - s->now.low.work[i];
}

/* Fills `inputs` too. */
INLINE void set_constants(method_state *s, int i, const dd_lanes *given, real *inputs)
{
    real constants[CONSTANTS];
    for (int j = 0; j < INPUTS + DISCRETES; j++)
        inputs[j] = dd_value(&given[j], i);
    model_prepare(inputs, constants);
    for (int j = 0; j < CONSTANTS; j++)
        s->constants[j][i] = constants[j];
}

INLINE mask has_finite_energy(const method_state *s, int i)
{
    real values[QUANTITIES];
    observe_motion(s, &s->now, i, values);
    return is_finite(values[ENERGY]);
}

/* A start is in the world's axes, which are the inertial ones only at t = 0. */
OUT_OF_LINE void move_start(method_state *s, int i, const real *inputs, const real *start, dd time)
{
    real arguments[QUANTITIES];
    real moved[BEGIN_STATES + STATES];
    observe_motion(s, &s->now, i, arguments);
    arguments[ENERGY] = dd_round(time);
    model_resume(inputs, arguments, moved);
    for (int j = 0; j < BEGIN_STATES + STATES; j++)
        moved[j] = pick(time.high == K(0.0), start[j], moved[j]);
    set_state(s, i, s->step[i], moved, time);
}

INLINE real method_start(method_state *s, int i, real step, const dd_lanes *given, dd time)
{
    real inputs[INPUTS + DISCRETES];
    real start[BEGIN_STATES + STATES];
    set_constants(s, i, given, inputs);
    model_begin(inputs, start);
    s->per_mass[i] = IS_FREE ? K(1.0) / start[BEGIN_MASS] : K(0.0);
    s->greatest_energy[i] = s->now.greatest_impulse[i] = K(0.0);
#ifdef DIRECTIONS
    s->given_length[i] = K(1.0);
#endif
    set_inertia(s, i, start);
    set_state(s, i, step, start, dd_from(K(0.0)));
    if (any_lane(time.high != K(0.0)))
        move_start(s, i, inputs, start, time);
    return pick((start[BEGIN_ALLOWED] == K(1.0)) & has_finite_energy(s, i), STATUS(OK),
                STATUS(INVALID));
}

/* The principal axes and the scale of energy carry over. */
INLINE real method_restart(method_state *s, int i, real step, const dd_lanes *given,
                           const dd_lanes *state, dd time)
{
    real inputs[INPUTS + DISCRETES];
    real arguments[ENERGY + 1];
    real start[BEGIN_STATES + STATES];
    for (int j = 0; j < ENERGY; j++)
        arguments[j] = dd_value(&state[j], i);
    arguments[ENERGY] = dd_round(time);
#ifdef DIRECTIONS
    const vector part = vector_of(arguments + 1);
    s->given_length[i] = square_root(mul_add(arguments[0], arguments[0], inner(part, part)));
#endif
    set_constants(s, i, given, inputs);
    model_resume(inputs, arguments, start);
    set_state(s, i, step, start, time);
    return pick(has_finite_energy(s, i), STATUS(OK), STATUS(DIVERGED));
}

/* A pivoted body's position and velocity are never read, and so are left out. */
INLINE void copy_motion(motion *to, const motion *from, int i)
{
    quaternion_set(to->attitude, i, quaternion_get(from->attitude, i));
    vector_set(to->momentum, i, vector_get(from->momentum, i));
    if (IS_FREE) {
        vector_set(to->low.position, i, vector_get(from->low.position, i));
        vector_set(to->low.velocity, i, vector_get(from->low.velocity, i));
    }
    to->low.time[i] = from->low.time[i];
    to->low.work[i] = from->low.work[i];
    to->greatest_impulse[i] = from->greatest_impulse[i];
    FOR (j, STATES)
        to->states[j][i] = from->states[j][i];
    clear_findings(to, i);
}

INLINE mask is_intact(const motion *m, int i)
{
    real total = m->attitude[0][i] + m->low.work[i];
    FOR (k, 3)
        total += IS_FREE ? m->momentum[k][i] + m->low.velocity[k][i] : m->momentum[k][i];
    FOR (j, STATES)
        total += m->states[j][i];
    return is_finite(total);
}

INLINE bool method_solve(const method_state *s, const masks live, method_trial *t, lanes status)
{
    attempt step;
    EACH (i) {
        step.live[i] = live[i];
        step.coarse[i] = is_false(EVERY_LANE);
        copy_motion(t, &s->now, i);
    }
    take_step(s, &step, t);
#ifdef DIRECTIONS
    EACH (i)
        t->solved[i] = pick(step.live[i], K(1.0), K(0.0));
#endif

    masks failed;
    EACH (i)
        failed[i] = live[i] & (step.coarse[i] | is_false(is_intact(t, i)));
    if (!any_member(failed))
        return false;
    EACH (i)
        status[i] =
            pick(failed[i], pick(step.coarse[i], STATUS(UNRESOLVED), STATUS(DIVERGED)), status[i]);
    return true;
}

/* The time moves on by the step itself, and not by the rounded sum of its parts. */
INLINE void method_commit(method_state *s, const method_trial *t)
{
    EACH (i) {
        const real time = s->now.low.time[i] + s->step[i];
        copy_motion(&s->now, t, i);
        s->now.low.time[i] = time;
        quaternion_set(s->now.attitude, i, normalized(quaternion_get(t->attitude, i)));
        s->greatest_energy[i] =
            greater(twice_kinetic_energy(s, i, momenta_of(s, t, i)), s->greatest_energy[i]);
    }
}

INLINE void fold(real *high, real *low)
{
    EACH (i) {
        const dd sum = two_sum(high[i], low[i]);
        high[i] = sum.high;
        low[i] = sum.low;
    }
}

INLINE void method_renormalize(method_state *s)
{
    for (int k = 0; k < (IS_FREE ? 3 : 0); k++) {
        fold(s->high.position[k], s->now.low.position[k]);
        fold(s->high.velocity[k], s->now.low.velocity[k]);
    }
    fold(s->high.time, s->now.low.time);
    fold(s->high.work, s->now.low.work);
}

#if ADAPTIVE
/* Those of the state that a step changes come first. */
INLINE void method_commit_where(method_state *s, const method_trial *t, const masks chosen)
{
    union {
        method_state named;
        lanes row[sizeof(method_state) / sizeof(lanes)];
    } *state = (void *)s;
    lanes kept[__builtin_offsetof(method_state, moments) / sizeof(lanes)];
    UNROLL_ROWS
    for (int row = 0; row < (int)(sizeof kept / sizeof(lanes)); row++)
        EACH (i)
            kept[row][i] = state->row[row][i];
    method_commit(&state->named, t);
    method_renormalize(&state->named);
    UNROLL_ROWS
    for (int row = 0; row < (int)(sizeof kept / sizeof(lanes)); row++)
        EACH (i)
            state->row[row][i] = pick(chosen[i], state->row[row][i], kept[row][i]);
}
#endif

INLINE void method_shorten(method_state *s, int i, real fraction)
{
    s->step[i] *= fraction;
}

INLINE void method_observe(const method_state *s, tt_u64 wanted, dd_lanes *values)
{
    COPY_OF(const method_state, copy, s);
    EACH (i) {
        real seen[QUANTITIES];
        observe_motion(copy, &copy->now, i, seen);
        for (int j = 0; j < QUANTITIES; j++)
            dd_set(&values[j], i, dd_from(seen[j]));
    }
}

/* Half the greatest kinetic energy, and what rounding does to the work and the potential. That may
 * cancel to nothing where the body rests, so its size is judged in other attitudes too. */
OUT_OF_LINE real method_energy_limit(const method_state *s, int i)
{
    motion m = s->now;
    real size = absolute(s->high.work[i] + m.low.work[i]);
    for (int n = 0; n < 4; n++) {
        real seen[QUANTITIES];
        observe_motion(s, &m, i, seen);
        size = greater(absolute(seen[ENERGY]), size);
        quaternion_set(m.attitude, i, turned_about(quaternion_get(m.attitude, i), n % 3, K(1.0)));
    }
    const real limit =
        K(0.25) * s->greatest_energy[i] / s->per_inertia[i] + K(256.0) * ROUNDING * size;
    /* No error is small enough if a step's impulse has been 4 times the greatest momentum. */
    const mask stiff = K(0.25) * m.greatest_impulse[i] / s->per_inertia[i] > K(16.0) * limit;
    return pick(stiff, K(-1.0), limit);
}

#endif
