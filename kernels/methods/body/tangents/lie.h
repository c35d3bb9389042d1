/* The derivative of the Lie-group substeps, by the implicit function theorem.
 *
 * With S the Jacobian that Newton's method has at its root, the free motion's equation gives
 *
 *   S df = dg + dg x f + (dg . f) f - dJ f,   where dJ = -J W J.
 *
 * A closing kick of length h has the loads F at the momenta p + h F. So with D their derivative by
 * the momenta, (1 - h D) dF is their variation at p + h F when only p and all else vary. */
#ifndef TT_KERNELS_METHODS_BODY_TANGENTS_LIE_H
#define TT_KERNELS_METHODS_BODY_TANGENTS_LIE_H

#include "kernels/methods/body/tangents/tangent.h"

#ifdef DIRECTIONS

INLINE void vary_free_motion(const method_state *s, int i, vector p, vector f, real half_step,
                             tangent *all)
{
    const vector moments = vector_get(s->moments, i);
    const rotation by = rotation_by(f);
    inverse_jacobian inverse;
    invert_jacobian(moments, scaled(half_step, p), f, &inverse);
    for (int d = 0; d < DIRECTIONS; d++) {
        variation x;
        read_variation(all[d], i, &x);
        const vector dp = vector_of(x.of + D_MOMENTUM);
        vector side = right_side(scaled(half_step, dp), f);
        if (VARIED_INERTIA)
            side = entrywise(moments, plus_varied_inverse(omega_of(s, i, side), &x, K(1.0),
                                                          entrywise(moments, f)));
        const vector df = scaled(inverse.per_determinant, applied_back(inverse.cofactors, side));
        const vector u = turn_before(by, df);
        vector_set(all[d] + D_TURN, i, turned_back(by, plus(vector_of(x.of + D_TURN), u)));
        vector_set(all[d] + D_MOMENTUM, i, turned_back(by, plus_crossed(dp, p, u)));
        translate_tangent(all[d], i, half_step + half_step);
    }
}

/* 1 - h D, as the factors L and U by columns, with the pivots inverted. */
typedef struct {
    real column[KICKED][KICKED];
} factors;

/* No rows are exchanged: h D is small wherever the step's own sweeps converge. */
INLINE void factor_kick(const method_state *s, int i, const stage *at, real h, factors *to)
{
    for (int k = 0; k < KICKED; k++) {
        variation unit;
        real *column = to->column[k];
        FOR (j, TANGENT_ROWS + VARIED)
            unit.of[j] = j >= D_MOMENTUM && j < PHASE && j == D_MOMENTUM + k ? -h : K(0.0);
        vary_loads(s, i, at, &unit, column);
        column[k] += K(1.0);
        for (int j = 0; j < k; j++)
            for (int row = j + 1; row < KICKED; row++)
                column[row] = mul_add(-to->column[j][row], column[j], column[row]);
        column[k] = K(1.0) / column[k];
        for (int row = k + 1; row < KICKED; row++)
            column[row] *= column[k];
    }
}

INLINE void solve_kick(const factors *f, real *rates)
{
    for (int j = 0; j < KICKED; j++)
        for (int row = j + 1; row < KICKED; row++)
            rates[row] = mul_add(-f->column[j][row], rates[j], rates[row]);
    for (int j = KICKED - 1; j >= 0; j--) {
        rates[j] *= f->column[j][j];
        for (int row = 0; row < j; row++)
            rates[row] = mul_add(-f->column[j][row], rates[j], rates[row]);
    }
}

/* Of a closing kick and the opening one after it, before the motion has had either. */
INLINE void vary_kicks(const method_state *s, const motion *m, int i, loads by, bool implicit,
                       real closing, real opening, tangent *all)
{
    stage at;
    factors f;
    find_stage(s, m, i, pushed(s, i, momenta_of(s, m, i), closing, by), &at);
    if (implicit)
        factor_kick(s, i, &at, closing, &f);
    for (int d = 0; d < DIRECTIONS; d++) {
        variation x;
        real rates[KICKED];
        read_variation(all[d], i, &x);
        vary_loads(s, i, &at, &x, rates);
        if (implicit)
            solve_kick(&f, rates);
        kick_tangent(all[d], i, closing + opening, rates);
    }
}

SHARED void method_vary(const method_state *restrict s, const method_trial *t,
                        tangent *restrict all, lanes error)
{
    motion m = s->now;
    attempt step;
    point where[TT_PACKS];
    loads found[TT_PACKS];
    vector momentum[TT_PACKS], f[TT_PACKS];
    lanes half_step;
    EACH (i) {
        step.live[i] = t->solved[i] == K(1.0);
        step.coarse[i] = is_false(EVERY_LANE);
        half_step[i] = K(0.0);
    }
    for (int k = 0;; k++) {
        find_loads(s, &step, &m, k, half_step, where, found);
        const real weight = k < STAGES ? splat(stage_weight(k)) : K(0.0);
        EACH (i) {
            const real closing = half_step[i];
            half_step[i] = K(0.5) * weight * s->step[i];
            vary_kicks(s, &m, i, found[i], k > 0 ? FEELS_VELOCITY : false, closing, half_step[i],
                       all);
            kick(s, &m, i, closing + half_step[i], found[i], K(0.0));
            momentum[i] = vector_get(m.momentum, i);
        }
        if (k == STAGES)
            return;
        move_freely(s, &step, &m, half_step, f);
        EACH (i)
            vary_free_motion(s, i, momentum[i], f[i], half_step[i], all);
    }
}

#endif
#endif
