/* The heavy symmetric top, by the midpoint discrete Lagrangian.
 *
 *   L = I1/2 (theta'^2 + phi'^2 sin^2 theta) + I3/2 (psi' + phi' cos theta)^2 - m g l cos theta
 *   Ld(q0, q1) = h L((q0 + q1)/2, (q1 - q0)/h),   p0 = -D1 Ld,   p1 = D2 Ld
 *
 * phi and psi are cyclic, so their momenta never change and only theta's equation is left to solve.
 * In the notation of reduce.h, with s and c the sine and cosine of the tilt x:
 *
 *   v = h/2 x'
 *   u(x) = (b - a c)/s^2               h/2 phi'
 *   f(x) = s (u (u c - a) + beta)      h^2/4 x''
 *
 * The step's midpoint is x + v + g, where Newton's method finds the kick g = f(x + v + g). Then
 *
 *   x += 2 (v + g),   v += 2 g,   phi += 2 u,   psi += h p_psi/I3 - 2 u c. */
#ifndef TT_KERNELS_METHODS_TOP_MIDPOINT_H
#define TT_KERNELS_METHODS_TOP_MIDPOINT_H

#include "kernels/methods/top/reduce.h"

enum {
    INPUTS = TOP_INPUTS,
    DISCRETES = 0,
    QUANTITIES = TOP_QUANTITIES,
    ORDER = 2,
    /* Kicks kept for extrapolating the next: enough that one Newton iteration usually does. */
    HISTORY = BY_PRECISION(4, 2),
    MOST_ITERATIONS = 12
};

/* An update this small, relative to the distance from a pole, leaves an error of about its square,
 * times a step's turn: below rounding. */
#define NEWTON_TOLERANCE BY_PRECISION(K(0x1p-23), K(0x1p-11))

/* Past these limits Newton's method still converges, but to motion that the top does not have. In
 * one step phi may turn 0.3 rad, the axis may go 0.3 of the way to a pole, and the phase of the
 * nutation, whose frequency is sqrt(-f'), may advance 1 rad. */
#define MOST_HALF_TURN K(0.15)
#define MOST_STIFFNESS K(0.25)

typedef struct {
    dd_lanes x, v, phi, psi;
    lanes kicks[HISTORY]; /* newest first */
    reduced_top top;
} method_state;

typedef struct {
    lanes guess; /* of the kick */
    lanes near, far, clearance;
    lanes sine, cosine, cosecant, u;
    lanes du, df, update;
    masks failed;
} method_trial;

/* The functions of the tilt that every formula needs. */
typedef struct {
    real sine, cosine, cosecant, u;
} tilt;

INLINE tilt tilt_from_chords(const method_state *s, int i, real near, real far)
{
    const real sine = K(0.5) * near * far;
    const real inverse = K(0.5) / sine;
    const real near2 = near * near;
    const real u = mul_add(s->top.b_minus_a[i], far * far, s->top.b_plus_a[i] * near2);
    return (tilt){sine, mul_add(K(-0.5), near2, K(1.0)), inverse + inverse,
                  u * (inverse * inverse)};
}

INLINE tilt tilt_now(const method_state *s, int i)
{
    const real x = dd_value(&s->x, i);
    return tilt_from_chords(s, i, tt_chord(x), tt_chord(PI_HIGH - x));
}

/* ---- The step ---- */

INLINE real extrapolate_kick(const method_state *s, int i)
{
#if TT_SINGLE
    return mul_add(K(2.0), s->kicks[0][i], -s->kicks[1][i]);
#else
    return mul_add(K(4.0), s->kicks[0][i] + s->kicks[2][i],
                   mul_add(K(-6.0), s->kicks[1][i], -s->kicks[3][i]));
#endif
}

INLINE void place_midpoint(const method_state *s, method_trial *t, int i, real guess)
{
    const real x = s->x.high[i] + (s->x.low[i] + (dd_value(&s->v, i) + guess));
    t->guess[i] = guess;
    t->near[i] = tt_chord(x);
    t->far[i] = tt_chord(PI_HIGH - x);
    t->clearance[i] = lesser(x, PI_HIGH - x);
}

INLINE void measure_midpoint(const method_state *s, method_trial *t, int i)
{
    const tilt at = tilt_from_chords(s, i, t->near[i], t->far[i]);
    t->sine[i] = at.sine;
    t->cosine[i] = at.cosine;
    t->cosecant[i] = at.cosecant;
    t->u[i] = at.u;
}

