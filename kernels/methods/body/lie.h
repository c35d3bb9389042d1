/* The Lie-group variational integrator of Lee, Leok and McClamroch (2007), composed with itself in
 * STAGES substeps, each of stage_weight(k) steps.
 *
 * A substep is half a kick, the free motion of Moser and Veselov, and half a kick. The loads of the
 * closing kick are those at the velocities that it gives. That makes the substep symmetric whatever
 * they depend on, which is all that a composition needs to reach its order. */
#ifndef TT_KERNELS_METHODS_BODY_LIE_H
#define TT_KERNELS_METHODS_BODY_LIE_H

#define COUNTS_WORK HAS_POWER

#include "kernels/methods/body/motion.h"

enum {
    /* Newton's method keeps each Jacobian for this many updates, which are usually all it needs. */
    UPDATES_BY_A_JACOBIAN = 3,
    MOST_UPDATES = 10 * UPDATES_BY_A_JACOBIAN,
    /* Enough while each sweep halves the error: that is, while a substep is shorter than the
     * damping's time scale. At twice that, a backward substep is singular. */
    MOST_SWEEPS = BY_PRECISION(50, 22)
};

/* An update, times the first by its Jacobian, is the relative error that it leaves. Squared: */
#define NEWTON_TOLERANCE BY_PRECISION(K(0x1p-112), K(0x1p-52))
/* The squared tangent of half of 0.8 rad. A ball's equation has no solution past a quarter turn. */
#define WIDEST_TURN K(0.17875)

INLINE void mark_too_coarse(attempt *step, int i, mask coarse)
{
    step->coarse[i] |= coarse;
    step->live[i] &= is_false(coarse);
}

/* ---- Free motion ----
 *
 * With the rotation as the quaternion (1, f), and g half the substep times the momentum, the
 * Moser-Veselov equation is  J f = g + g x f + (g . f) f. */

INLINE vector right_side(vector g, vector f)
{
    return plus_scaled(plus_crossed(g, g, f), inner(g, f), f);
}

/* The inverse of the Jacobian, and the square of the first update that it gave. */
typedef struct {
    matrix cofactors;
    real per_determinant, first_update;
} inverse_jacobian;

INLINE void invert_jacobian(vector moments, vector g, vector f, inverse_jacobian *inverse)
{
    const real along = inner(g, f);
    matrix slope;
    FOR (k, 3) {
        vector linear;
        linear.e[k] = moments.e[k] - along;
        linear.e[NEXT_AXIS(k)] = g.e[LAST_AXIS(k)];
        linear.e[LAST_AXIS(k)] = -g.e[NEXT_AXIS(k)];
        slope.row[k] = plus_scaled(linear, -f.e[k], g);
    }
    FOR (k, 3)
        inverse->cofactors.row[k] = crossed(slope.row[NEXT_AXIS(k)], slope.row[LAST_AXIS(k)]);
    inverse->per_determinant = K(1.0) / inner(slope.row[0], inverse->cofactors.row[0]);
}

/* One of Newton's updates of f, where it is still open. Returns whether f has converged. */
INLINE mask update_rotation(vector moments, vector g, inverse_jacobian *inverse, bool fresh,
                            mask open, vector *f)
{
    const vector residual = minus(right_side(g, *f), entrywise(moments, *f));
    const vector update =
        scaled(inverse->per_determinant, applied_back(inverse->cofactors, residual));
    *f = vector_pick(open, plus(*f, update), *f);
    if (fresh)
        inverse->first_update = inner(update, update);
    return inverse->first_update * inner(update, update) <= NEWTON_TOLERANCE;
}

INLINE void solve_rotation(const method_state *s, attempt *step, const vector *g, vector *f)
{
    masks open;
    EACH (i) {
        f[i] = omega_of(s, i, right_side(g[i], omega_of(s, i, g[i])));
        open[i] = step->live[i] & is_finite(g[i].e[0] + g[i].e[1] + g[i].e[2]);
    }
    inverse_jacobian inverse[TT_PACKS];
    for (int n = 0; n < MOST_UPDATES && any_member(open); n++) {
        const bool fresh = n % UPDATES_BY_A_JACOBIAN == 0;
        if (fresh)
            EACH (i)
                invert_jacobian(vector_get(s->moments, i), g[i], f[i], &inverse[i]);
        EACH (i)
            open[i] &= is_false(update_rotation(vector_get(s->moments, i), g[i], &inverse[i], fresh,
                                                open[i], &f[i]));
    }
    EACH (i) {
        const mask far = inner(f[i], f[i]) > WIDEST_TURN;
        mark_too_coarse(step, i, open[i] | (step->live[i] & far));
    }
}

/* The momentum is turned back by the very rotation that turns the body, so in space it is kept to
 * rounding however well the equation was solved. Gives each pack's f. */
INLINE void move_freely(const method_state *s, attempt *step, motion *m, const lanes half_step,
                        vector *f)
{
    vector g[TT_PACKS];
    EACH (i)
        g[i] = scaled(half_step[i], vector_get(m->momentum, i));
    solve_rotation(s, step, g, f);
    EACH (i) {
        const vector t = f[i];
        const vector momentum = vector_get(m->momentum, i);
        const vector sideways = crossed(momentum, t);
        vector_set(m->momentum, i,
                   plus_scaled(momentum, K(2.0) / (K(1.0) + inner(t, t)),
                               plus_crossed(sideways, sideways, t)));
        quaternion_set(m->attitude, i, turned(quaternion_get(m->attitude, i), t));
        translate(s, m, i, half_step[i] + half_step[i]);
    }
}

