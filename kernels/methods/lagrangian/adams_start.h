/* The steps that Adams's method cannot take itself, by Prince's method of order 8. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_ADAMS_START_H
#define TT_KERNELS_METHODS_LAGRANGIAN_ADAMS_START_H

#include "kernels/methods/prince.h"

enum {
    EQUATIONS = N + RATES /* the velocities come first */
};

typedef const motion stage_context;

/* After a whole step at this mean acceleration. */
INLINE real velocity_after(const motion *m, int i, int j, real acceleration)
{
    return m->p[j].high[i] + mul_add(m->step[i], acceleration, m->p[j].low[i]);
}

OUT_OF_LINE void find_slopes(const motion *m, const lanes *mean, scalar node, lanes *slopes)
{
    EACH (i) {
        real lead[N], rates[2 * N + 1];
        point where;
        FOR (j, N) {
            lead[j] = mean[j][i];
            rates[j] = velocity_after(m, i, j, mean[N + j][i]);
        }
        place(m, i, lead, m->step[i], splat(node) * m->step[i], &where);
        find_rates(m, i, &where, rates, rates + N);
        keep_stage(slopes + EQUATIONS, i, &where, rates);
        FOR (j, EQUATIONS)
            slopes[j][i] = rates[j];
    }
}

#include "kernels/methods/runge_kutta.h"

/* Gives the mean slopes over the step, and those at its end. */
INLINE void take_all_stages(const motion *m, stage_slopes *slopes, lanes *mean, lanes *end)
{
    take_stages(m, 0, slopes, mean);
    for (int j = 0; j < EQUATIONS; j++)
        EACH (i)
            mean[j][i] = weighted_sum(WEIGHT, STAGES, slopes, j, i);
    find_slopes(m, (const lanes *)mean, 1, end);
}

OUT_OF_LINE void take_starting_steps(const motion *m, const masks chosen, attempt *pack)
{
    stage_slopes slopes;
    lanes mean[EQUATIONS], end[EQUATIONS + STAGE_ROWS];
    take_all_stages(m, &slopes, mean, end);
    EACH (i) {
        attempt *a = &pack[i];
        FOR (j, N) {
            a->by.velocity[j] = pick(chosen[i], mean[j][i], a->by.velocity[j]);
            a->by.force[j] = pick(chosen[i], mean[N + j][i], a->by.force[j]);
        }
        if (HAS_POWER)
            a->by.power = pick(chosen[i], mean[EQUATIONS - 1][i], a->by.power);
        FOR (j, RATES)
            a->rates[j] = pick(chosen[i], end[N + j][i], a->rates[j]);
    }
}

#endif
