/* The derivative of a splitting's drifts and kicks, at the stages that the step has kept. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_SPLIT_H
#define TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_SPLIT_H

#include "kernels/methods/lagrangian/tangents/tangent.h"

#ifdef DIRECTIONS

INLINE void vary_drift(const motion *m, int i, real span, const real *velocities, variation *x)
{
    stage at;
    real v[N];
    FOR (j, VARIED_MASS ? N : 0)
        at.v[j] = velocities[j];
    vary_velocities(m, i, &at, x, v);
    FOR (j, N)
        x->of[j] = mul_add(span, v[j], x->of[j]);
}

INLINE void vary_kick(const motion *m, int i, real span, const point *where, variation *x)
{
    real forces[N];
    model_vary_forces(m->constants, i, where->at, 0, x->of, forces);
    FOR (j, N)
        x->of[N + j] = mul_add(span, forces[j], x->of[N + j]);
}

INLINE void vary_stages(const motion *restrict m, const method_trial *restrict t,
                        lanes *restrict own)
{
    variation x[TT_PACKS];
    EACH_IN_REGISTERS (i) {
        read_variation(own, i, &x[i]);
        vary_drift(m, i, splat(drifts[0]) * m->step[i], t->velocities[0][i], &x[i]);
    }
    for (int k = 0; k < KICKS; k++) {
        const real kick_weight = splat(kicks[MIRRORED(k, KICKS)]);
        const real drift_weight = splat(drifts[MIRRORED(k + 1, KICKS + 1)]);
        EACH_IN_REGISTERS (i) {
            vary_kick(m, i, kick_weight * m->step[i], &t->points[k][i], &x[i]);
            vary_drift(m, i, drift_weight * m->step[i], t->velocities[k + 1][i], &x[i]);
        }
    }
    EACH_IN_REGISTERS (i)
        FOR (j, PHASE)
            own[j][i] = x[i].of[j];
}

SHARED void method_vary(const method_state *s, const method_trial *t, tangent *all, lanes error)
{
    for (int d = 0; d < DIRECTIONS; d++)
        vary_stages(&s->m, t, all[d]);
}

#endif
#endif
