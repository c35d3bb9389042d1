/* The derivative of a splitting's rolls, drifts and kicks.
 *
 * A roll or a spin is the rotation (1, T(x) n) about a principal axis n, where x = r g p.n, r is
 * half the time, and g is the gap from the middle inverse moment to that about n. As the inertia
 * varies, the axis moves by dn. That is without bound as two moments meet, but it enters only as
 * g dn, which is a share of W:
 *
 *   for the roll   g dn = (0, Wxy, Wxz (a - b)/(a - c))
 *   for the spin   g dn = (Wxz (c - b)/(c - a), Wyz, 0)
 *
 * Where moments are equal, the step has a kink of the size of its own error, since the axes change
 * places. These formulas then give the derivative of a splitting of the same order. */
#ifndef TT_KERNELS_METHODS_BODY_TANGENTS_SPLIT_H
#define TT_KERNELS_METHODS_BODY_TANGENTS_SPLIT_H

#include "kernels/methods/body/tangents/tangent.h"

#ifdef DIRECTIONS

/* tangent_over_angle, and its derivative by the square. */
typedef struct {
    real value, slope;
} pade;

INLINE pade pade_at(real square)
{
    const ratio r = tangent_over_angle(square);
    const real above = mul_add(square, splat((scalar)2 / 945), splat((scalar)-1 / 9));
    const real below = mul_add(square, splat((scalar)2 / 63), splat((scalar)-4 / 9));
    const real inverse = K(1.0) / r.below;
    const real value = r.above * inverse;
    return (pade){value, mul_add(-value, below, above) * inverse};
}

/* The variation of g along the axis, and g dn across it. */
INLINE vector vary_gap(const method_state *s, int i, const lanes *x, int axis)
{
    const vector inverse = vector_get(s->inverse_moments, i);
    const real share = (inverse.e[0] - inverse.e[1]) / (inverse.e[0] - inverse.e[2]);
    const real of_roll = lesser(greater(share, K(0.0)), K(1.0)); /* 0 for a ball */
    vector gap = vector_get(x + D_INVERSE + 3 * axis, i);
    gap.e[axis] -= x[D_INVERSE + 4][i];
    gap.e[2 - axis] *= axis == 0 ? of_roll : K(1.0) - of_roll;
    return gap;
}

INLINE vector turned_back_about(vector a, int axis, real sine, real cosine)
{
    const real next = a.e[NEXT_AXIS(axis)], last = a.e[LAST_AXIS(axis)];
    a.e[NEXT_AXIS(axis)] = mul_add(sine, last, cosine * next);
    a.e[LAST_AXIS(axis)] = mul_add(-sine, next, cosine * last);
    return a;
}

/* A roll, about x, or a spin, about z. */
INLINE void vary_twist(const method_state *s, int i, vector p, int axis, real r, tangent *all)
{
    const int next = NEXT_AXIS(axis), last = LAST_AXIS(axis);
    const real reach = r * (s->inverse_moments[axis][i] - s->inverse_moments[1][i]);
    const real angle = reach * p.e[axis], square = angle * angle;
    const pade over = pade_at(square);
    const real t = axis == 0 ? angle : angle * over.value;
    const real k = K(2.0) / mul_add(t, t, K(1.0));
    const real gain = axis == 0 ? k : k * mul_add(square + square, over.slope, over.value);
    const real lean = r * p.e[axis] * (axis == 0 ? k : k * over.value);
    for (int d = 0; d < DIRECTIONS; d++) {
        vector e = vector_get(all[d] + D_TURN, i), dp = vector_get(all[d] + D_MOMENTUM, i);
        const real along = gain * reach * dp.e[axis];
        e.e[axis] += along;
        dp.e[next] = mul_add(p.e[last], along, dp.e[next]);
        dp.e[last] = mul_add(-p.e[next], along, dp.e[last]);
        if (VARIED_INERTIA) {
            const vector gap = vary_gap(s, i, all[d], axis);
            vector u;
            u.e[axis] = gain * r * inner(gap, p);
            u.e[next] = lean * mul_add(-t, gap.e[last], gap.e[next]);
            u.e[last] = lean * mul_add(t, gap.e[next], gap.e[last]);
            e = plus(e, u);
            dp = plus_crossed(dp, p, u);
        }
        vector_set(all[d] + D_TURN, i, turned_back_about(e, axis, k * t, k - K(1.0)));
        vector_set(all[d] + D_MOMENTUM, i, turned_back_about(dp, axis, k * t, k - K(1.0)));
    }
}

