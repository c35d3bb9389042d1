/* A method's kernel, compiled for a device that is open for it. */
#ifndef TT_HOST_COMPILED_KERNEL_H
#define TT_HOST_COMPILED_KERNEL_H

#include "host/device.h"

typedef struct tt_compiled_kernel {
    tt_device *device;
    tt_executable *executable;
    tt_kernel_shape shape;
} tt_compiled_kernel;

/* It serves only plans with this program or with none, so that it need compile no more. */
tt_status tt_compiled_kernel_open(const tt_target *target, const tt_kernel *source,
                                  const tt_program *program, tt_compiled_kernel **kernel,
                                  tt_error *error);

/* Accepts NULL. */
void tt_compiled_kernel_close(tt_compiled_kernel *kernel);

#endif