INLINE void newton_update(const method_state *s, method_trial *t, int i)
{
    const real u = t->u[i];
    const real lag = mul_add(-u, t->cosine[i], s->top.a[i]); /* a - u c */
    const real lean = mul_add(-u, lag, s->top.beta[i]);      /* f / s */
    const real du_sin = mul_add(-u, t->cosine[i], lag);      /* u' s */
    const real u_sin = u * t->sine[i];
    t->du[i] = du_sin * t->cosecant[i];
    t->df[i] = mul_add(t->cosine[i], lean, -mul_add(du_sin, du_sin, u_sin * u_sin));
    t->update[i] = mul_add(t->sine[i], lean, -t->guess[i]) / (K(1.0) - t->df[i]);
}

INLINE mask has_converged(const method_trial *t, int i)
{
    return absolute(t->update[i]) <= NEWTON_TOLERANCE * t->clearance[i];
}

INLINE mask is_resolved(const method_state *s, const method_trial *t, int i)
{
    const real half_move = dd_value(&s->v, i) + t->guess[i];
    return (absolute(half_move) <= MOST_HALF_TURN * t->clearance[i]) &
           (absolute(t->u[i]) <= MOST_HALF_TURN) & (absolute(t->df[i]) <= MOST_STIFFNESS);
}

/* A member that has converged keeps its guess, so further iterations give it the same bits again.
 */
INLINE bool improve_guesses(const method_state *s, method_trial *t, const masks live)
{
    masks pending;
    EACH (i) {
        pending[i] = live[i] & is_false(has_converged(t, i));
        place_midpoint(s, t, i, pick(pending[i], t->guess[i] + t->update[i], t->guess[i]));
    }
    return any_member(pending);
}

INLINE void flag_failures(const method_state *s, const method_trial *t, lanes status)
{
    EACH (i) {
        /* An iteration that wanders off is the step's fault, unless its very data overflowed. */
        const mask overflowed =
            is_false(is_finite(mul_add(s->top.a[i], s->top.a[i], s->top.beta[i])));
        const real why =
            pick(is_resolved(s, t, i) | overflowed, STATUS(DIVERGED), STATUS(UNRESOLVED));
        status[i] = pick(t->failed[i], why, status[i]);
    }
}

/* The loops are short so that the processor can overlap many members' long chains of operations. */
INLINE bool method_solve(const method_state *s, const masks live, method_trial *t, lanes status)
{
    EACH (i)
        place_midpoint(s, t, i, extrapolate_kick(s, i));
    int iterations = 0;
    do {
        EACH (i)
            measure_midpoint(s, t, i);
        EACH (i)
            newton_update(s, t, i);
        EACH (i)
            t->failed[i] = live[i] & is_false(has_converged(t, i) & is_resolved(s, t, i));
        if (!any_member(t->failed))
            return false;
    } while (++iterations < MOST_ITERATIONS && improve_guesses(s, t, live));
    flag_failures(s, t, status);
    return true;
}

/* u and c follow the last update to first order, which spares an evaluation. */
INLINE void method_commit(method_state *s, const method_trial *t)
{
    EACH (i) {
        const real kick = t->guess[i] + t->update[i];
        const real u = mul_add(t->du[i], t->update[i], t->u[i]);
        const real cosine = mul_add(-t->sine[i], t->update[i], t->cosine[i]);
        s->x.low[i] = mul_add(K(2.0), dd_value(&s->v, i) + kick, s->x.low[i]);
        s->v.low[i] = mul_add(K(2.0), kick, s->v.low[i]);
        s->phi.low[i] = mul_add(K(2.0), u, s->phi.low[i]);
        s->psi.low[i] = mul_add(K(2.0), mul_add(-u, cosine, s->top.spin[i]), s->psi.low[i]);
        UNROLL
        for (int age = HISTORY - 1; age > 0; age--)
            s->kicks[age][i] = s->kicks[age - 1][i];
        s->kicks[0][i] = kick;
    }
}

INLINE void method_renormalize(method_state *s)
{
    EACH (i) {
        dd_renormalize(&s->x, i);
        dd_renormalize(&s->v, i);
        dd_renormalize(&s->phi, i);
        dd_renormalize(&s->psi, i);
    }
}

INLINE void method_shorten(method_state *s, int i, real fraction)
{
    dd_set(&s->v, i, dd_scale(dd_get(&s->v, i), fraction));
    shorten_top(&s->top, i, fraction);
    UNROLL
    for (int age = 0; age < HISTORY; age++)
        s->kicks[age][i] *= fraction * fraction;
}

