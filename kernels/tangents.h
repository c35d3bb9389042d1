/* Tangent vectors, which a member carries along by the derivative of its method's own step.
 *
 * They only ever read the motion, so they change none of its bits. A model that has any defines:
 *
 *   DIRECTIONS     how many there are
 *   EXPONENTS      how many of them, from the first, are kept orthonormal for Lyapunov exponents
 *   MOVING_PARTS   how many of the state's quantities change between events
 *   STATE_PARTS    the same, and those that are held
 *   VARIED         how many of the held states, other discrete variables and inputs have a
 *                  variation, in that order
 *   VARIED_INPUT   for a hand-written model: which input the one at j is, or else -1
 *
 * A tangent is TANGENT_ROWS rows of the method's own, and then those VARIED ones. It is the
 * variation at a fixed time. Everything that the method keeps in it must be linear in it. The
 * method defines:
 *
 *   method_begin_tangent     its rows, from the VARIED ones and the variations of the moving parts
 *   method_observe_tangent   the reverse
 *   method_vary              takes every tangent through a step that has been solved. If it is
 *                            adaptive, it raises `error` to their greatest relative error
 *   method_step_length       of that step, in seconds */
#ifndef TT_KERNELS_TANGENTS_H
#define TT_KERNELS_TANGENTS_H

#include "kernels/math/double_double.h"
#include "kernels/math/exp_log.h"
#include "kernels/math/inverse_root.h"

#ifndef DIRECTIONS
#define WITH_TANGENTS(statement) (void)0
#else
#define WITH_TANGENTS(statement) statement

/* With L the logarithm of the first tangent's stretch, MEGNO is the mean over time of
 * Y = 2/t times the integral of t dL (Cincotta and Simo, 2000). Both integrals take the trapezoid
 * rule over the steps. */
typedef struct {
    lanes counts; /* 0 while the motion is being discarded, and then 1 */
    lanes span;   /* since the last orthonormalizing */
    dd_lanes elapsed, moment, area;
    lanes latest; /* Y */
    dd_lanes
        stretches[EXPONENTS + 1]; /* their logarithms; one is spare, since C has no empty array */
} growth;

typedef struct {
    lanes of[DIRECTIONS][TANGENT_ROWS + VARIED];
    growth growth;
} tangents;

enum {
    ROWS_OF_TANGENTS = sizeof(tangents) / sizeof(lanes)
};

INLINE void vary_tangents(const method_state *s, const method_trial *t, tangents *x, lanes error)
{
    EACH (i) {
        error[i] = K(0.0);
        x->growth.span[i] += absolute(method_step_length(s, i));
    }
    method_vary(s, t, x->of, error);
}

INLINE void take_tangents_where(const masks chosen, const tangents *from, tangents *to)
{
    for (int row = 0; row < ROWS_OF_TANGENTS; row++)
        EACH (i)
            ((lanes *)to)[row][i] =
                pick(chosen[i], ((const lanes *)from)[row][i], ((lanes *)to)[row][i]);
}

/* The variation of each part of the state. */
INLINE void observe_tangent(const method_state *s, int i, const lanes *tangent, real *state)
{
    method_observe_tangent(s, i, tangent, state);
    for (int j = MOVING_PARTS; j < STATE_PARTS; j++)
        state[j] = tangent[TANGENT_ROWS + j - MOVING_PARTS][i];
}

/* ---- Lyapunov exponents ---- */

INLINE real overlap(const real *a, const real *b)
{
    real sum = a[0] * b[0];
    for (int j = 1; j < STATE_PARTS; j++)
        sum = mul_add(a[j], b[j], sum);
    return sum;
}

/* Modified Gram-Schmidt. Lengths are those of the state that the user sees, so that they do not
 * depend on the method. Gives the factor by which each tangent has been scaled. */
INLINE void orthonormalize(const method_state *s, int i, tangents *x, real *factors)
{
    real seen[EXPONENTS + 1][STATE_PARTS];
    for (int d = 0; d < EXPONENTS; d++) {
        observe_tangent(s, i, x->of[d], seen[d]);
        for (int e = 0; e < d; e++) {
            const real along = overlap(seen[d], seen[e]);
            for (int j = 0; j < STATE_PARTS; j++)
                seen[d][j] = mul_add(-along, seen[e][j], seen[d][j]);
            for (int row = 0; row < TANGENT_ROWS + VARIED; row++)
                x->of[d][row][i] = mul_add(-along, x->of[e][row][i], x->of[d][row][i]);
        }
        factors[d] = tt_inverse_root(overlap(seen[d], seen[d]));
        for (int j = 0; j < STATE_PARTS; j++)
            seen[d][j] *= factors[d];
        for (int row = 0; row < TANGENT_ROWS + VARIED; row++)
            x->of[d][row][i] *= factors[d];
    }
}

INLINE real accumulate(dd_lanes *sum, int i, real term)
{
    dd_set(sum, i, fast_two_sum(sum->high[i], sum->low[i] + term));
    return sum->high[i];
}

INLINE void add_to_megno(growth *g, int i, real stretch)
{
    const real half_span = K(0.5) * g->counts[i] * g->span[i];
    const real now = accumulate(&g->elapsed, i, half_span + half_span);
    const real moment = accumulate(&g->moment, i, (now - half_span) * stretch);
    const real latest = (moment + moment) / greater(now, SMALLEST_NORMAL);
    accumulate(&g->area, i, half_span * (latest + g->latest[i]));
    g->latest[i] = latest;
    g->span[i] = K(0.0);
}

/* After each whole step, on each side of a restart, and for a report. */
SHARED void follow_growth(const method_state *s, tangents *x)
{
    real factors[TT_PACKS][EXPONENTS + 1];
    if (EXPONENTS == 0)
        return;
    EACH (i)
        orthonormalize(s, i, x, factors[i]);
    for (int d = 0; d < EXPONENTS; d++) {
        EACH (i) {
            const real stretch = -x->growth.counts[i] * tt_log(factors[i][d]);
            accumulate(&x->growth.stretches[d], i, stretch);
            if (d == 0)
                add_to_megno(&x->growth, i, stretch);
        }
    }
}

/* The exponents, and then MEGNO. */
INLINE real growth_result(const growth *g, int which, int i)
{
    const real sum = dd_value(which < EXPONENTS ? &g->stretches[which] : &g->area, i);
    const real mean = sum / dd_value(&g->elapsed, i);
    return pick(is_finite(mean), mean, NOT_A_NUMBER);
}

#endif
#endif
