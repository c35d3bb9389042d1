/* Nothing but fused multiply-adds, to measure what a back end can do at best. It has the entry
 * points of march.h, so it is built and launched just as the real kernels are. */
#ifndef TT_KERNELS_PEAK_H
#define TT_KERNELS_PEAK_H

#include "kernels/rows.h"

/* Independent chains: more than latency times ports, and fewer than there are registers. */
enum {
    INPUTS = 0,
    QUANTITIES = 0,
    ADAPTIVE = 0,
    LARGEST_ROW = 0,
    CHAINS = 12,
    STATE_ROWS = 1 + CHAINS, /* after the status */
    ROUNDS = TT_PEAK_FLOPS / (2 * CHAINS)
};

INLINE void start_chains(rows state)
{
    for (int row = 0; row < STATE_ROWS; row++)
        EACH (i)
            row_set(state, row, i, K(0.0));
}

INLINE void multiply_and_add(lanes *chains, int i)
{
    UNROLL
    for (int round = 0; round < ROUNDS; round++) {
        UNROLL
        for (int row = 0; row < CHAINS; row++)
            chains[row][i] = mul_add(chains[row][i], K(0.75), K(0.75));
    }
}

INLINE void advance_chains(const tt_launch *launch, rows state)
{
    lanes chains[CHAINS];
    for (int row = 0; row < CHAINS; row++)
        EACH (i)
            chains[row][i] = row_get(state, 1 + row, i);
    for (tt_u64 step = 0; step < launch->work; step++)
        EACH (i)
            multiply_and_add(chains, i);
    for (int row = 0; row < CHAINS; row++)
        EACH (i)
            row_set(state, 1 + row, i, chains[row][i]);
}

INLINE void march(tt_entry entry, const tt_launch *launch, tt_program_ref script, rows state,
                  GLOBAL const tt_u64 *steps, rows io, tt_u64 first)
{
    (void)script, (void)steps, (void)io, (void)first;
    if (entry == TT_START)
        start_chains(state);
    else if (entry == TT_ADVANCE)
        advance_chains(launch, state);
}

#endif
