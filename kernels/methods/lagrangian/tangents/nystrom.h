/* The derivative of the stages of the Nystrom form. */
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

#endif
#endif
