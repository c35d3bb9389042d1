/* The derivative of the stages of runge_kutta.h, at the points that they have kept.
 *
 * The including file gives vary_stage. That takes a stage, its node, a tangent, and the variation
 * of the mean slopes that lead to the stage; and it gives the variation of the slopes there. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_STAGES_H
#define TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_STAGES_H

#ifdef DIRECTIONS

typedef struct {
    real of[STAGES][TT_PACKS][PHASE];
} varied_slopes;

INLINE void sum_varied_slopes(CONSTANT_POINTER scalar *weights, int count,
                              const varied_slopes *slopes, int i, real *sums)
{
    FOR (j, PHASE)
        sums[j] = K(0.0);
    UNROLL
    for (int k = 0; k < count; k++)
        if (weights[k] != 0)
            FOR (j, PHASE)
                sums[j] = mul_add(splat(weights[k]), slopes->of[k][i][j], sums[j]);
}

INLINE void vary_stages(const motion *m, const stage_slopes *kept, const lanes *own,
                        varied_slopes *slopes)
{
    UNROLL
    for (int k = 0; k < STAGES; k++) {
        real mean[TT_PACKS][PHASE];
        EACH (i)
            sum_varied_slopes(COUPLING[k], k, slopes, i, mean[i]);
        vary_stage(m, kept->of[k] + EQUATIONS, NODE[k], own, mean, slopes->of[k]);
    }
}

#endif
#endif
