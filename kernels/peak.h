/* Nothing but fused multiply-adds, to measure what a back end can do at best. It has the entry
 * points of march.h, so it is built and launched just as the real kernels are. */
#ifndef TT_KERNELS_PEAK_H
#define TT_KERNELS_PEAK_H

#include "kernels/rows.h"

/* Independent chains: more than latency times ports, and fewer than there are registers. */
enum {
    INPUTS = 0,
    QUANTITIES = 0,
    STATE_ROWS = 12,
    ROUNDS = TT_PEAK_FLOPS / (2 * STATE_ROWS)
};

INLINE void march_start(const tt_launch *launch, rows inputs, rows state)
{
    (void)launch, (void)inputs;
    for (int row = 0; row < STATE_ROWS; row++)
        EACH (i)
            row_set(state, row, i, K(0.0));
}

INLINE void multiply_and_add(lanes *chains, int i)
{
    UNROLL
    for (int round = 0; round < ROUNDS; round++) {
        UNROLL
        for (int row = 0; row < STATE_ROWS; row++)
            chains[row][i] = mul_add(chains[row][i], K(0.75), K(0.75));
    }
}

INLINE void march_advance(const tt_launch *launch, rows state)
{
    lanes chains[STATE_ROWS];
    for (int row = 0; row < STATE_ROWS; row++)
        EACH (i)
            chains[row][i] = row_get(state, row, i);
    for (tt_u64 step = launch->step; step < launch->last_step; step++)
        EACH (i)
            multiply_and_add(chains, i);
    for (int row = 0; row < STATE_ROWS; row++)
        EACH (i)
            row_set(state, row, i, chains[row][i]);
}

INLINE void march_report(const tt_launch *launch, rows state, rows outputs)
{
    (void)launch, (void)state, (void)outputs;
}

#endif
