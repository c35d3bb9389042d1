/* The part of march.h's contract that is the same for every stepper. A stepper defines
 * method_state, with its motion as `m`, and begin_steps, to fill the rest; and then includes this
 * file, its tangents and march.h. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_METHOD_H
#define TT_KERNELS_METHODS_LAGRANGIAN_METHOD_H

#include "kernels/methods/lagrangian/resolution.h"

/* `state` has the positions and then the velocities. */
INLINE void set_state(motion *m, int i, real step, const dd_lanes *given, const dd_lanes *state,
                      dd time)
{
    real inputs[INPUTS + DISCRETES];
    real constants[CONSTANTS];
    for (int j = 0; j < INPUTS + DISCRETES; j++)
        inputs[j] = dd_value(&given[j], i);
    model_prepare(inputs, constants);
    for (int j = 0; j < CONSTANTS; j++)
        m->constants[j][i] = constants[j];
    for (int j = 0; j < N; j++) {
        dd_set(&m->q[j], i, j < POSITIONED ? dd_get(&state[j], i) : dd_from(K(0.0)));
        m->recent[j][i] = dd_value(&state[POSITIONED + j], i);
        m->fastest[j][i] = speed_scale(m, i, j, m->recent[j][i]);
    }
    dd_set(&m->time, i, time);
    dd_set(&m->work, i, dd_from(K(0.0)));
    m->step[i] = step;
}

/* About where the member is, at its latest velocities `v`. */
INLINE void linearize_now(const motion *m, int i, real *v, point *here, linearization *l)
{
    for (int j = 0; j < N; j++)
        v[j] = m->recent[j][i];
    place_shared(m, i, v, K(0.0), K(0.0), here);
    linearize_out_of_line(m, i, here, v, K(0.0), l);
}

/* Goes on from the state that has been set. Returns the status, and gives whether that state meets
 * the model's requirements. */
OUT_OF_LINE real set_off(method_state *s, int i, mask *allowed)
{
    motion *m = &s->m;
    const real step = absolute(m->step[i]);
    real v[N];
    point here;
    linearization l;
    linearize_now(m, i, v, &here, &l);
    for (int j = 0; j < N; j++)
        dd_set(&m->p[j], i, dd_from(CARRIES_VELOCITIES ? v[j] : l.momenta[j]));
#if POINT_MASSES
    for (int j = 0; j < N; j++)
        m->inverse_mass[j][i] = K(1.0) / l.d_momenta[j];
#endif
    begin_steps(s, i, &l);

    real beginning[2 + N];
    model_begin((const lanes *)m->constants, i, here.at, v, beginning);
    const mask finite = all_finite(l.momenta, N) & all_finite(l.forces, N);
    *allowed = finite & (beginning[0] == K(1.0));
    pivots mass;
    find_pivots(l.d_momenta, &mass);
    m->energy_noise[i] = greater(m->energy_noise[i], K(64.0) * ROUNDING * beginning[1 + N]);
    for (int j = 0; j < N; j++)
        m->noise[j][i] = pick(
            mass.definite, ROUNDING * step * beginning[1 + j] * absolute(mass.inverse[j]), K(0.0));
    solve(l.d_momenta, l.momenta, N);
    const mask singular = mass.singular | is_false(all_finite(l.momenta, N));
    return pick(finite, pick(singular, STATUS(UNRESOLVED), STATUS(OK)), STATUS(DIVERGED));
}

INLINE real method_start(method_state *s, int i, real step, const dd_lanes *given, dd time)
{
    mask allowed;
    for (int j = 0; j < N; j++)
        s->m.fastest[j][i] = K(0.0);
    s->m.energy_noise[i] = K(0.0);
    set_state(&s->m, i, step, given, given + PARAMETERS, time);
    const real status = set_off(s, i, &allowed);
    return pick(allowed, status, STATUS(INVALID));
}

/* The scales of speed and of energy carry over. */
INLINE real method_restart(method_state *s, int i, real step, const dd_lanes *given,
                           const dd_lanes *state, dd time)
{
    mask allowed;
    set_state(&s->m, i, step, given, state, time);
    return set_off(s, i, &allowed);
}

INLINE void method_renormalize(method_state *s)
{
    EACH (i) {
        FOR (j, N) {
            dd_renormalize(&s->m.q[j], i);
            dd_renormalize(&s->m.p[j], i);
        }
        dd_renormalize(&s->m.time, i);
        dd_renormalize(&s->m.work, i);
    }
}

INLINE void method_observe(const method_state *s, tt_u64 wanted, dd_lanes *values)
{
    EACH (i) {
        FOR (j, POSITIONED)
            dd_set(&values[j], i, dd_get(&s->m.q[j], i));
        if (wanted >> (POSITIONED < 63 ? POSITIONED : 63) == 0)
            continue;
        real derived[DERIVED];
        observe_motion(&s->m, i, derived);
        for (int j = 0; j < DERIVED; j++)
            dd_set(&values[POSITIONED + j], i, dd_from(derived[j]));
    }
}

INLINE real method_energy(const method_state *s, int i)
{
    real derived[DERIVED];
    observe_motion(&s->m, i, derived);
    return (derived[N + HELD] - s->m.work.high[i]) - s->m.work.low[i];
}

/* An error in energy of half the greatest kinetic energy is no longer a small one: a step has
 * struck something far too stiff. */
OUT_OF_LINE real method_energy_limit(const method_state *s, int i)
{
    const motion *m = &s->m;
    real v[N];
    point here;
    linearization l;
    linearize_now(m, i, v, &here, &l);
    real limit = m->energy_noise[i];
    for (int j = 0; j < POSITIONED; j++)
        for (int k = DIAGONAL ? j : 0; k < (DIAGONAL ? j + 1 : POSITIONED); k++)
            limit += K(0.25) * absolute(l.d_momenta[DIAGONAL ? k : j * N + k]) * m->fastest[j][i] *
                     m->fastest[k][i];
    return POSITIONED > 0 ? limit : TT_INFINITY;
}

#endif
