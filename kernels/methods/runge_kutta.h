/* The stages of an explicit embedded pair, for any equations.
 *
 * The including file gives a tableau (STAGES, NODE and COUPLING), the number of EQUATIONS, and
 * find_slopes. That takes a `stage_context`, the mean slopes that lead from the start of the step
 * to a stage, and the stage's node; and it gives the slopes there. After them it
 * may keep STAGE_ROWS of its own. */
#ifndef TT_KERNELS_METHODS_RUNGE_KUTTA_H
#define TT_KERNELS_METHODS_RUNGE_KUTTA_H

#ifndef STAGE_ROWS
#define STAGE_ROWS 0
#endif

typedef struct {
    lanes of[STAGES][EQUATIONS + STAGE_ROWS];
} stage_slopes;

/* Over the first `count` stages. Once it is unrolled, a weight of 0 costs nothing. */
INLINE real weighted_sum(CONSTANT_POINTER scalar *weights, int count, const stage_slopes *slopes,
                         int j, int i)
{
    real sum = splat(weights[0]) * slopes->of[0][j][i];
    UNROLL
    for (int k = 1; k < count; k++)
        if (weights[k] != 0)
            sum = mul_add(splat(weights[k]), slopes->of[k][j][i], sum);
    return sum;
}

/* The slopes of the stages before `first` are known. `mean` is left as the last stage had it. */
INLINE void take_stages(stage_context *context, int first, stage_slopes *slopes, lanes *mean)
{
    UNROLL
    for (int k = first; k < STAGES; k++) {
        UNROLL_ROWS
        for (int j = 0; j < EQUATIONS; j++)
            EACH (i)
                mean[j][i] = k == 0 ? K(0.0) : weighted_sum(COUPLING[k], k, slopes, j, i);
        find_slopes(context, (const lanes *)mean, NODE[k], slopes->of[k]);
    }
}

#endif
