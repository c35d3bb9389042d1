/* A method's kernel, compiled for a device that is open for it. */
#ifndef TT_HOST_COMPILED_KERNEL_H
#define TT_HOST_COMPILED_KERNEL_H

#include "host/device.h"

typedef struct tt_compiled_kernel {
    tt_device *device;
    tt_executable *executable;
    tt_kernel_shape shape;
    tt_curves curves;
} tt_compiled_kernel;

typedef struct tt_monitoring {
    const tt_routines *routines; /* or NULL */
    bool worth_compiling;        /* if not, the CPU interprets them */
} tt_monitoring;

/* It serves only plans with this program, which must outlive it, as must its curves. */
tt_status tt_compiled_kernel_open(const tt_target *target, const tt_kernel *source,
                                  tt_monitoring monitoring, tt_compiled_kernel **kernel,
                                  tt_error *error);

/* Accepts NULL. */
void tt_compiled_kernel_close(tt_compiled_kernel *kernel);

#endif
