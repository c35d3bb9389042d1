/* The heavy symmetric top by splitting, on a quaternion, which has no poles.
 *
 * A symmetric top moves as a spherical one of inertia I1 does, plus a uniform spin about its own
 * axis. So stages.h steps the spherical top, and the spin is only added to psi. phi and psi are
 * cyclic, so the quaternion starts with both at 0. In the notation of reduce.h, its two halves are
 *
 *   A = qw + i qz = cos(x/2) exp(i (phi + psi)/2),   h (arg A)' = 2 (b + a)/far^2
 *   B = qx + i qy = sin(x/2) exp(i (phi - psi)/2),   h (arg B)' = 2 (b - a)/near^2
 *
 * Each goes round in one sense for ever. Each also obeys z'' = -k z with a real k, and in a
 * resolved step k h^2 < pi^2, so it goes less than half way round. That is how whole turns are
 * counted. */
#ifndef TT_KERNELS_METHODS_TOP_SPLIT_H
#define TT_KERNELS_METHODS_TOP_SPLIT_H

#include "kernels/methods/top/reduce.h"
#include "kernels/methods/top/stages.h"

enum {
    INPUTS = TOP_INPUTS,
    DISCRETES = 0,
    QUANTITIES = TOP_QUANTITIES
};

typedef struct {
    spinning now;
    lanes wz;
    dd_lanes turns_of_a, turns_of_b;
    dd_lanes phi, psi; /* what the quaternion leaves out: the start values, and the spin */
    reduced_top top;
#ifdef DIRECTIONS
    lanes rescaled; /* the factor by which q has been renormalized since the last step, or else 0 */
#endif
} method_state;

typedef spinning method_trial;

INLINE point half_a(const spinning *m, int i)
{
    return (point){m->qw[i], m->qz[i]};
}

INLINE point half_b(const spinning *m, int i)
{
    return (point){m->qx[i], m->qy[i]};
}

INLINE real squared(point p)
{
    return mul_add(p.x, p.x, p.y * p.y);
}

INLINE void copy_spinning(spinning *to, const spinning *from, int i)
{
    to->qw[i] = from->qw[i];
    to->qx[i] = from->qx[i];
    to->qy[i] = from->qy[i];
    to->qz[i] = from->qz[i];
    to->wx[i] = from->wx[i];
    to->wy[i] = from->wy[i];
}

/* ---- The step ---- */

/* More than |w|^2 or k h^2 can reach within the step, since gravity adds at most 4 |beta| to |w|^2,
 * and as much again to k h^2. The rest of the margin keeps a pendulum's swing resolved. */
INLINE real stiffness(const method_state *s, int i)
{
    return mul_add(K(12.0), absolute(s->top.beta[i]),
                   squared_momentum(&s->now, s->wz[i] * s->wz[i], i));
}

INLINE bool method_solve(const method_state *s, const masks live, method_trial *t, lanes status)
{
    masks failed;
    EACH (i) {
        failed[i] = live[i] & is_false(stiffness(s, i) <= MOST_HALF_TURN * MOST_HALF_TURN);
        copy_spinning(t, &s->now, i);
    }
    if (any_member(failed)) {
        EACH (i) {
            const real why = pick(is_finite(stiffness(s, i)), STATUS(UNRESOLVED), STATUS(DIVERGED));
            status[i] = pick(failed[i], why, status[i]);
        }
        return true;
    }
    take_stages(t, s->wz, s->top.beta);
    return false;
}

INLINE void method_commit(method_state *s, const method_trial *t)
{
    EACH (i) {
        s->turns_of_a.low[i] += turns_gained(half_a(&s->now, i), half_a(t, i), s->top.b_plus_a[i]);
        s->turns_of_b.low[i] += turns_gained(half_b(&s->now, i), half_b(t, i), s->top.b_minus_a[i]);
        s->psi.low[i] = mul_add(K(2.0), s->top.spin[i] - s->top.a[i], s->psi.low[i]);
        copy_spinning(&s->now, t, i);
#ifdef DIRECTIONS
        s->rescaled[i] = K(0.0);
#endif
    }
}

