/* The OpenCL entry points, which follow a method's text. A work-item takes one block. */

#include "kernels/monitor/interpret.h"

OUT_OF_LINE void run_operations(tt_script script, int first, int end, rows registers)
{
    interpret(script.program, first, end, registers, TT_PACKS);
}

INLINE rows my_rows(GLOBAL scalar *buffer, const tt_launch *launch)
{
    return (rows){buffer + get_global_id(0) * BLOCK_MEMBERS, launch->stride};
}

__kernel void start(tt_launch launch, GLOBAL scalar *state, GLOBAL const tt_program *program,
                    GLOBAL scalar *inputs)
{
    march_start(&launch, (tt_script){program}, my_rows(inputs, &launch), my_rows(state, &launch));
}

__kernel void advance(tt_launch launch, GLOBAL scalar *state, GLOBAL const tt_program *program)
{
    march_advance(&launch, (tt_script){program}, my_rows(state, &launch));
}

__kernel void report(tt_launch launch, GLOBAL scalar *state, GLOBAL const tt_program *program,
                     GLOBAL scalar *outputs)
{
    march_report(&launch, (tt_script){program}, my_rows(state, &launch), my_rows(outputs, &launch));
}

/* A work-item takes one tt_swap. */
__kernel void swap_members(GLOBAL scalar *state, GLOBAL const uint2 *swaps, ulong count,
                           ulong stride, ulong row_count)
{
    if (get_global_id(0) >= count)
        return;
    const uint2 swap = swaps[get_global_id(0)];
    for (GLOBAL scalar *row = state; row < state + row_count * stride; row += stride) {
        const scalar front = row[swap.x];
        row[swap.x] = row[swap.y];
        row[swap.y] = front;
    }
}

/* A tt_kernel_shape. */
__kernel void count_rows(GLOBAL ulong *counts)
{
    counts[0] = INPUTS;
    counts[1] = QUANTITIES;
    counts[2] = STATE_ROWS;
}
