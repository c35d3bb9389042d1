/* Telling when a step is too coarse to mean anything, for a model of which we know only L.
 *
 * An implicit step has a solution even across a singularity of the coordinates, or over many
 * periods of a spring. Both show in the pivots of the mass matrix M, whatever the units:
 *
 * - Near a singularity a pivot changes by a large factor within the step.
 * - With a stiffness k and a damping c, the step sees M + r c + r^2 k, where r is about the time
 *   between the method's nodes. If that doubles or halves a pivot, the motion is between the nodes.
 *
 * A step whose velocities were well predicted has neither fault, so few steps are inspected. A mass
 * matrix with eigenvalues of both signs has no such pivots, and passes. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_RESOLUTION_H
#define TT_KERNELS_METHODS_LAGRANGIAN_RESOLUTION_H

#include "kernels/methods/lagrangian/motion.h"

/* The factor by which a pivot may change in a step. For Euler angles at order 2 this is passing a
 * pole so near that phi turns 0.3 rad in a step. */
#define MOST_PIVOT_RATIO (ORDER == 2 ? K(1.35) : K(3.0))

/* A pivot that is this small a part of its entry has lost too many digits by cancelling. */
#define LEAST_PIVOT BY_PRECISION(K(0x1p-30), K(0x1p-12))

typedef struct {
    real inverse[N];
    mask definite, singular;
} pivots;

#if DIAGONAL
OUT_OF_LINE void find_pivots(const real *matrix, pivots *found)
{
    found->definite = EVERY_LANE;
    found->singular = is_false(EVERY_LANE);
    for (int k = 0; k < N; k++) {
        found->definite &= tt_times_sign(matrix[k], matrix[0]) > K(0.0);
        found->inverse[k] = K(1.0) / matrix[k];
    }
}
#else
OUT_OF_LINE void find_pivots(const real *matrix, pivots *found)
{
    real a[N * N];
    real unused[N];
    for (int j = 0; j < N * N; j++)
        a[j] = unused[j / N] = matrix[j];
    found->definite = EVERY_LANE;
    found->singular = is_false(EVERY_LANE);
    for (int k = 0; k < N; k++) {
        const real pivot = a[k * N + k];
        found->singular |=
            found->definite & (absolute(pivot) < LEAST_PIVOT * absolute(matrix[k * N + k]));
        found->definite &= tt_times_sign(pivot, matrix[0]) > K(0.0);
        eliminate(a, unused, N, k);
        found->inverse[k] = a[k * N + k];
    }
}
#endif

INLINE mask is_stiff(const motion *m, int i, const point *where, const real *v, const pivots *mass)
{
    const real reach = absolute(m->step[i]) * splat((scalar)2 / (ORDER + 2));
    linearization l;
    linearize_out_of_line(m, i, where, v, reach, &l);
    for (int j = 0; j < ENTRIES; j++)
        l.d_momenta[j] = mul_add(-reach, l.d_forces[j], l.d_momenta[j]);
    pivots seen;
    find_pivots(l.d_momenta, &seen);
    mask mild = EVERY_LANE;
    for (int k = 0; k < N; k++) {
        const real ratio = seen.inverse[k] / mass->inverse[k];
        mild &= (ratio > K(0.5)) & (ratio < K(2.0));
    }
    return is_false(mild) & mass->definite;
}

/* The step's path is given at `count` inner points: the mean velocity over the whole step that
 * would lead to each, and the velocity there. All are seen at one time, so that a mass may jump. */
OUT_OF_LINE mask is_too_coarse(const motion *m, int i, const step_rates *by, const real *leads,
                               const real *velocities, int count)
{
    const real h = m->step[i];
    real least[N] = {0};
    real most[N] = {0};
    mask definite = EVERY_LANE;
    mask coarse = is_false(EVERY_LANE);
    for (int k = -1; k <= count; k++) {
        const bool inner = k >= 0 && k < count;
        const real *v = inner ? velocities + k * N : by->velocity;
        point where;
        place_shared(m, i, inner ? leads + k * N : by->velocity, k < 0 ? K(0.0) : h, K(0.5) * h,
                     &where);
        linearization l;
        linearize_out_of_line(m, i, &where, v, K(0.0), &l);
        pivots mass;
        find_pivots(l.d_momenta, &mass);
        coarse |= mass.singular | is_stiff(m, i, &where, v, &mass);
        definite &= mass.definite;
        for (int j = 0; j < N; j++) {
            least[j] =
                k < 0 ? absolute(mass.inverse[j]) : lesser(least[j], absolute(mass.inverse[j]));
            most[j] =
                k < 0 ? absolute(mass.inverse[j]) : greater(most[j], absolute(mass.inverse[j]));
        }
    }
    for (int j = 0; j < N; j++)
        coarse |= definite & (most[j] > MOST_PIVOT_RATIO * least[j]);
    return coarse;
}

/* The same for a step along a straight line. */
INLINE mask is_segment_too_coarse(const motion *m, int i, const step_rates *by)
{
    real halfway[N];
    FOR (j, N)
        halfway[j] = K(0.5) * by->velocity[j];
    return is_too_coarse(m, i, by, halfway, by->velocity, 1);
}

/* Whether some velocity is further from its prediction than this share of its greatest. One that
 * only rounding moves always is, which costs its step a closer look but cannot fail it. */
INLINE mask is_mispredicted(const motion *m, int i, const real *miss, real share)
{
    mask smooth = EVERY_LANE;
    FOR (j, N)
        smooth &= absolute(miss[j]) <= share * m->fastest[j][i];
    return is_false(smooth);
}

/* Gives statuses to the live lanes that failed, and returns whether any did. */
INLINE bool flag_failures(const step_rates *by, mask live, mask unsolved, mask coarse, real *status)
{
    const mask lost = unsolved | is_false(all_finite(by->velocity, N) & all_finite(by->force, N));
    const mask failed = live & (lost | coarse);
    *status = pick(failed, pick(lost, STATUS(DIVERGED), STATUS(UNRESOLVED)), *status);
    return any_lane(failed);
}

#endif
