/* Building a kernel's source for an OpenCL device. */
#ifndef TT_HOST_OPENCL_PROGRAM_H
#define TT_HOST_OPENCL_PROGRAM_H

#include "host/jit/cache.h"
#include "host/opencl/device.h"

/* A work-item takes width x packs members. */
typedef struct tt_packing {
    int width, packs;
} tt_packing;

tt_packing tt_packing_for(const tt_device *device, const tt_target *target,
                          const tt_kernel *kernel);

#define TT_OPENCL_OPTIONS "-cl-std=CL1.2 -w"

/* In these two `program` may be set even on failure, and is then still to be released. */
tt_status tt_program_compile(cl_context context, const tt_device *device, const char *source,
                             const char *options, cl_program *program, tt_error *error);
tt_status tt_program_build(cl_context context, const tt_device *device, const tt_target *target,
                           const tt_kernel *kernel, cl_program *program, tt_error *error);

/* Only the compiler knows how many rows a kernel has, so this asks the program itself. */
tt_status tt_program_shape(cl_context context, cl_command_queue queue, cl_program program,
                           tt_kernel_shape *shape, tt_error *error);

/* PoCL can crash when processes fill its cache at once. It compiles when a program is built and at
 * each kernel's first launch, so hold this lock then. On other platforms it holds nothing. */
tt_status tt_program_lock(const tt_device *device, tt_poll poll, tt_lock *lock, tt_error *error);

#endif
