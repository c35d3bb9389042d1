/* A kernel as the back ends see it: source text for devices, and machine code for this CPU. */
#ifndef TT_HOST_KERNEL_H
#define TT_HOST_KERNEL_H

#include "host/stepping.h"
#include "kernels/launch.h"

typedef enum tt_isa {
    TT_BASELINE,
    TT_AVX2,
    TT_AVX512,
    TT_ISAS
} tt_isa;

/* One build of a kernel. */
typedef struct tt_cpu_code {
    size_t block; /* members in a call */
    void (*run_block)(tt_entry entry, const tt_launch *launch, void *state, const tt_u64 *steps,
                      tt_program_ref script, void *io, size_t first);
} tt_cpu_code;

/* How the CPU lays out a kernel's block of members. cmake/Kernels.cmake has the flags of each. */
typedef enum tt_block_layout {
    TT_VECTOR_BLOCK,        /* a few of the compiler's vectors, which suits generated code */
    TT_SINGLE_VECTOR_BLOCK, /* one, so that the stages of a small step stay in registers */
    TT_MEDIUM_VECTOR_BLOCK, /* more of them, for one long chain of operations */
    TT_LARGE_VECTOR_BLOCK,  /* the same, but loops where there are no vectors */
    TT_LOOP_BLOCK,          /* scalars, in loops that the compiler vectorizes */
    TT_LARGE_MODEL_BLOCK,   /* one vector, since a thread's stack and cache must hold the block */
    TT_BLOCK_LAYOUTS
} tt_block_layout;

/* As kernels/curve.h reads them. They are no part of a kernel's code. */
typedef struct tt_curves {
    const double *numbers;
    size_t count;
} tt_curves;

typedef struct tt_kernel {
    const char *defines; /* lines that come first, or NULL; built-in code is built without them */
    const char *model;   /* generated text that comes before the source, or NULL */
    const char *source;  /* a path for tt_source_expand */
    const tt_routines *interpreted; /* on the CPU, a program that is not among those lines */
    bool standalone;                /* it takes no steps, and has OpenCL entry points of its own */
    bool baseline_serves_all;       /* its baseline code is used rather than compile any other */
    tt_block_layout block;
    tt_curves curves;
    const tt_cpu_code *code[TT_ISAS][TT_PRECISIONS]; /* NULL where it is compiled at first use */
} tt_kernel;

#endif
