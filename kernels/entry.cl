/* The OpenCL entry points, which follow a method's text. A work-item takes one block. */

#include "kernels/entry.h"

#define ENTRY_PARAMETERS \
    tt_launch launch, GLOBAL scalar *state, GLOBAL const tt_u64 *steps, GLOBAL scalar *io
#define RUN_ENTRY(entry) \
    run_entry(entry, &launch, state, steps, 0, io, get_global_id(0) * BLOCK_MEMBERS)

__kernel void start(ENTRY_PARAMETERS)
{
    RUN_ENTRY(TT_START);
}

__kernel void advance(ENTRY_PARAMETERS)
{
    RUN_ENTRY(TT_ADVANCE);
}

__kernel void report(ENTRY_PARAMETERS)
{
    RUN_ENTRY(TT_REPORT);
}

__kernel void swap_members(ENTRY_PARAMETERS)
{
    RUN_ENTRY(TT_SWAP_MEMBERS);
}

__kernel void count_rows(ENTRY_PARAMETERS)
{
    RUN_ENTRY(TT_COUNT_ROWS);
}
