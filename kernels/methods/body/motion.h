/* What every stepper carries for a rigid body, and how it consults the model.
 *
 * Steppers work in principal axes, and take the trace of the inertia as its unit, so that the
 * angular momentum is a rate whatever the body's size. A stepper first defines COUNTS_WORK. */
#ifndef TT_KERNELS_METHODS_BODY_MOTION_H
#define TT_KERNELS_METHODS_BODY_MOTION_H

#include "kernels/methods/body/layout.h"
#include "kernels/methods/body/rotation.h"

#ifndef ADAPTIVE
#define ADAPTIVE 0
#endif

#define ROUNDING BY_PRECISION(K(0x1p-52), K(0x1p-23))

enum {
    RATES = 6 + STATES,
    ROOM_FOR_STATES = STATES > 0 ? STATES : 1 /* C has no empty array */
};

/* Of the numbers that grow without bound. */
typedef struct {
    lanes position[3], velocity[3], time;
    lanes work; /* what the energy should have gained */
} accumulated;

/* All that a step changes. */
typedef struct {
    lanes attitude[4], momentum[3];
    accumulated low;
    lanes greatest_impulse; /* see note_impulse */
    lanes states[ROOM_FOR_STATES];
#ifdef DIRECTIONS
    lanes solved; /* 1 in a trial, for a member whose step has been found */
#endif
#if ADAPTIVE
    lanes error[VARIABLES]; /* of the step so far */
#endif
} motion;

typedef struct {
    motion now;
    accumulated high;
    lanes step;
    lanes greatest_energy; /* the greatest of twice_kinetic_energy so far */
    lanes moments[3], inverse_moments[3];
    lanes per_inertia, per_mass;
    lanes axes_turn[4], axes[9]; /* from principal axes to the user's */
    lanes lever[3];              /* twice BEGIN_LEVER, in principal axes and the unit of inertia */
    lanes constants[CONSTANTS];
#ifdef DIRECTIONS
    lanes given_length; /* of the quaternion from which it last started */
#endif
} method_state;

typedef struct {
    masks live;   /* whose result matters */
    masks coarse; /* for whom the step has proved too long */
} attempt;

typedef struct {
    real at[AT_PLACED + PLACED];
} point;

/* Angular momentum, velocity and the states, or a change in them. A spare element here would make
 * GCC copy the struct through memory, in a third more time for a step. */
typedef struct {
    vector angular, linear;
    __extension__ real states[STATES];
} momenta;

/* The torque is in principal axes. */
typedef struct {
    vector torque, force;
    __extension__ real rates[STATES];
} loads;

INLINE matrix axes_of(const method_state *s, int i)
{
    return (matrix){
        {vector_get(s->axes, i), vector_get(s->axes + 3, i), vector_get(s->axes + 6, i)}};
}

INLINE vector linear_sum(const lanes *high, const lanes *low, int i)
{
    const vector none = {{K(0.0), K(0.0), K(0.0)}};
    return IS_FREE ? plus(vector_get(high, i), vector_get(low, i)) : none;
}

INLINE momenta momenta_of(const method_state *s, const motion *m, int i)
{
    momenta p = {vector_get(m->momentum, i),
                 .linear = linear_sum(s->high.velocity, m->low.velocity, i)};
    FOR (j, STATES)
        p.states[j] = m->states[j][i];
    return p;
}

INLINE vector omega_of(const method_state *s, int i, vector momentum)
{
    return entrywise(vector_get(s->inverse_moments, i), momentum);
}

/* Twice the kinetic energy, in the steppers' unit of inertia. */
INLINE real twice_kinetic_energy(const method_state *s, int i, momenta p)
{
    const real turning = inner(p.angular, omega_of(s, i, p.angular));
    return IS_FREE ? mul_add(s->per_inertia[i] / s->per_mass[i], inner(p.linear, p.linear), turning)
                   : turning;
}

INLINE real time_of(const method_state *s, const motion *m, int i)
{
    return s->high.time[i] + m->low.time[i];
}

