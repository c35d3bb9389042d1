/* One build of one kernel. The build compiles this file for each kernel, instruction set and
 * precision, with TT_MODEL and TT_KERNEL naming the source and TT_CODE the result. At run time
 * their text is put before this file's instead. */
#ifdef TT_MODEL
#include TT_MODEL
#endif
#ifdef TT_KERNEL
#include TT_KERNEL
#endif

#include "host/kernel.h"

OUT_OF_LINE void run_operations(tt_script script, int first, int end, rows registers)
{
    script.interpret(script.program, first, end, registers.first, registers.stride, BLOCK_MEMBERS);
}

static rows rows_at(void *buffer, size_t first, const tt_launch *launch)
{
    return (rows){(scalar *)buffer + first, launch->stride};
}

static void run(tt_entry entry, const tt_launch *shared, tt_script script, void *state, void *io,
                size_t first)
{
    const tt_launch launch = *shared; /* a copy, which no store to a buffer can alias */
    if (entry == TT_START)
        march_start(&launch, script, rows_at(io, first, &launch), rows_at(state, first, &launch));
    else if (entry == TT_ADVANCE)
        march_advance(&launch, script, rows_at(state, first, &launch));
    else
        march_report(&launch, script, rows_at(state, first, &launch), rows_at(io, first, &launch));
}

const tt_cpu_code TT_CODE = {{INPUTS, QUANTITIES, STATE_ROWS}, BLOCK_MEMBERS, run};
