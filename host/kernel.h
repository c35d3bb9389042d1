/* A kernel as the back ends see it: source text for devices, and machine code for this CPU. */
#ifndef TT_HOST_KERNEL_H
#define TT_HOST_KERNEL_H

#include "host/plan.h"
#include "kernels/launch.h"

typedef enum tt_isa {
    TT_BASELINE,
    TT_AVX2,
    TT_AVX512,
    TT_ISAS
} tt_isa;

typedef enum tt_entry {
    TT_START,
    TT_ADVANCE,
    TT_REPORT,
    TT_ENTRIES
} tt_entry;

/* Rows are counted as launch.h lays them out. */
typedef struct tt_kernel_shape {
    size_t inputs;     /* the model's */
    size_t quantities; /* the model's */
    size_t state_rows; /* apart from those of a program */
} tt_kernel_shape;

/* One build of a kernel. */
typedef struct tt_cpu_code {
    tt_kernel_shape shape;
    size_t block; /* members in a call */
    /* Runs the block that begins at member `first`. `io` is the inputs or the outputs. */
    void (*run)(tt_entry entry, const tt_launch *launch, tt_script script, void *state, void *io,
                size_t first);
} tt_cpu_code;

typedef struct tt_kernel {
    const char *defines; /* lines that come first, or NULL; built-in code is built without them */
    const char *model;   /* generated text that comes before the source, or NULL */
    const char *source;  /* a path for tt_source_expand */
    const tt_cpu_code *code[TT_ISAS][TT_PRECISIONS]; /* all NULL unless it is built in */
} tt_kernel;

#endif