/* ---- The loads at the end of a substep ---- */

/* Keeps only what the loads will read, so that the compiler can drop the rest. */
INLINE void keep_place(const method_state *s, const motion *m, int i, point *kept)
{
    point here;
    place(s, m, i, &here);
    FOR (j, AT_PLACED + PLACED)
        if (j >= AT_TIME || (LOADS_READ >> j) & 1)
            kept->at[j] = here.at[j];
}

INLINE loads loads_for(const method_state *s, int i, const point *where, momenta p)
{
    real v[RATES];
    find_rates(s, i, p, v);
    return loads_at(s, i, where, v);
}

/* The square of a change, relative to the vectors before and after the kick. */
INLINE real relative_change(vector change, vector before, vector after)
{
    return inner(change, change) / (inner(before, before) + inner(after, after) + SMALLEST_NORMAL);
}

/* The search for the momenta that a closing kick gives. */
typedef struct {
    momenta guess;
    real last_change;
} search;

/* Returns whether the guess has stopped moving. Rounding in the loads may keep a slow part of the
 * motion from ever doing so, and then it is enough that the change is nothing to the whole. */
INLINE mask improve_guess(const method_state *s, int i, momenta before, momenta after, search *at)
{
    const momenta by = {minus(after.angular, at->guess.angular),
                        .linear = minus(after.linear, at->guess.linear)};
    real change = relative_change(by.angular, before.angular, after.angular);
    if (IS_FREE)
        change += relative_change(by.linear, before.linear, after.linear);
    real of_states = K(0.0);
    FOR (j, STATES) {
        const real share =
            (after.states[j] - at->guess.states[j]) /
            (absolute(before.states[j]) + absolute(after.states[j]) + SMALLEST_NORMAL);
        of_states = mul_add(share, share, of_states);
    }
    if (STATES > 0)
        change += of_states;
    mask converged = change <= ROUNDING * ROUNDING;
    const mask stalled = change >= at->last_change;
    if (any_lane(stalled)) {
        const real whole = greater(twice_kinetic_energy(s, i, after), s->greatest_energy[i]);
        const real noise = BY_PRECISION(K(256.0), K(16.0)) * ROUNDING;
        converged |= stalled & (twice_kinetic_energy(s, i, by) <= noise * noise * whole) &
                     (of_states <= ROUNDING);
    }
    *at = (search){after, change};
    return converged;
}

/* Sweeps to a fixed point, from the loads that `found` holds. Loads that are not finite at the
 * first sweep are no fault of the step's length. */
INLINE void iterate_loads(const method_state *s, attempt *step, const motion *m, const point *where,
                          const lanes half_step, loads *found)
{
    search searches[TT_PACKS];
    masks open;
    EACH (i) {
        searches[i].guess = pushed(s, i, momenta_of(s, m, i), half_step[i], found[i]);
        searches[i].last_change = TT_INFINITY;
        open[i] = step->live[i];
    }
    for (int n = 0; n < MOST_SWEEPS && any_member(open); n++)
        EACH (i) {
            const loads next = loads_for(s, i, &where[i], searches[i].guess);
            const momenta before = momenta_of(s, m, i);
            found[i].torque = vector_pick(open[i], next.torque, found[i].torque);
            if (IS_FREE)
                found[i].force = vector_pick(open[i], next.force, found[i].force);
            FOR (j, STATES)
                found[i].rates[j] = pick(open[i], next.rates[j], found[i].rates[j]);
            const momenta after = pushed(s, i, before, half_step[i], next);
            open[i] &= is_false(improve_guess(s, i, before, after, &searches[i]));
            if (n == 0)
                open[i] &= is_false(is_nan(searches[i].last_change));
        }
    EACH (i)
        mark_too_coarse(step, i, open[i]);
}

/* At the end of k substeps. */
INLINE void find_loads(const method_state *s, attempt *step, const motion *m, int k,
                       const lanes half_step, point *where, loads *found)
{
    const bool sweeps = FEELS_VELOCITY && k > 0;
    EACH (i) {
        keep_place(s, m, i, &where[i]);
        if (!sweeps)
            found[i] = loads_for(s, i, &where[i], momenta_of(s, m, i));
    }
    if (sweeps)
        iterate_loads(s, step, m, where, half_step, found);
}

/* Each pass closes one substep and opens the next, with the same loads. The first closes a substep
 * of no length, and the last opens none. */
SHARED void take_step(const method_state *restrict s, attempt *restrict step, motion *restrict m)
{
    point where[TT_PACKS];
    loads found[TT_PACKS];
    lanes half_step;
    EACH (i)
        half_step[i] = K(0.0);
    for (int k = 0;; k++) {
        find_loads(s, step, m, k, half_step, where, found);
        const real weight = k < STAGES ? splat(stage_weight(k)) : K(0.0);
        EACH (i) {
            const real closing = half_step[i];
            const momenta between = pushed(s, i, momenta_of(s, m, i), closing, found[i]);
            half_step[i] = K(0.5) * weight * s->step[i];
            note_impulse(s, m, i, k, s->step[i], found[i]);
            kick(s, m, i, closing + half_step[i], found[i], power_at(s, i, &where[i], between));
        }
        if (k == STAGES)
            return;
        vector f[TT_PACKS];
        move_freely(s, step, m, half_step, f);
    }
}

#include "kernels/methods/body/method.h"
#include "kernels/methods/body/tangents/lie.h"

#include "kernels/march.h"

#endif
