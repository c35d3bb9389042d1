/* The OpenCL entry points, which follow a method's text. A work-item takes one block. */

INLINE rows my_rows(GLOBAL scalar *buffer, const tt_launch *launch)
{
    return (rows){buffer + get_global_id(0) * BLOCK_MEMBERS, launch->stride};
}

__kernel void start(tt_launch launch, GLOBAL scalar *state, GLOBAL scalar *inputs)
{
    march_start(&launch, my_rows(inputs, &launch), my_rows(state, &launch));
}

__kernel void advance(tt_launch launch, GLOBAL scalar *state)
{
    march_advance(&launch, my_rows(state, &launch));
}

__kernel void report(tt_launch launch, GLOBAL scalar *state, GLOBAL scalar *outputs)
{
    march_report(&launch, my_rows(state, &launch), my_rows(outputs, &launch));
}

/* A tt_kernel_shape. */
__kernel void count_rows(GLOBAL ulong *counts)
{
    counts[0] = INPUTS;
    counts[1] = QUANTITIES;
    counts[2] = STATE_ROWS;
}
