/* Carries out a program's operations, each for a whole block before the next. */
#ifndef TT_KERNELS_MONITOR_INTERPRET_H
#define TT_KERNELS_MONITOR_INTERPRET_H

#include "kernels/operation.h"
#include "kernels/rows.h"

/* A build for one program lists its operations, and so compiles no others. */
#ifdef TT_OPERATIONS_USED
#define USED(operation) \
    case operation:     \
        return operate((tt_operation)operation, a, b, c);

INLINE real operate_as_used(int operation, real a, real b, real c)
{
    switch (operation) {
    default:
        return NOT_A_NUMBER;
        TT_OPERATIONS_USED
    }
}
#else
INLINE real operate_as_used(int operation, real a, real b, real c)
{
    return operate((tt_operation)operation, a, b, c);
}
#endif

OUT_OF_LINE void interpret(GLOBAL const tt_program *program, int first, int end, rows registers,
                           int packs)
{
    for (int k = first; k < end; k++) {
        const tt_instruction now = program->instructions[k];
        for (int i = 0; i < packs; i++) {
            const real a = row_get(registers, now.operands[0], i);
            const real b = row_get(registers, now.operands[1], i);
            const real c = row_get(registers, now.operands[2], i);
            row_set(registers, k, i, operate_as_used(now.operation, a, b, c));
        }
    }
}

#endif
