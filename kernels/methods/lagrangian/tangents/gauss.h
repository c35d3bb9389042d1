/* The derivative of a Gauss step. Its equations are linear in the variations of the nodes'
 * velocities, with the same Jacobian as Newton's method has. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_GAUSS_H
#define TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_GAUSS_H

#include "kernels/methods/lagrangian/tangents/tangent.h"

#ifdef DIRECTIONS

/* Gives the residuals of the varied equations and the forces, if the velocities vary by `v`. */
OUT_OF_LINE void vary_path(const motion *m, int i, const attempt *a, const lanes *own,
                           const real *v, real *residual, real *forces)
{
    real mean[N];
    for (int k = 0; k < NODES; k++) {
        variation x;
        read_variation(own, i, &x);
        combine(COUPLING[k], v, mean);
        FOR (j, POSITIONED)
            x.of[j] = mul_add(m->step[i], mean[j], x.of[j]);
        FOR (j, N)
            x.of[POSITIONED + j] = v[k * N + j];
        model_vary_momenta(m->constants, i, a->nodes[k].at, a->v + k * N, x.of, residual + k * N);
        model_vary_forces(m->constants, i, a->nodes[k].at, a->v + k * N, x.of, forces + k * N);
    }
    for (int k = 0; k < NODES; k++) {
        combine(COUPLING[k], forces, mean);
        FOR (j, N)
            residual[k * N + j] =
                mul_add(m->step[i], mean[j], own[POSITIONED + j][i]) - residual[k * N + j];
    }
}

OUT_OF_LINE void vary_pack(const motion *m, int i, const attempt *solved, tangent *all)
{
    attempt a = *solved;
    misfit fit;
    real jacobian[UNKNOWNS * UNKNOWNS], spoilt[UNKNOWNS * UNKNOWNS];
    for (int k = 0; k < UNKNOWNS; k++)
        a.guess[k] = a.v[k];
    linearize_path(m, i, &a, &fit, jacobian);
    for (int d = 0; d < DIRECTIONS; d++) {
        const real none[UNKNOWNS] = {0};
        real v[UNKNOWNS], forces[UNKNOWNS], slopes[2 * N];
        for (int entry = 0; entry < UNKNOWNS * UNKNOWNS; entry++)
            spoilt[entry] = jacobian[entry];
        vary_path(m, i, &a, all[d], none, v, forces);
        solve(spoilt, v, UNKNOWNS);
        vary_path(m, i, &a, all[d], v, fit.residual, forces);
        combine(WEIGHT, v, slopes);
        combine(WEIGHT, forces, slopes + POSITIONED);
        move_tangent(m, i, slopes, all[d]);
    }
}

INLINE void method_vary(const method_state *s, const method_trial *t, tangent *all, lanes error)
{
    EACH (i)
        vary_pack(&s->m, i, &t->pack[i], all);
}

#endif
#endif
