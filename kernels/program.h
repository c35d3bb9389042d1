/* A study's `record` and `stop` as data that a kernel interprets, so that they need no compiler.
 *
 * The result of instruction k is register k, which is a row of the state. A signal is a register
 * that is followed through time. */
#ifndef TT_KERNELS_PROGRAM_H
#define TT_KERNELS_PROGRAM_H

#include "kernels/integers.h"
#include "kernels/opcode.h"

enum {
    TT_MOST_INSTRUCTIONS = 2000,
    TT_MOST_SIGNALS = 256
};

/* What an instruction can do besides a tt_operation. */
enum {
    TT_LOAD_NUMBER = TT_OPERATIONS,
    TT_LOAD_INPUT,
    TT_LOAD_QUANTITY,
    TT_LOAD_TIME
};

typedef struct tt_instruction {
    int operation;
    int operands[3];  /* registers; or first, which of the model's inputs or quantities to load */
    tt_u64 number[2]; /* the bits of a double, and of a float */
} tt_instruction;

typedef enum tt_record_kind {
    TT_RECORD_MIN,
    TT_RECORD_MAX,
    TT_RECORD_MEAN,
    TT_RECORD_STD
} tt_record_kind;

typedef struct tt_signal {
    int source;      /* its register */
    int kind;        /* of a record */
    int saved_state; /* of a min or a max: which copy of the state holds its next peak */
    int plain;       /* whether it is just one of the model's quantities, and a smooth one */
} tt_signal;

/* The instructions come in four runs: loads of what is constant for a member, operations on those,
 * loads of what varies, and the other operations. The signals are the records, the event
 * functions and the auxiliaries. A member stops when any event function is above 0, and one may
 * peak sharply where an auxiliary rises through 0. */
typedef struct tt_program {
    tt_u64 wanted; /* a bit for each quantity that is loaded; the top one is for all from there */
    int given_end, constant_end, load_end, end;
    int record_count, event_end, signal_count;
    int saved_state_count;
    int plain; /* whether it has only plain records */
    tt_signal signals[TT_MOST_SIGNALS];
    tt_instruction instructions[TT_MOST_INSTRUCTIONS];
} tt_program;

/* In the state, the method's rows are followed by the monitor's own, the registers, each signal's
 * rows, and the saved states. */
enum {
    TT_MONITOR_ROWS = 3,
    TT_SIGNAL_ROWS = 14
};

#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
typedef struct tt_program_ref {
    __global const tt_program *program;
} tt_program_ref;
#else
/* Carries out some operations for the members of one block. On the CPU all kernels share one build
 * of it, which spares each of them the elementary functions. */
typedef void tt_interpreter(const tt_program *program, int first, int end, void *registers,
                            tt_u64 stride, int members);

/* A program, and the means to run it. */
typedef struct tt_program_ref {
    const tt_program *program;
    tt_interpreter *interpret;
} tt_program_ref;
#endif

#endif
