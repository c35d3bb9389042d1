/* The derivative of Adams's steps. A tangent's own rows are the differences of its accelerations,
 * each order after the last. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_ADAMS_H
#define TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_ADAMS_H

#define OWN_TANGENT_ROWS (DIFFERENCES * N)

#include "kernels/methods/lagrangian/tangents/prince.h"

#ifdef DIRECTIONS

/* Gives the mean slopes, and the accelerations at the end. */
INLINE void vary_adams_step(const motion *m, int i, const attempt *a, const lanes *own, real *mean,
                            real *rates)
{
    const real h = m->step[i];
    real once[N] = {0}, twice[N] = {0}, end[N] = {0};
    for (int k = DIFFERENCES - 1; k >= 0; k--) {
        FOR (j, N) {
            once[j] = mul_add(splat(ONCE[k]), own[PHASE + k * N + j][i], once[j]);
            twice[j] = mul_add(splat(TWICE[k]), own[PHASE + k * N + j][i], twice[j]);
            end[j] += own[PHASE + k * N + j][i];
        }
    }
    FOR (j, PHASE)
        mean[j] =
            j < POSITIONED ? mul_add(h, twice[j], own[POSITIONED + j][i]) : once[j - POSITIONED];
    FOR (k, 2) {
        variation x;
        read_variation(own, i, &x);
        FOR (j, PHASE)
            x.of[j] = mul_add(h, mean[j], x.of[j]);
        model_vary_accelerations(m->constants, i, a->points[k].at, a->velocities[k], x.of, rates);
        FOR (j, N)
            mean[POSITIONED + j] = mul_add(splat(ONCE[DIFFERENCES]), rates[j] - end[j], once[j]);
        FOR (j, k == 0 ? POSITIONED : 0)
            mean[j] = mul_add(splat(TWICE[DIFFERENCES]) * h, rates[j] - end[j], mean[j]);
    }
}

/* The same for the chosen lanes, by Prince's method. These steps are few, so their stages are taken
 * again rather than kept. */
OUT_OF_LINE void vary_starting_steps(const motion *m, const masks chosen, const lanes *own,
                                     real (*mean)[PHASE], real (*rates)[N])
{
    stage_slopes stages;
    varied_slopes slopes;
    lanes sums[EQUATIONS], end[EQUATIONS + STAGE_ROWS];
    real varied[TT_PACKS][PHASE], last[TT_PACKS][PHASE];
    take_all_stages(m, &stages, sums, end);
    vary_stages(m, &stages, own, &slopes);
    EACH (i)
        sum_varied_slopes(WEIGHT, STAGES, &slopes, i, varied[i]);
    vary_stage(m, end + EQUATIONS, 1, own, varied, last);
    EACH (i) {
        FOR (j, PHASE)
            mean[i][j] = pick(chosen[i], varied[i][j], mean[i][j]);
        FOR (j, N)
            rates[i][j] = pick(chosen[i], last[i][POSITIONED + j], rates[i][j]);
    }
}

INLINE void take_differences(int i, const real *rates, lanes *own)
{
    FOR (j, N) {
        real difference = rates[j];
        FOR (k, DIFFERENCES) {
            const real earlier = own[PHASE + k * N + j][i];
            own[PHASE + k * N + j][i] = difference;
            difference -= earlier;
        }
    }
}

SHARED void method_vary(const method_state *s, const method_trial *t, tangent *all, lanes error)
{
    masks starting;
    EACH (i)
        starting[i] = s->known[i] < splat(DIFFERENCES);
    for (int d = 0; d < DIRECTIONS; d++) {
        real mean[TT_PACKS][PHASE], rates[TT_PACKS][N];
        EACH (i)
            vary_adams_step(&s->m, i, &t->pack[i], all[d], mean[i], rates[i]);
        if (any_member(starting))
            vary_starting_steps(&s->m, starting, all[d], mean, rates);
        EACH (i) {
            move_tangent(&s->m, i, mean[i], all[d]);
            take_differences(i, rates[i], all[d]);
        }
    }
}

#endif
#endif