/* The rotation is about p, and so leaves it and its variation as they are. */
INLINE void vary_precession(const method_state *s, int i, vector p, real r, tangent *all)
{
    const real reach = r * s->inverse_moments[1][i];
    const vector y = scaled(reach, p);
    const pade over = pade_at(inner(y, y));
    const rotation by = rotation_by(scaled(over.value, y));
    for (int d = 0; d < DIRECTIONS; d++) {
        vector dy = scaled(reach, vector_get(all[d] + D_MOMENTUM, i));
        FOR (once, VARIED_INERTIA)
            dy = plus_scaled(dy, r * all[d][D_INVERSE + 4][i], p);
        const vector df =
            plus_scaled(scaled(over.value, dy), (over.slope + over.slope) * inner(y, dy), y);
        const vector e = plus(vector_get(all[d] + D_TURN, i), turn_before(by, df));
        vector_set(all[d] + D_TURN, i, turned_back(by, e));
    }
}

/* These two come before the motion's own. */
INLINE void vary_roll(const method_state *s, const motion *m, real weight, tangent *all)
{
    EACH (i)
        vary_twist(s, i, vector_get(m->momentum, i), 0, K(0.5) * weight * s->step[i], all);
}

INLINE void vary_drift(const method_state *s, const motion *m, real weight, tangent *all)
{
    EACH (i)
        vary_precession(s, i, vector_get(m->momentum, i), K(0.5) * weight * s->step[i], all);
    EACH (i) {
        vary_twist(s, i, vector_get(m->momentum, i), 2, K(0.5) * weight * s->step[i], all);
        for (int d = 0; d < DIRECTIONS; d++)
            translate_tangent(all[d], i, weight * s->step[i]);
    }
}

INLINE void vary_weight(const method_state *s, const motion *m, int i, real h, tangent *all)
{
    real norm;
    const vector unscaled = half_upward(quaternion_get(m->attitude, i), &norm);
    const vector up = scaled(h / norm, unscaled);
    for (int d = 0; d < DIRECTIONS; d++) {
        vector dp =
            plus_crossed(vector_get(all[d] + D_MOMENTUM, i),
                         crossed(up, vector_get(all[d] + D_TURN, i)), vector_get(s->lever, i));
        FOR (once, VARIED_LEVER)
            dp = plus_crossed(dp, up, vector_get(all[d] + D_LEVER, i));
        vector_set(all[d] + D_MOMENTUM, i, dp);
    }
}

/* The loads are those at rest, as in the step. */
INLINE void vary_push(const method_state *s, const motion *m, int i, real h, tangent *all)
{
    momenta rest = momenta_of(s, m, i);
    FOR (k, 3)
        rest.angular.e[k] = rest.linear.e[k] = K(0.0);
    stage at;
    find_stage(s, m, i, rest, &at);
    for (int d = 0; d < DIRECTIONS; d++) {
        variation x;
        real rates[KICKED];
        read_variation(all[d], i, &x);
        FOR (j, KICKED)
            x.of[D_MOMENTUM + j] = K(0.0);
        vary_loads(s, i, &at, &x, rates);
        kick_tangent(all[d], i, h, rates);
    }
}

SHARED void method_vary(const method_state *restrict s, const method_trial *t,
                        tangent *restrict all, lanes error)
{
    motion m = s->now;
    half_turns by;
    EACH (i)
        find_half_turns(s, i, &by);
    scalar rolled = 0;
    for (int k = 0;; k++) {
        if (k > 0)
            vary_roll(s, &m, splat(rolled), all);
        roll_and_kick(s, &by, &m, k, splat(rolled));
        EACH (i) {
            if (ONLY_WEIGHT)
                vary_weight(s, &m, i, splat(kick_weight(k)) * s->step[i], all);
            else
                vary_push(s, &m, i, splat(kick_weight(k)) * s->step[i], all);
        }
        if (k == STAGES)
            break;
        rolled = kick_weight(k) - rolled;
        vary_roll(s, &m, splat(rolled), all);
        roll(&by, &m, splat(rolled));
        vary_drift(s, &m, splat(drift_weight(k)), all);
        drift(s, &by, &m, splat(drift_weight(k)));
        rolled = drift_weight(k) - rolled;
    }
}

#endif
#endif