/* The quaternion is so near unit length that one Newton iteration restores it. */
INLINE void method_renormalize(method_state *s)
{
    spinning *m = &s->now;
    EACH (i) {
        const real excess = K(0.5) * ((squared(half_a(m, i)) + squared(half_b(m, i))) - K(1.0));
        m->qw[i] = mul_add(-excess, m->qw[i], m->qw[i]);
        m->qx[i] = mul_add(-excess, m->qx[i], m->qx[i]);
        m->qy[i] = mul_add(-excess, m->qy[i], m->qy[i]);
        m->qz[i] = mul_add(-excess, m->qz[i], m->qz[i]);
#ifdef DIRECTIONS
        s->rescaled[i] = K(1.0) - excess;
#endif
        dd_renormalize(&s->turns_of_a, i);
        dd_renormalize(&s->turns_of_b, i);
        dd_renormalize(&s->psi, i);
    }
}

INLINE void method_shorten(method_state *s, int i, real fraction)
{
    s->now.wx[i] *= fraction;
    s->now.wy[i] *= fraction;
    s->wz[i] *= fraction;
    shorten_top(&s->top, i, fraction);
}

/* ---- From the user's values, and back ---- */

INLINE real method_start(method_state *s, int i, real step, const dd_lanes *given, dd time)
{
    (void)time;
    const reduced_start start = reduce_top(&s->top, i, step, given);
    const real a = s->top.a[i];
    s->now.qw[i] = K(0.5) * start.far;
    s->now.qx[i] = K(0.5) * start.near + K(0.0); /* -0 would be half a turn */
    s->now.qy[i] = K(0.0);
    s->now.qz[i] = K(0.0);
    s->now.wx[i] = start.v;
    s->now.wy[i] = start.sine * mul_add(start.u, start.cosine, -a);
    s->wz[i] = mul_add(start.u * start.sine, start.sine, a * start.cosine);
#ifdef DIRECTIONS
    s->rescaled[i] = K(0.0);
#endif
    dd_set(&s->turns_of_a, i, dd_from(K(0.0)));
    dd_set(&s->turns_of_b, i, dd_from(K(0.0)));
    dd_set(&s->phi, i, start.phi);
    dd_set(&s->psi, i, start.psi);
    return start_status(&start, start.on_pole | (absolute(start.v) >= LEAST_TILT));
}

INLINE real method_restart(method_state *s, int i, real step, const dd_lanes *given,
                           const dd_lanes *state, dd time)
{
    dd_lanes inputs[INPUTS];
    restart_inputs(i, given, state, inputs);
    return method_start(s, i, step, inputs, time);
}

typedef struct {
    real x, y, z;
} direction;

/* The quaternion is so near unit length that a short series serves for a division by its norm. */
INLINE direction axis_of(const spinning *m, int i)
{
    const real upper = squared(half_a(m, i));
    const real lower = squared(half_b(m, i));
    const real shortfall = K(1.0) - (upper + lower);
    const real scale = K(1.0) + mul_add(shortfall, shortfall, shortfall);
    const point node = node_of(m, i);
    return (direction){K(2.0) * scale * node.y, K(-2.0) * scale * node.x, scale * (upper - lower)};
}

INLINE real kinetic_energy_across(const method_state *s, int i, direction axis)
{
    const real wx = s->now.wx[i], wy = s->now.wy[i], wz = s->wz[i];
    const real x = s->top.rate[i] * mul_add(wy, axis.z, -(wz * axis.y));
    const real y = s->top.rate[i] * mul_add(wz, axis.x, -(wx * axis.z));
    const real z = s->top.rate[i] * mul_add(wx, axis.y, -(wy * axis.x));
    const real half_inertia = K(0.5) * s->top.inertia[i];
    return mul_add(half_inertia * x, x, mul_add(half_inertia * y, y, half_inertia * z * z));
}

/* Without the energy of the spin, which is constant and would hide the rest's last digits. */
INLINE real method_energy(const method_state *s, int i)
{
    const direction axis = axis_of(&s->now, i);
    return mul_add(s->top.weight[i], axis.z, kinetic_energy_across(s, i, axis));
}

/* A step that resonates with the nutation can pump energy in, though it is within the limit. */
INLINE real method_energy_limit(const method_state *s, int i)
{
    const real kinetic = kinetic_energy_across(s, i, axis_of(&s->now, i));
    return mul_add(K(0.5), absolute(s->top.weight[i]) + kinetic,
                   K(0x1p-12) * s->top.fixed_energy[i]);
}

