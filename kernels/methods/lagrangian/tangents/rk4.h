/* The derivative of the classical Runge-Kutta step. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_RK4_H
#define TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_RK4_H

#include "kernels/methods/lagrangian/tangents/tangent.h"

#ifdef DIRECTIONS

INLINE void method_vary(const method_state *s, const method_trial *t, tangent *all, lanes error)
{
    const motion *m = &s->m;
    for (int d = 0; d < DIRECTIONS; d++) {
        EACH (i) {
            real slopes[PHASE] = {0}, mean[PHASE] = {0};
            for (int k = 0; k < 4; k++) {
                variation x;
                stage at;
                recall_stage(t->stages[k], i, &at);
                read_variation(all[d], i, &x);
                FOR (j, PHASE)
                    x.of[j] = mul_add(splat(NODE[k]) * m->step[i], slopes[j], x.of[j]);
                vary_slopes(m, i, &at, &x, slopes);
                FOR (j, PHASE)
                    mean[j] = mul_add(splat(SIXTHS[k] / 6), slopes[j], mean[j]);
            }
            move_tangent(m, i, mean, all[d]);
        }
    }
}

#endif
#endif
