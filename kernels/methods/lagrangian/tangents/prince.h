/* The derivative of the stages of Prince's method, on the coordinates and what goes with them. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_PRINCE_H
#define TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_PRINCE_H

#include "kernels/methods/lagrangian/tangents/tangent.h"

#ifdef DIRECTIONS

OUT_OF_LINE void vary_stage(const motion *m, const lanes *kept, scalar node, const lanes *own,
                            real (*mean)[PHASE], real (*slopes)[PHASE])
{
    EACH (i) {
        stage at;
        variation x;
        recall_stage(kept, i, &at);
        read_variation(own, i, &x);
        FOR (j, PHASE)
            x.of[j] = mul_add(m->step[i], mean[i][j], x.of[j]);
        vary_slopes(m, i, &at, &x, slopes[i]);
    }
}

#include "kernels/methods/lagrangian/tangents/stages.h"

#endif
#endif