/* At rest on the pole, B has no angle: phi holds, and psi takes the spin. */
INLINE mask is_asleep(const spinning *m, int i)
{
    return (m->qx[i] == K(0.0)) & (m->qy[i] == K(0.0)) & (m->wx[i] == K(0.0)) &
           (m->wy[i] == K(0.0));
}

INLINE void observe_tilt(const method_state *s, int i, dd_lanes *values)
{
    const real half_tilt = tt_atan2(square_root(squared(half_b(&s->now, i))),
                                    square_root(squared(half_a(&s->now, i))));
    dd_set(&values[TOP_THETA], i, users_theta(&s->top, i, dd_from(K(2.0) * half_tilt)));
}

INLINE void observe_turning(const method_state *s, int i, dd_lanes *values)
{
    const mask asleep = is_asleep(&s->now, i);
    const dd of_a = angle_with_turns(half_a(&s->now, i), dd_get(&s->turns_of_a, i));
    dd of_b = angle_with_turns(half_b(&s->now, i), dd_get(&s->turns_of_b, i));
    of_b = (dd){pick(asleep, -of_a.high, of_b.high), pick(asleep, -of_a.low, of_b.low)};
    const dd psi = dd_add(dd_get(&s->psi, i), dd_add(of_a, (dd){-of_b.high, -of_b.low}));
    dd_set(&values[TOP_PHI], i, dd_add(dd_get(&s->phi, i), dd_add(of_a, of_b)));
    dd_set(&values[TOP_PSI], i, dd_scale(psi, s->top.parity[i]));
}

/* Only a top whose numerator is 0 can reach the pole where the denominator is. */
INLINE real pole_term(real numerator, real denominator)
{
    return pick(denominator == K(0.0), K(0.0), numerator / denominator);
}

INLINE void observe_rates(const method_state *s, int i, dd_lanes *values)
{
    const spinning *m = &s->now;
    const real upper = squared(half_a(m, i));
    const real lower = squared(half_b(m, i));
    const real u = K(0.25) * (upper + lower) *
                   (pole_term(s->top.b_minus_a[i], lower) + pole_term(s->top.b_plus_a[i], upper));

    /* On a pole there is no line of nodes, and the only way is away from it. */
    const point node = node_of(m, i);
    const real length = square_root(upper * lower);
    const real away = tt_times_sign(square_root(squared((point){m->wx[i], m->wy[i]})),
                                    (upper - lower) * s->top.rate[i]);
    const real along = mul_add(m->wx[i], node.x, m->wy[i] * node.y) / length;
    set_users_rates(&s->top, i, pick(length == K(0.0), away, along),
                    pick(is_asleep(m, i), K(0.0), u), axis_of(m, i).z, values);
}

/* p_psi is measured, since only the steps' symmetry holds it, and rounding moves it a little. */
INLINE void observe_invariants(const method_state *s, int i, dd_lanes *values)
{
    const direction axis = axis_of(&s->now, i);
    const real a = mul_add(s->now.wx[i], axis.x, mul_add(s->now.wy[i], axis.y, s->wz[i] * axis.z));
    const real p_psi = s->top.parity[i] * s->top.inertia[i] * (s->top.rate[i] * a);
    dd_set(&values[TOP_ENERGY], i, (dd){s->top.fixed_energy[i], method_energy(s, i)});
    dd_set(&values[TOP_P_PHI], i, dd_from(s->top.p_phi[i]));
    dd_set(&values[TOP_P_PSI], i, dd_from(p_psi));
}

INLINE void method_observe(const method_state *s, tt_u64 wanted, dd_lanes *values)
{
    if (wanted & (1 << TOP_THETA))
        EACH (i)
            observe_tilt(s, i, values);
    if (wanted & (1 << TOP_PHI | 1 << TOP_PSI))
        EACH (i)
            observe_turning(s, i, values);
    if (wanted & (1 << TOP_PHI_DOT | 1 << TOP_THETA_DOT | 1 << TOP_PSI_DOT))
        EACH (i)
            observe_rates(s, i, values);
    if (wanted >> TOP_ENERGY)
        EACH (i)
            observe_invariants(s, i, values);
}

#include "kernels/methods/top/tangents/split.h"

#include "kernels/march.h"

#endif
