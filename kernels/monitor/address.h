/* How generated code learns where the curves are, given that OpenCL C has no global variables.
 *
 * The address is the first of a block's constants, the last of what a method is given, and some of
 * a program's registers. All those are in rows of the state, which outlast the address. So each
 * launch begins by writing it in every lane of every such row, and ends by erasing it. */
#ifndef TT_KERNELS_MONITOR_ADDRESS_H
#define TT_KERNELS_MONITOR_ADDRESS_H

#include "kernels/monitor/registers.h"

#ifndef HAS_CURVES
#define WITH_CURVES(statement) (void)0
#else
#define WITH_CURVES(statement) statement

/* From the state to the registers and the saved states. */
INLINE void spread_address(const monitor *m)
{
    for (int part = 0; part < TT_ADDRESS_PARTS; part++) {
        const int row = ROW_OF(MODEL_CONSTANTS) + part;
        EACH (i)
            register_set(m, PROGRAM(m)->curves + part, i, row_get(m->state, row, i));
        for (int k = 0; k < PROGRAM(m)->saved_state_count; k++)
            EACH (i)
                register_set(m, PROGRAM(m)->register_count + k * STATE_ROWS + row, i,
                             row_get(m->state, row, i));
    }
}

INLINE void write_address(const monitor *m, bool has_program, tt_u64 address)
{
    for (int part = 0; part < TT_ADDRESS_PARTS; part++)
        EACH (i)
            row_set(m->state, ROW_OF(MODEL_CONSTANTS) + part, i,
                    splat(address_part(address, part)));
    if (has_program)
        spread_address(m);
}

INLINE void give_address(const monitor *m, dd_lanes *given)
{
    for (int part = 0; part < TT_ADDRESS_PARTS; part++)
        EACH (i)
            dd_set(&given[INPUTS + DISCRETES - TT_ADDRESS_PARTS + part], i,
                   dd_from(row_get(m->state, ROW_OF(MODEL_CONSTANTS) + part, i)));
}
#endif

#endif
