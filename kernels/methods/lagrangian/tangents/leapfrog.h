/* The derivative of leapfrog's kick, drift and kick. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_LEAPFROG_H
#define TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_LEAPFROG_H

#include "kernels/methods/lagrangian/tangents/tangent.h"

#ifdef DIRECTIONS

INLINE void vary_half_kick(const motion *m, int i, const stage *at, variation *x)
{
    real forces[N];
    vary_forces(m, i, at, x, forces);
    FOR (j, N)
        x->of[N + j] = mul_add(K(0.5) * m->step[i], forces[j], x->of[N + j]);
}

INLINE void method_vary(const method_state *s, const method_trial *t, tangent *all, lanes error)
{
    const motion *m = &s->m;
    EACH (i) {
        stage ends[2];
        FOR (k, 2) {
            const real reach = k ? m->step[i] : K(0.0);
            FOR (j, N)
                ends[k].v[j] = t->by[i].velocity[j];
            place(m, i, ends[k].v, reach, reach, &ends[k].where);
        }
        for (int d = 0; d < DIRECTIONS; d++) {
            variation x;
            real v[N];
            read_variation(all[d], i, &x);
            vary_half_kick(m, i, &ends[0], &x);
            vary_velocities(m, i, &ends[0], &x, v);
            FOR (j, N)
                x.of[j] = mul_add(m->step[i], v[j], x.of[j]);
            vary_half_kick(m, i, &ends[1], &x);
            FOR (j, PHASE)
                all[d][j][i] = x.of[j];
        }
    }
}

#endif
#endif
