/* Small dense systems, one for each lane: linear ones, and a line search for those that are not.
 * Matrices are stored by rows. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_SOLVE_H
#define TT_KERNELS_METHODS_LAGRANGIAN_SOLVE_H

#include "kernels/platform.h"

/* Unrolling costs the cube of the size, so it is only for a method that solves at every step. */
#if defined(SOLVES_EACH_STEP) && COORDINATES <= 6
#define UNROLL_SOLVE UNROLL
#else
#define UNROLL_SOLVE
#endif

/* A method that solves for the velocities at several nodes at once defines its own. */
#ifndef MOST_UNKNOWNS
#define MOST_UNKNOWNS COORDINATES
#endif

/* How many numbers a matrix of the coordinates has, and which of them is on the diagonal of a row.
 */
#define ENTRIES (DIAGONAL ? COORDINATES : COORDINATES * COORDINATES)
#define ON_DIAGONAL(j) (DIAGONAL ? (j) : (j)*COORDINATES + (j))

INLINE void swap_where(mask chosen, real *a, real *b)
{
    const real first = *a;
    *a = pick(chosen, *b, first);
    *b = pick(chosen, first, *b);
}

/* Rows change places only for a much better pivot, which bounds growth and is seldom needed. */
INLINE void choose_pivot(real *a, real *b, int size, int k)
{
    UNROLL_SOLVE
    for (int r = k + 1; r < size; r++) {
        const mask better = absolute(a[r * size + k]) > K(8.0) * absolute(a[k * size + k]);
        if (!any_lane(better))
            continue;
        UNROLL_SOLVE
        for (int j = k; j < size; j++)
            swap_where(better, &a[k * size + j], &a[r * size + j]);
        swap_where(better, &b[k], &b[r]);
    }
}

/* Clears the column below a pivot, and leaves the pivot's inverse in its place. */
INLINE void eliminate(real *a, real *b, int size, int k)
{
    const real inverse = K(1.0) / a[k * size + k];
    a[k * size + k] = inverse;
    UNROLL_SOLVE
    for (int r = k + 1; r < size; r++) {
        const real factor = a[r * size + k] * inverse;
        UNROLL_SOLVE
        for (int j = k + 1; j < size; j++)
            a[r * size + j] = mul_add(-factor, a[k * size + j], a[r * size + j]);
        b[r] = mul_add(-factor, b[k], b[r]);
    }
}

/* Replaces b with the x for which a x = b, and spoils a. */
INLINE void solve(real *a, real *b, int size)
{
    if (DIAGONAL) {
        for (int k = 0; k < size; k++)
            b[k] /= a[k];
        return;
    }
    UNROLL_SOLVE
    for (int k = 0; k < size; k++) {
        choose_pivot(a, b, size, k);
        eliminate(a, b, size, k);
    }
    UNROLL_SOLVE
    for (int k = size - 1; k >= 0; k--) {
        UNROLL_SOLVE
        for (int j = k + 1; j < size; j++)
            b[k] = mul_add(-a[k * size + j], b[j], b[k]);
        b[k] *= a[k * size + k];
    }
}

/* The same for three unknowns by cofactors: one division and no pivot to choose, where elimination
 * waits on three divisions in turn. The cube of an entry must not overflow or vanish. */
INLINE void solve_three(const real *a, real *b)
{
    real cofactors[9];
    FOR (k, 9) {
        const real *next = a + (k / 3 + 1) % 3 * 3;
        const real *last = a + (k / 3 + 2) % 3 * 3;
        cofactors[k] =
            mul_add(next[(k + 1) % 3], last[(k + 2) % 3], -(next[(k + 2) % 3] * last[(k + 1) % 3]));
    }
    const real determinant =
        mul_add(a[0], cofactors[0], mul_add(a[1], cofactors[1], a[2] * cofactors[2]));
    const real inverse = pick(is_finite(determinant), K(1.0) / determinant, NOT_A_NUMBER);
    real x[3];
    FOR (j, 3)
        x[j] =
            mul_add(b[0], cofactors[j], mul_add(b[1], cofactors[3 + j], b[2] * cofactors[6 + j]));
    FOR (j, 3)
        b[j] = x[j] * inverse;
}

/* How well a guess satisfies each equation. */
typedef struct {
    real residual[MOST_UNKNOWNS];
    real rounding[MOST_UNKNOWNS]; /* the residual that rounding alone could leave */
    real diagonal[MOST_UNKNOWNS]; /* of the Jacobian */
} misfit;

/* Backtracking tries from + fraction * direction. */
typedef struct {
    real from[MOST_UNKNOWNS], direction[MOST_UNKNOWNS];
    real fraction;
    real rounding[MOST_UNKNOWNS], merit; /* at `from`; the merit is infinite until there is one */
    real weights[MOST_UNKNOWNS];
} line_search;

INLINE mask is_within_rounding(const misfit *fit, int size)
{
    mask within = EVERY_LANE;
    for (int k = 0; k < size; k++)
        within &= (absolute(fit->residual[k]) <= fit->rounding[k]) & is_finite(fit->rounding[k]);
    return within;
}

/* Momenta over the roots of their masses all have one unit. The weights stay those of the first
 * guess that is kept, since a norm that changed on the way could fall for ever in a cycle. */
INLINE void choose_weights(line_search *s, const misfit *fit, int size)
{
    for (int k = 0; k < size; k++) {
        const real weight = K(1.0) / square_root(absolute(fit->diagonal[k]));
        s->weights[k] =
            pick(is_finite(s->merit), s->weights[k], pick(is_finite(weight), weight, K(1.0)));
    }
}

/* A norm of the residual beyond rounding, lest the rounding of a large row hide a small one. */
INLINE real merit_of(const line_search *s, const real *residual, int size)
{
    real sum = K(0.0);
    for (int k = 0; k < size; k++)
        sum = mul_add(s->weights[k], greater(K(0.0), absolute(residual[k]) - s->rounding[k]), sum);
    return sum;
}

/* Armijo's rule: a `sound` guess is kept if the merit has fallen by a quarter of what the Jacobian
 * promised, and otherwise the fraction is halved. Returns the lanes that keep theirs. */
INLINE mask judge_guess(line_search *s, const misfit *fit, mask sound, const real *guess,
                        const real *update, int size)
{
    choose_weights(s, fit, size);
    const real enough = mul_add(K(-0.25), s->fraction, K(1.0)) * s->merit;
    const mask kept = sound & (merit_of(s, fit->residual, size) <= enough);
    for (int k = 0; k < size; k++) {
        s->from[k] = pick(kept, guess[k], s->from[k]);
        s->direction[k] = pick(kept, update[k], s->direction[k]);
        s->rounding[k] = pick(kept, fit->rounding[k], s->rounding[k]);
    }
    s->merit = pick(kept, merit_of(s, fit->residual, size), s->merit);
    s->fraction = pick(kept, lesser(K(2.0) * s->fraction, K(1.0)), K(0.5) * s->fraction);
    return kept;
}

#endif
