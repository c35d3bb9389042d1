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
                      tt_script script, void *io, size_t first);
} tt_cpu_code;

typedef struct tt_kernel {
    const char *defines; /* lines that come first, or NULL; built-in code is built without them */
    const char *model;   /* generated text that comes before the source, or NULL */
    const char *source;  /* a path for tt_source_expand */
    bool standalone;     /* it takes no steps, and has OpenCL entry points of its own */
    const tt_cpu_code *code[TT_ISAS][TT_PRECISIONS]; /* all NULL unless it is built in */
} tt_kernel;

#endif
