/* A method's kernel, compiled for a device that is open for it. */
#ifndef TT_HOST_DEVICE_KERNEL_H
#define TT_HOST_DEVICE_KERNEL_H

#include "host/device.h"

typedef struct tt_device_kernel {
    tt_device *device;
    tt_executable *executable;
    tt_kernel_shape shape;
} tt_device_kernel;

/* It serves only plans with this program or with none, so that it need compile no more. */
tt_status tt_device_kernel_open(const tt_target *target, const tt_kernel *source,
                                const tt_program *program, tt_device_kernel **kernel,
                                tt_error *error);

/* Accepts NULL. */
void tt_device_kernel_close(tt_device_kernel *kernel);

#endif
