/* The derivative of a one-segment step. Its equation is linear in the variation of the velocities,
 * with the same Jacobian as Newton's method has. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_ONE_SEGMENT_H
#define TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_ONE_SEGMENT_H

#include "kernels/methods/lagrangian/tangents/tangent.h"

#ifdef DIRECTIONS

/* Gives the residual of the varied equation and the mean forces, if the velocities vary by `v`. */
INLINE void vary_equation(const motion *m, int i, const stage *nodes, const lanes *own,
                          const real *v, real *residual, real *forces)
{
    FOR (j, N) {
        residual[j] = own[POSITIONED + j][i];
        forces[j] = K(0.0);
    }
    FOR (k, NODES) {
        variation x;
        real momenta[N], pull[N];
        read_variation(own, i, &x);
        FOR (j, POSITIONED)
            x.of[j] = mul_add(splat(NODE[k]) * m->step[i], v[j], x.of[j]);
        FOR (j, N)
            x.of[POSITIONED + j] = v[j];
        vary_momenta(m, i, &nodes[k], &x, momenta);
        vary_forces(m, i, &nodes[k], &x, pull);
        const real kick = splat(WEIGHT[k] * (1 - NODE[k])) * m->step[i];
        FOR (j, N) {
            residual[j] =
                mul_add(kick, pull[j], mul_add(splat(-WEIGHT[k]), momenta[j], residual[j]));
            forces[j] = mul_add(splat(WEIGHT[k]), pull[j], forces[j]);
        }
    }
}

/* The step left its nodes at its last guess, which is not near enough. */
INLINE void linearize_solution(const motion *m, int i, const real *v, stage *nodes, real *jacobian)
{
    real unused[N] = {0};
    FOR (k, NODES) {
        const real reach = splat(NODE[k]) * m->step[i];
        linearization l;
        FOR (j, N)
            nodes[k].v[j] = v[j];
        place(m, i, v, reach, reach, &nodes[k].where);
        linearize(m, i, &nodes[k].where, v, reach, &l);
        add_node(&l, k, m->step[i], unused, jacobian);
    }
}

/* With only the diagonal of the Jacobian, `v` is a first guess. It is improved until the updates
 * are rounding. */
INLINE void refine_variation(const motion *m, int i, const stage *nodes, const lanes *own,
                             const real *diagonal, real *v)
{
    mask pending = EVERY_LANE;
    for (int n = 0; n < MOST_JACOBI_ITERATIONS && any_lane(pending); n++) {
        real residual[N], unused[N], size = K(0.0), change = K(0.0);
        vary_equation(m, i, nodes, own, v, residual, unused);
        FOR (j, N) {
            const real update = residual[j] / diagonal[j];
            v[j] = pick(pending, v[j] + update, v[j]);
            size = greater(absolute(v[j]), size);
            change = greater(absolute(update), change);
        }
        pending &= change > RESIDUAL_ROUNDING * size;
    }
}

SHARED void method_vary(const method_state *s, const method_trial *t, tangent *all, lanes error)
{
    const motion *m = &s->m;
    EACH (i) {
        stage nodes[NODES];
        real jacobian[ENTRIES];
        linearize_solution(m, i, t->pack[i].by.velocity, nodes, jacobian);
        for (int d = 0; d < DIRECTIONS; d++) {
            const real none[N] = {0};
            real spoilt[ENTRIES], v[N], unused[N], slopes[PHASE];
            for (int j = 0; j < ENTRIES; j++)
                spoilt[j] = jacobian[j];
            vary_equation(m, i, nodes, all[d], none, v, unused);
            solve(spoilt, v, N);
            if (DIAGONAL)
                refine_variation(m, i, nodes, all[d], jacobian, v);
            vary_equation(m, i, nodes, all[d], v, unused, slopes + POSITIONED);
            FOR (j, POSITIONED)
                slopes[j] = v[j];
            move_tangent(m, i, slopes, all[d]);
        }
    }
}

#endif
#endif
