/* A method's kernel, compiled for a device that is open for it. */
#ifndef TT_HOST_INTEGRATOR_H
#define TT_HOST_INTEGRATOR_H

#include "host/device.h"

typedef struct tt_integrator {
    tt_device *device;
    tt_executable *executable;
    tt_kernel_shape shape;
} tt_integrator;

/* It serves only plans with this program or with none, so that it need compile no more. */
tt_status tt_integrator_open(const tt_target *target, const tt_kernel *kernel,
                             const tt_program *program, tt_integrator **integrator,
                             tt_error *error);

/* Accepts NULL. */
void tt_integrator_close(tt_integrator *integrator);

#endif
