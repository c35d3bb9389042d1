/* The derivative of a step in the Nystrom form, and its error. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_NYSTROM_H
#define TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_NYSTROM_H

#include "kernels/methods/lagrangian/tangents/tangent.h"

#ifdef DIRECTIONS

/* The coordinates' slopes are the mean velocities on the way to the stage. */
SLOPES_FUNCTION void vary_stage(const motion *m, const lanes *kept, scalar node, const lanes *own,
                                real (*mean)[PHASE], real (*slopes)[PHASE])
{
    EACH (i) {
        stage at;
        variation x;
        recall_stage(kept, i, &at);
        read_variation(own, i, &x);
        FOR (j, N)
            x.of[N + j] = mul_add(m->step[i], mean[i][N + j], x.of[N + j]);
        vary_velocities(m, i, &at, &x, slopes[i]);
        FOR (j, N)
            x.of[j] = mul_add(splat(node) * m->step[i], slopes[i][j], x.of[j]);
        vary_forces(m, i, &at, &x, slopes[i] + N);
    }
}

#include "kernels/methods/lagrangian/tangents/stages.h"

SHARED void method_vary(const method_state *s, const method_trial *t, tangent *all, lanes error)
{
    for (int d = 0; d < DIRECTIONS; d++) {
        varied_slopes slopes;
        vary_stages(&s->m, &t->stages, all[d], &slopes);
        EACH (i) {
            real mean[PHASE], errors[PHASE];
            sum_varied_slopes(WEIGHT, STAGES, &slopes, i, mean);
            sum_varied_slopes(ERROR_WEIGHT, STAGES, &slopes, i, errors);
            FOR (j, N)
                mean[j] = slopes.of[STAGES - 1][i][j];
            error[i] = greater(relative_error(&s->m, i, all[d], mean, errors), error[i]);
            move_tangent(&s->m, i, mean, all[d]);
        }
    }
}

#endif
#endif
