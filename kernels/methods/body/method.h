/* The part of march.h's contract that is the same for every stepper of a body. A stepper defines
 * take_subinterval, which moves a motion on and marks the members for whom that was too far; and
 * then includes this file. */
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
    const vector lever = applied_back(to_user, vector_of(start + BEGIN_LEVER));
    vector_set(s->lever, i, scaled(K(2.0) * s->per_inertia[i], lever));
}

INLINE void clear_error(motion *m, int i)
{
#if ADAPTIVE
    FOR (j, VARIABLES)
        m->error[j][i] = K(0.0);
#endif
}

INLINE void set_initial_state(method_state *s, int i, const real *start)
{
    motion *m = &s->now;
    const quaternion attitude = {start[BEGIN_QUATERNION], vector_of(start + BEGIN_QUATERNION + 1)};
    const vector omega = applied_back(axes_of(s, i), vector_of(start + BEGIN_OMEGA));
    quaternion_set(m->attitude, i, composed(attitude, quaternion_get(s->axes_turn, i)));
    vector_set(m->momentum, i, entrywise(vector_get(s->moments, i), omega));
    FOR (k, 3) {
        s->high.position[k][i] = start[BEGIN_POSITION + k];
        s->high.velocity[k][i] = start[BEGIN_VELOCITY + k];
        m->low.position[k][i] = m->low.velocity[k][i] = K(0.0);
    }
    s->high.time[i] = m->low.time[i] = s->high.work[i] = m->low.work[i] = K(0.0);
    m->phase[i] = m->greatest_impulse[i] = K(0.0);
    clear_error(m, i);
    s->greatest_energy[i] = twice_kinetic_energy(s, i, momenta_of(s, m, i));
}

OUT_OF_LINE void observe_motion(const method_state *s, const motion *m, int i, real *values)
{
    point here;
    real v[6];
    place(s, m, i, time_of(s, m, i), &here);
    find_rates(s, i, momenta_of(s, m, i), v);
    model_observe(s->constants, i, here.at, v, values);
}

SHARED real energy_in_phase(const method_state *s, const motion *m, int i, real phase)
{
    point here;
    real v[6];
    real energy = K(0.0);
    place(s, m, i, phase, &here);
    find_rates(s, i, momenta_of(s, m, i), v);
    model_energy(s->constants, i, here.at, v, &energy);
    return energy;
}

INLINE real method_start(method_state *s, int i, real step, const dd_lanes *given)
{
    real inputs[INPUTS];
    real constants[CONSTANTS];
    real start[BEGIN_SWITCHES + SWITCHES];
    for (int j = 0; j < INPUTS; j++)
        inputs[j] = dd_value(&given[j], i);
    model_prepare(inputs, constants);
    model_begin(inputs, start);
    for (int j = 0; j < CONSTANTS; j++)
        s->constants[j][i] = constants[j];
    s->switches[0][i] = K(0.0);
    for (int j = 0; j < SWITCHES; j++)
        s->switches[j][i] = start[BEGIN_SWITCHES + j];
    s->step[i] = step;
    s->per_mass[i] = IS_FREE ? K(1.0) / start[BEGIN_MASS] : K(0.0);
    set_inertia(s, i, start);
    set_initial_state(s, i, start);

    real values[QUANTITIES];
    observe_motion(s, &s->now, i, values);
    return pick((start[BEGIN_ALLOWED] == K(1.0)) & is_finite(values[ENERGY]), STATUS(OK),
                STATUS(INVALID));
}

/* How far into the step the subinterval ends that begins at `done`. A partial step may go backward.
 */
INLINE real end_of_subinterval(const method_state *s, int i, real done)
{
    real end = s->step[i];
    for (int j = 0; j < SWITCHES; j++) {
        const real at = (s->switches[j][i] - s->high.time[i]) - s->now.low.time[i];
        end = pick(((done < at) & (at < end)) | ((end < at) & (at < done)), at, end);
    }
    return end;
}

/* A jump in the potential counts as work. Without a switch between the phases it is exactly 0. */
INLINE void enter_subinterval(const method_state *s, const subinterval *part, motion *m)
{
    if (!JUMPS_IN_TIME)
        return;
    EACH (i) {
        m->low.work[i] +=
            energy_in_phase(s, m, i, part->phase[i]) - energy_in_phase(s, m, i, m->phase[i]);
        m->phase[i] = part->phase[i];
    }
}

typedef union {
    motion named;
    lanes row[sizeof(motion) / sizeof(lanes)];
} motion_rows;

/* For the live members alone: the others keep their bits. */
SHARED void take_further_subinterval(const method_state *s, subinterval *part, motion *m)
{
    motion_rows kept = {*m};
    motion_rows moved = {*m};
    enter_subinterval(s, part, &moved.named);
    take_subinterval(s, part, &moved.named);
    for (int row = 0; row < (int)(sizeof(motion) / sizeof(lanes)); row++)
        EACH (i)
            kept.row[row][i] = pick(part->live[i], moved.row[row][i], kept.row[row][i]);
    *m = kept.named;
}

INLINE void take_step(const method_state *s, subinterval *part, motion *m)
{
    lanes done;
    EACH (i)
        done[i] = K(0.0);
    for (int n = 0; n <= SWITCHES && (n == 0 || any_member(part->live)); n++) {
        EACH (i) {
            const real end = end_of_subinterval(s, i, done[i]);
            part->length[i] = end - done[i];
            part->phase[i] = s->high.time[i] + mul_add(K(0.5), done[i] + end, s->now.low.time[i]);
            done[i] = end;
        }
        if (n == 0) {
            enter_subinterval(s, part, m);
            take_subinterval(s, part, m);
        } else {
            take_further_subinterval(s, part, m);
        }
        EACH (i)
            part->live[i] &= done[i] != s->step[i];
    }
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
    to->phase[i] = from->phase[i];
    clear_error(to, i);
}

INLINE mask is_intact(const motion *m, int i)
{
    real total = m->attitude[0][i] + m->low.work[i];
    FOR (k, 3)
        total += IS_FREE ? m->momentum[k][i] + m->low.velocity[k][i] : m->momentum[k][i];
    return is_finite(total);
}

INLINE bool method_solve(const method_state *s, const masks live, method_trial *t, lanes status)
{
    subinterval part;
    EACH (i) {
        part.live[i] = live[i];
        part.coarse[i] = is_false(EVERY_LANE);
        copy_motion(t, &s->now, i);
    }
    take_step(s, &part, t);

    masks failed;
    EACH (i)
        failed[i] = live[i] & (part.coarse[i] | is_false(is_intact(t, i)));
    if (!any_member(failed))
        return false;
    EACH (i)
        status[i] =
            pick(failed[i], pick(part.coarse[i], STATUS(UNRESOLVED), STATUS(DIVERGED)), status[i]);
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

/* On a switch, the time alone would not tell whether the work has the jump in it yet. */
INLINE real method_energy(const method_state *s, int i)
{
    const real phase = JUMPS_IN_TIME ? s->now.phase[i] : time_of(s, &s->now, i);
    return (energy_in_phase(s, &s->now, i, phase) - s->high.work[i]) - s->now.low.work[i];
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
    return pick(stiff, K(-1.0), JUMPS_UNSEEN ? TT_INFINITY : limit);
}

#include "kernels/march.h"

#endif