/* Once this is inlined, whatever the model does not read is never computed. */
INLINE void place(const method_state *s, const motion *m, int i, point *to)
{
    const quaternion attitude = quaternion_get(m->attitude, i);
    const quaternion turn = quaternion_get(s->axes_turn, i);
    const quaternion user =
        normalized(composed(attitude, (quaternion){turn.w, scaled(K(-1.0), turn.v)}));
    const matrix rotation = matrix_of(attitude);
    const vector position = linear_sum(s->high.position, m->low.position, i);
    to->at[AT_QUATERNION] = user.w;
    FOR (j, 3) {
        const vector row = applied(axes_of(s, i), rotation.row[j]);
        FOR (k, 3)
            to->at[AT_ROTATION + 3 * j + k] = row.e[k];
        to->at[AT_POSITION + j] = position.e[j];
        to->at[AT_QUATERNION + 1 + j] = user.v.e[j];
    }
    to->at[AT_TIME] = time_of(s, m, i);
    model_place(s->constants, i, to->at, 0, to->at + AT_PLACED);
}

/* Omega in the user's axes, the velocity and the states. */
INLINE void find_rates(const method_state *s, int i, momenta p, real *v)
{
    const vector omega = applied(axes_of(s, i), omega_of(s, i, p.angular));
    FOR (k, 3) {
        v[k] = omega.e[k];
        v[3 + k] = p.linear.e[k];
    }
    FOR (j, STATES)
        v[6 + j] = p.states[j];
}

INLINE loads loads_at(const method_state *s, int i, const point *where, const real *v)
{
    real found[RATES];
    model_loads(s->constants, i, where->at, v, found);
    loads by = {applied_back(axes_of(s, i), vector_of(found)), .force = vector_of(found + 3)};
    FOR (j, STATES)
        by.rates[j] = found[6 + j];
    return by;
}

INLINE real power_at(const method_state *s, int i, const point *where, momenta p)
{
    real v[RATES];
    real power = K(0.0);
    find_rates(s, i, p, v);
    if (COUNTS_WORK)
        model_power(s->constants, i, where->at, v, &power);
    return power;
}

/* What the loads make of the momenta in time h. */
INLINE momenta pushed(const method_state *s, int i, momenta p, real h, loads by)
{
    p.angular = plus_scaled(p.angular, h * s->per_inertia[i], by.torque);
    if (IS_FREE)
        p.linear = plus_scaled(p.linear, h * s->per_mass[i], by.force);
    FOR (j, STATES)
        p.states[j] = mul_add(h, by.rates[j], p.states[j]);
    return p;
}

INLINE void kick(const method_state *s, motion *m, int i, real h, loads by, real power)
{
    momenta before = momenta_of(s, m, i);
    before.linear = vector_get(m->low.velocity, i);
    const momenta after = pushed(s, i, before, h, by);
    vector_set(m->momentum, i, after.angular);
    if (IS_FREE)
        vector_set(m->low.velocity, i, after.linear);
    FOR (j, STATES)
        m->states[j][i] = after.states[j];
    if (COUNTS_WORK)
        m->low.work[i] = mul_add(h, power, m->low.work[i]);
}

/* A load that is too stiff for a composition can leave errors in the work that happen to cancel. So
 * we keep the greatest kinetic energy that the loads, held for a whole step, would give from
 * rest. The last two kicks are enough: a swing cannot be passing through 0 at both. */
INLINE void note_impulse(const method_state *s, motion *m, int i, int kicks, real length, loads by)
{
    if (!COUNTS_WORK || ORDER == 2 || kicks < STAGES - 1)
        return;
    const momenta impulse = {scaled(length * s->per_inertia[i], by.torque),
                             .linear = scaled(length * s->per_mass[i], by.force)};
    m->greatest_impulse[i] = greater(twice_kinetic_energy(s, i, impulse), m->greatest_impulse[i]);
}

/* Free motion, all but the rotation. */
INLINE void translate(const method_state *s, motion *m, int i, real h)
{
    m->low.time[i] += h;
    if (IS_FREE)
        vector_set(m->low.position, i,
                   plus_scaled(vector_get(m->low.position, i), h, momenta_of(s, m, i).linear));
}

#endif
