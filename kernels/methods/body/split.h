/* Splitting, for loads that do not depend on velocity.
 *
 * In principal axes, with momentum p and inverse moments a, b and c, the kinetic energy is
 *
 *   b |p|^2 / 2  +  (c - b) pz^2 / 2  +  (a - b) px^2 / 2
 *
 * and each term alone moves the body by a uniform rotation. The first two commute and make a
 * symmetric top: the drift. The third, the smaller correction, is a roll about x on each side of a
 * drift. A scheme for two parts has the same order for three if the rolls make it a composition of
 * kick-roll-drift with its reverse (McLachlan 1995), and that fixes their weights.
 *
 * A scheme has STAGES drifts of drift_weight(k), between kicks of kick_weight(k). */
#ifndef TT_KERNELS_METHODS_BODY_SPLIT_H
#define TT_KERNELS_METHODS_BODY_SPLIT_H

#define COUNTS_WORK HAS_LINEAR_POWER

#include "kernels/methods/body/motion.h"

/* The most that a step may turn the body, in radians. */
#define WIDEST_TURN splat((scalar)(4 + ORDER) / 4)

/* A division takes as long as 30 other operations, so ratios are kept as such where they can be. */
typedef struct {
    real above, below;
} ratio;

/* tan(x)/x from the square of x, by a Pade approximant that is off by 1e-7 x^10. That is beyond the
 * order of any scheme, and an error in an angle leaves a rotation a rotation. */
INLINE ratio tangent_over_angle(real square)
{
    const real above = mul_add(square, splat((scalar)1 / 945), splat((scalar)-1 / 9));
    const real below = mul_add(square, splat((scalar)1 / 63), splat((scalar)-4 / 9));
    return (ratio){mul_add(above, square, K(1.0)), mul_add(below, square, K(1.0))};
}

/* A turn about one of the body's axes: the tangent of half its angle, and the sine of the whole. */
typedef struct {
    real tangent, sine;
} twist;

INLINE void turn_body(motion *m, int i, int axis, real tangent)
{
    quaternion_set(m->attitude, i, turned_about(quaternion_get(m->attitude, i), axis, tangent));
}

/* By three shears, which keep areas however they are rounded. */
INLINE void turn_momentum_back(motion *m, int i, int axis, twist by)
{
    const real sheared =
        mul_add(by.tangent, m->momentum[LAST_AXIS(axis)][i], m->momentum[NEXT_AXIS(axis)][i]);
    const real last = mul_add(-by.sine, sheared, m->momentum[LAST_AXIS(axis)][i]);
    m->momentum[LAST_AXIS(axis)][i] = last;
    m->momentum[NEXT_AXIS(axis)][i] = mul_add(by.tangent, last, sheared);
}

/* Half the angle by which each term turns the body in the whole step, for a unit momentum.
 */
typedef struct {
    lanes roll, precession, spin;
} half_turns;

INLINE twist twist_by(real half_angle)
{
    const ratio r = tangent_over_angle(half_angle * half_angle);
    const real above = half_angle * r.above;
    const real below_squared = r.below * r.below;
    const real norm = mul_add(above, above, below_squared);
    const real shared = above / (r.below * norm);
    return (twist){shared * norm, shared * (below_squared + below_squared)};
}

/* The loops are short and unrolled, so that the processor can overlap the packs' long chains. */
INLINE void drift(const method_state *s, const half_turns *by, motion *m, real weight)
{
    twist spin[TT_PACKS];
    FOR (i, TT_PACKS)
        spin[i] = twist_by(weight * by->spin[i] * m->momentum[2][i]);
    FOR (i, TT_PACKS) {
        const vector p = vector_get(m->momentum, i);
        const real reach = weight * by->precession[i];
        const ratio r = tangent_over_angle(reach * reach * inner(p, p));
        const quaternion precession = {r.below, scaled(reach * r.above, p)};
        quaternion_set(m->attitude, i, composed(quaternion_get(m->attitude, i), precession));
    }
    FOR (i, TT_PACKS) {
        turn_body(m, i, 2, spin[i].tangent);
        turn_momentum_back(m, i, 2, spin[i]);
        translate(s, m, i, weight * s->step[i]);
    }
}

/* 2t/(1 + t^2). For a usual roll, the product (1 - t^2)(1 + t^4)(1 + t^8) gives it to rounding. */
INLINE real sine_from_tangent(real t)
{
    const real square = t * t;
    const real fourth = square * square;
    real sine = mul_add(-(t + t), square, t + t);
    sine = mul_add(sine, fourth, sine);
    sine = mul_add(sine, fourth * fourth, sine);
    if (any_not_below(square, K(0.01)))
        sine = pick(square < K(0.01), sine, (t + t) / (K(1.0) + square));
    return sine;
}

