/* What each entry point of a method's kernel does for the block that begins at item `first`. It
 * follows the method's text, and the back end's own entry points follow it. */
#ifndef TT_KERNELS_ENTRY_H
#define TT_KERNELS_ENTRY_H

#include "kernels/rows.h"

INLINE void swap_columns(const tt_launch *launch, GLOBAL scalar *state, GLOBAL const tt_swap *swaps,
                         tt_u64 first)
{
    for (tt_u64 row = 0; row < launch->state_rows; row++, state += launch->stride) {
        for (tt_u64 k = first; k < first + BLOCK_MEMBERS && k < launch->work; k++) {
            const scalar front = state[swaps[k].front];
            state[swaps[k].front] = state[swaps[k].back];
            state[swaps[k].back] = front;
        }
    }
}

INLINE rows rows_at(GLOBAL void *buffer, tt_u64 first, const tt_launch *launch)
{
    return (rows){(GLOBAL scalar *)buffer + first, launch->stride};
}

INLINE void run_entry(tt_entry entry, const tt_launch *launch, GLOBAL void *state,
                      GLOBAL const tt_u64 *steps, tt_program_ref script, GLOBAL void *io,
                      tt_u64 first)
{
    if (entry <= TT_REPORT)
        march(entry, launch, script, rows_at(state, first, launch), steps + first,
              rows_at(io, first, launch), first);
    else if (entry == TT_SWAP_MEMBERS)
        swap_columns(launch, state, io, first);
    else if (first == 0)
        *(GLOBAL tt_kernel_shape *)io =
            (tt_kernel_shape){INPUTS, QUANTITIES, STATE_ROWS, ADAPTIVE, LARGEST_ROW};
}

#endif
