/* The interpreter of routines, which all kernels share. The build compiles this file for each
 * instruction set and precision, with TT_CODE naming the result. */
#include "host/routines.h"
#include "kernels/curve.h"
#include "kernels/operation.h"
#include "kernels/rows.h"

/* So many packs go through each instruction together. A block has fewer, or a multiple of them. */
enum {
    PACKS = 4
};

typedef real temporary[PACKS];

INLINE void execute(const tt_instruction *now, int packs, temporary *values, rows registers,
                    int curves)
{
    const int *from = now->operands;
    switch (now->operation) {
#define FOR_PACKS(statement)        \
    for (int i = 0; i < packs; i++) \
        (statement);                \
    return
#define OPERATE(operation)             \
    FOR_PACKS(values[now->result][i] = \
                  operate(operation, values[from[0]][i], values[from[1]][i], values[from[2]][i]))
    case TT_LOAD_NUMBER:
        FOR_PACKS(values[now->result][i] = splat((scalar)now->number));
    case TT_LOAD:
        FOR_PACKS(values[now->result][i] = row_get(registers, from[0], i));
    case TT_STORE:
        FOR_PACKS(row_set(registers, now->result, i, values[from[0]][i]));
    case TT_ADD:
        OPERATE(TT_ADD);
    case TT_MULTIPLY:
        OPERATE(TT_MULTIPLY);
    case TT_NEGATE:
        OPERATE(TT_NEGATE);
    case TT_ABS:
        OPERATE(TT_ABS);
    case TT_LARGER:
        OPERATE(TT_LARGER);
    case TT_CURVE:
        FOR_PACKS(values[now->result][i] = look_up(curves_in(registers, curves), values[from[0]][i],
                                                   values[from[1]][i], values[from[2]][i]));
    default:
        OPERATE((tt_operation)now->operation);
    }
}

tt_interpreter TT_CODE;

void TT_CODE(const tt_routines *routines, int routine, void *registers, tt_u64 stride, int members)
{
    temporary values[TT_MOST_TEMPORARIES];
    const tt_instruction *first = routines->instructions + routines->starts[routine];
    const tt_instruction *end = routines->instructions + routines->starts[routine + 1];
    const int packs = members < PACKS * TT_WIDTH ? members / TT_WIDTH : PACKS;
    for (int done = 0; done < members; done += PACKS * TT_WIDTH)
        for (const tt_instruction *now = first; now < end; now++)
            execute(now, packs, values, (rows){(scalar *)registers + done, stride},
                    routines->program.curves);
}
