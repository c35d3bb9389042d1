/* Building a kernel's source for an OpenCL device. */
#ifndef TT_HOST_OPENCL_PROGRAM_H
#define TT_HOST_OPENCL_PROGRAM_H

#include "host/opencl/device.h"

/* A work-item takes width x packs members. */
typedef struct tt_packing {
    int width, packs;
} tt_packing;

tt_packing tt_packing_for(const tt_device *device, const tt_target *target);

/* `program` may be set even on failure, and is then still to be released. */
tt_status tt_program_build(cl_context context, const tt_device *device, const tt_target *target,
                           const tt_kernel *kernel, cl_program *program, tt_error *error);

#endif
