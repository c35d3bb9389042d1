/* A kernel that is not built in, compiled for this CPU and loaded. */
#ifndef TT_HOST_JIT_MODULE_H
#define TT_HOST_JIT_MODULE_H

#include "host/kernel.h"
#include "host/target.h"

typedef struct tt_module {
    const tt_cpu_code *code;
    void *library;
} tt_module;

/* From the cache if it is there, and otherwise by way of the system's C compiler. */
tt_status tt_module_load(const tt_kernel *kernel, tt_isa isa, const tt_target *target,
                         tt_module *module, tt_error *error);

/* Accepts {0}. */
void tt_module_close(tt_module *module);

#endif
