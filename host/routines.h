/* A program's routines, both as instructions for the interpreter and as source for a compiler. */
#ifndef TT_HOST_ROUTINES_H
#define TT_HOST_ROUTINES_H

#include "kernels/opcode.h"
#include "kernels/program.h"

/* What an instruction can do besides a tt_operation. */
enum {
    TT_LOAD_NUMBER = TT_OPERATIONS,
    TT_LOAD, /* the register that is its first operand */
    TT_STORE /* its first operand, in the register that is its result */
};

enum {
    TT_MOST_TEMPORARIES = 2048 /* that the interpreter will keep on the stack */
};

/* Operands and results are temporaries, which last for one call. A routine stores last. */
typedef struct tt_instruction {
    int operation;
    int result, operands[3];
    double number;
} tt_instruction;

typedef struct tt_routines {
    tt_program program;
    const char *source; /* defines compiled_program and run_compiled */
    const tt_instruction *instructions;
    int temporaries;
    int starts[TT_FIRST_ACTION + TT_MOST_TRIGGERS + 1]; /* each ends where the next starts */
} tt_routines;

static inline int tt_routine_count(const tt_program *program)
{
    return TT_FIRST_ACTION + program->trigger_count - program->switch_count;
}

#endif
