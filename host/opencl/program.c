#include "host/opencl/program.h"

#include "host/source.h"

#include <stdlib.h>
#include <string.h>

/* A GPU hides latency by switching between work-items. A CPU device runs one work-item at a time,
 * and does not vectorize across them, so each needs a whole block of independent vectors. */
tt_packing tt_packing_for(const tt_device *device, const tt_target *target)
{
    int width = 1;
    if (target->width > 0)
        width = target->width;
    else if (device->is_cpu)
        while (width < 16 && (cl_uint)width < device->widths[target->precision])
            width *= 2;
    return (tt_packing){width, device->is_cpu && width > 1 ? TT_GRANULE / width : 1};
}

static tt_status explain_failure(cl_program program, const tt_device *device, tt_error *error)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return tt_fail_memory(error);
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const char *first_error = strstr(log, "error");
    tt_error_write(error, (tt_place){0}, "%s could not build the kernel: %.400s", device->name,
                   first_error ? first_error : log);
    free(log);
    return TT_SYSTEM_ERROR;
}

tt_status tt_program_build(cl_context context, const tt_device *device, const tt_target *target,
                           const tt_kernel *kernel, cl_program *program, tt_error *error)
{
    char *source = NULL;
    TT_TRY(tt_source_expand((const char *[]){kernel->source, "kernels/entry.cl", NULL}, &source,
                            error));
    cl_int code = CL_SUCCESS;
    *program = clCreateProgramWithSource(context, 1, (const char *[]){source}, NULL, &code);
    free(source);
    TT_TRY(tt_opencl_check(code, "take the kernel's source", error));

    const bool single = target->precision == TT_FLOAT;
    const tt_packing packing = tt_packing_for(device, target);
    char options[160];
    snprintf(options, sizeof options,
             "-cl-std=CL1.2 -w -DTT_SINGLE=%d -DTT_WIDTH=%d -DTT_PACKS=%d%s", single, packing.width,
             packing.packs,
             single && device->rounds_single ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    code = clBuildProgram(*program, 1, &device->id, options, NULL, NULL);
    if (code == CL_BUILD_PROGRAM_FAILURE)
        return explain_failure(*program, device, error);
    return tt_opencl_check(code, "build the kernel", error);
}
