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
#ifndef TT_KERNELS_BODY_SPLIT_H
#define TT_KERNELS_BODY_SPLIT_H

#define COUNTS_WORK HAS_LINEAR_POWER

#include "kernels/body/motion.h"

/* The most that a step may turn the body, in radians. */
#define WIDEST_TURN splat((scalar)(4 + ORDER) / 4)

/* tan(x)/x from the square of x, by a Pade approximant that is off by 1e-7 x^10. That is beyond the
 * order of any scheme, and an error in an angle leaves a rotation a rotation. */
INLINE real tangent_ratio(real square)
{
    return mul_add(square - K(105.0), square, K(945.0)) /
           mul_add(mul_add(K(15.0), square, K(-420.0)), square, K(945.0));
}

/* Turns the body about one of its axes, and the momentum back by three shears. */
INLINE void spin_about(motion *m, int i, int axis, real t)
{
    const real sine = (t + t) / mul_add(t, t, K(1.0));
    const real sheared =
        mul_add(t, m->momentum[LAST_AXIS(axis)][i], m->momentum[NEXT_AXIS(axis)][i]);
    const real last = mul_add(-sine, sheared, m->momentum[LAST_AXIS(axis)][i]);
    m->momentum[LAST_AXIS(axis)][i] = last;
    m->momentum[NEXT_AXIS(axis)][i] = mul_add(t, last, sheared);
    quaternion_set(m->attitude, i, turned_about(quaternion_get(m->attitude, i), axis, t));
}

/* Half the angle by which each term turns the body in the whole stretch, for a unit momentum. */
typedef struct {
    lanes roll, precession, spin;
} half_turns;

INLINE void drift(const method_state *s, const stretch *part, const half_turns *by, motion *m,
                  real weight)
{
    lanes precession;
    lanes spin;
    EACH (i) {
        const vector p = vector_get(m->momentum, i);
        const real reach = weight * by->precession[i];
        const real angle = weight * by->spin[i] * p.e[2];
        precession[i] = reach * tangent_ratio(reach * reach * inner(p, p));
        spin[i] = angle * tangent_ratio(angle * angle);
    }
    EACH (i) {
        const vector t = scaled(precession[i], vector_get(m->momentum, i));
        quaternion_set(m->attitude, i, turned(quaternion_get(m->attitude, i), t));
        spin_about(m, i, 2, spin[i]);
        coast(s, m, i, weight * part->length[i]);
    }
}

/* A small angle stands in for its tangent. A roll is still its own reverse, and no two are merged,
 * so the order is kept. */
INLINE void roll(const half_turns *by, motion *m, real weight)
{
    EACH (i)
        spin_about(m, i, 0, weight * by->roll[i] * m->momentum[0][i]);
}

/* The share `closing` of the weight ends one part of the composition, and the rest begins the next.
 * The power is taken between the two, which sums the work to the scheme's order. Taken halfway, it
 * would match whatever the kick did to the energy, and hide a motion that blows up. */
INLINE void push(const method_state *s, const stretch *part, motion *m, int k, real closing)
{
    const real weight = splat(kick_weight(k));
    const real at_rest[6] = {K(0.0), K(0.0), K(0.0), K(0.0), K(0.0), K(0.0)};
    EACH (i) {
        const impetus before = impetus_of(s, m, i);
        point here;
        place(s, m, i, part->phase[i], &here);
        const loads found = loads_at(s, i, &here, at_rest);
        const impetus between = pushed(s, i, before, closing * part->length[i], found);
        note_impulse(s, m, i, k, part->length[i], found);
        kick(s, m, i, weight * part->length[i], found, power_at(s, i, &here, between));
    }
}

INLINE mask turns_too_far(const method_state *s, const motion *m, int i, real h)
{
    const vector impulse = scaled(h, vector_get(m->momentum, i));
    const vector turn = omega_of(s, i, impulse);
    const vector precession = scaled(s->inverse_moments[1][i], impulse);
    return greater(inner(turn, turn), inner(precession, precession)) > WIDEST_TURN * WIDEST_TURN;
}

OUT_OF_LINE void take_stretch(const method_state *restrict s, stretch *restrict part,
                              motion *restrict m)
{
    half_turns by;
    EACH (i) {
        const vector inverse = vector_get(s->inverse_moments, i);
        const real half_step = K(0.5) * part->length[i];
        by.roll[i] = half_step * (inverse.e[0] - inverse.e[1]);
        by.precession[i] = half_step * inverse.e[1];
        by.spin[i] = half_step * (inverse.e[2] - inverse.e[1]);
        part->coarse[i] |= part->live[i] & turns_too_far(s, m, i, part->length[i]);
    }
    scalar rolled = 0;
    for (int k = 0;; k++) {
        push(s, part, m, k, splat(rolled));
        if (k == STAGES)
            break;
        rolled = kick_weight(k) - rolled;
        roll(&by, m, splat(rolled));
        drift(s, part, &by, m, splat(drift_weight(k)));
        rolled = drift_weight(k) - rolled;
        roll(&by, m, splat(rolled));
    }
    EACH (i)
        part->coarse[i] |= part->live[i] & turns_too_far(s, m, i, part->length[i]);
}

#include "kernels/body/method.h"

#endif