/* ---- From the user's values, and back ---- */

/* A top at rest on a pole stays there, but the formulas would divide 0 by 0. It runs instead as a
 * weightless rod at rest on the equator that reports the pole as its tilt. */
INLINE void hold_on_pole(method_state *s, int i, mask held)
{
    s->x.high[i] = pick(held, K(0.5) * PI_HIGH, s->x.high[i]);
    s->top.fixed_energy[i] += pick(held, s->top.weight[i], K(0.0));
    const real keep = pick(held, K(0.0), K(1.0));
    s->top.side[i] *= keep;
    s->top.a[i] *= keep;
    s->top.b_plus_a[i] *= keep;
    s->top.beta[i] *= keep;
    s->top.weight[i] *= keep;
}

INLINE real method_start(method_state *s, int i, real step, const dd_lanes *given, dd time)
{
    (void)time;
    const reduced_start start = reduce_top(&s->top, i, step, given);
    dd_set(&s->x, i, start.x);
    dd_set(&s->v, i, dd_from(start.v));
    dd_set(&s->phi, i, start.phi);
    dd_set(&s->psi, i, start.psi);
    UNROLL
    for (int age = 0; age < HISTORY; age++)
        s->kicks[age][i] = K(0.0);

    const mask held = start.on_pole & (dd_value(&given[TOP_THETA_DOT_0], i) == K(0.0));
    hold_on_pole(s, i, held);
    return start_status(&start, held);
}

INLINE real method_restart(method_state *s, int i, real step, const dd_lanes *given,
                           const dd_lanes *state, dd time)
{
    dd_lanes inputs[INPUTS];
    restart_inputs(i, given, state, inputs);
    return method_start(s, i, step, inputs, time);
}

/* Without the energy of the spin, which is constant and would hide the rest's last digits. */
INLINE real changing_energy(const method_state *s, int i, tilt at)
{
    const real nod = s->top.rate[i] * dd_value(&s->v, i);
    const real swing = s->top.rate[i] * at.u * at.sine;
    const real half_inertia = K(0.5) * s->top.inertia[i];
    return mul_add(half_inertia * nod, nod,
                   mul_add(half_inertia * swing, swing, s->top.weight[i] * at.cosine));
}

INLINE real method_energy(const method_state *s, int i)
{
    return changing_energy(s, i, tilt_now(s, i));
}

/* The limits on each step leave no way for the energy to go wild. */
INLINE real method_energy_limit(const method_state *s, int i)
{
    (void)s, (void)i;
    return TT_INFINITY;
}

INLINE void observe_tilt(const method_state *s, int i, dd_lanes *values)
{
    dd_set(&values[TOP_THETA], i, users_theta(&s->top, i, dd_get(&s->x, i)));
    dd_set(&values[TOP_THETA_DOT], i, dd_from(users_theta_dot(&s->top, i, dd_value(&s->v, i))));
}

INLINE void observe_turning(const method_state *s, int i, dd_lanes *values)
{
    dd_set(&values[TOP_PHI], i, dd_get(&s->phi, i));
    dd_set(&values[TOP_PSI], i, dd_scale(dd_get(&s->psi, i), s->top.parity[i]));
}

INLINE void observe_rates(const method_state *s, int i, dd_lanes *values)
{
    const tilt at = tilt_now(s, i);
    set_users_rates(&s->top, i, dd_value(&s->v, i), at.u, at.cosine, values);
    dd_set(&values[TOP_ENERGY], i, (dd){s->top.fixed_energy[i], changing_energy(s, i, at)});
    dd_set(&values[TOP_P_PHI], i, dd_from(s->top.p_phi[i]));
    dd_set(&values[TOP_P_PSI], i, dd_from(s->top.p_psi[i]));
}

INLINE void method_observe(const method_state *s, tt_u64 wanted, dd_lanes *values)
{
    EACH (i)
        observe_tilt(s, i, values);
    if (wanted & (1 << TOP_PHI | 1 << TOP_PSI))
        EACH (i)
            observe_turning(s, i, values);
    if ((wanted & ~(tt_u64)(1 << TOP_THETA_DOT)) >> TOP_PHI_DOT)
        EACH (i)
            observe_rates(s, i, values);
}

#include "kernels/methods/top/tangents/midpoint.h"

#include "kernels/march.h"

#endif