/* A small angle stands in for its tangent. A roll is still its own reverse, and no two are merged,
 * so the order is kept. */
INLINE void roll(const half_turns *by, motion *m, real weight)
{
    FOR (i, TT_PACKS) {
        const real t = weight * by->roll[i] * m->momentum[0][i];
        turn_body(m, i, 0, t);
        turn_momentum_back(m, i, 0, (twist){t, sine_from_tangent(t)});
    }
}

/* A roll and then a kick, which share a division, for a body whose only load is its weight. That
 * needs nothing in the user's axes. */
INLINE void roll_and_weigh(const method_state *s, const half_turns *by, motion *m, real roll_weight,
                           real weight)
{
    FOR (i, TT_PACKS) {
        const real t = roll_weight * by->roll[i] * m->momentum[0][i];
        turn_body(m, i, 0, t);
        real norm;
        const vector up = half_upward(quaternion_get(m->attitude, i), &norm);
        const real secant_squared = mul_add(t, t, K(1.0));
        const real shared = K(1.0) / (secant_squared * norm);
        turn_momentum_back(m, i, 0, (twist){t, (t + t) * norm * shared});
        vector_set(m->momentum, i,
                   plus_scaled(vector_get(m->momentum, i),
                               weight * s->step[i] * secant_squared * shared,
                               crossed(up, vector_get(s->lever, i))));
    }
}

/* The share `closing` of the weight ends one part of the composition, and the rest begins the next.
 * The power is taken between the two, which sums the work to the scheme's order. Taken halfway, it
 * would match whatever the kick did to the energy, and hide a motion that blows up. */
INLINE void push(const method_state *s, motion *m, int k, real closing)
{
    const real weight = splat(kick_weight(k));
    const real at_rest[RATES] = {K(0.0)};
    EACH (i) {
        const momenta before = momenta_of(s, m, i);
        point here;
        place(s, m, i, &here);
        const loads found = loads_at(s, i, &here, at_rest);
        const momenta between = pushed(s, i, before, closing * s->step[i], found);
        note_impulse(s, m, i, k, s->step[i], found);
        kick(s, m, i, weight * s->step[i], found, power_at(s, i, &here, between));
    }
}

INLINE mask turns_too_far(const method_state *s, const motion *m, int i, real h)
{
    const vector impulse = scaled(h, vector_get(m->momentum, i));
    const vector turn = omega_of(s, i, impulse);
    const vector precession = scaled(s->inverse_moments[1][i], impulse);
    return greater(inner(turn, turn), inner(precession, precession)) > WIDEST_TURN * WIDEST_TURN;
}

INLINE void find_half_turns(const method_state *s, int i, half_turns *by)
{
    const vector inverse = vector_get(s->inverse_moments, i);
    const real half_step = K(0.5) * s->step[i];
    by->roll[i] = half_step * (inverse.e[0] - inverse.e[1]);
    by->precession[i] = half_step * inverse.e[1];
    by->spin[i] = half_step * (inverse.e[2] - inverse.e[1]);
}

INLINE void roll_and_kick(const method_state *s, const half_turns *by, motion *m, int k,
                          real rolled)
{
    if (ONLY_WEIGHT) {
        roll_and_weigh(s, by, m, rolled, splat(kick_weight(k)));
    } else {
        if (k > 0)
            roll(by, m, rolled);
        push(s, m, k, rolled);
    }
}

SHARED void take_step(const method_state *restrict s, attempt *restrict step, motion *restrict m)
{
    half_turns by;
    EACH (i) {
        find_half_turns(s, i, &by);
        step->coarse[i] |= step->live[i] & turns_too_far(s, m, i, s->step[i]);
    }
    scalar rolled = 0;
    for (int k = 0;; k++) {
        roll_and_kick(s, &by, m, k, splat(rolled));
        if (k == STAGES)
            break;
        rolled = kick_weight(k) - rolled;
        roll(&by, m, splat(rolled));
        drift(s, &by, m, splat(drift_weight(k)));
        rolled = drift_weight(k) - rolled;
    }
    EACH (i)
        step->coarse[i] |= step->live[i] & turns_too_far(s, m, i, s->step[i]);
}

#include "kernels/methods/body/method.h"
#include "kernels/methods/body/tangents/split.h"

#include "kernels/march.h"

#endif
