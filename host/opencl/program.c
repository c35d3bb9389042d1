#include "host/opencl/program.h"

#include "host/source.h"

#include <stdlib.h>
#include <string.h>

/* A generated step has enough in it that a few vectors fill the processor. */
enum {
    GENERATED_PACKS = 4
};

/* A GPU hides latency by switching between work-items. A CPU device runs one work-item at a time,
 * and does not vectorize across them, so each needs a whole block of independent vectors. */
tt_packing tt_packing_for(const tt_device *device, const tt_target *target, const tt_kernel *kernel)
{
    int width = 1;
    if (target->width > 0)
        width = target->width;
    else if (device->is_cpu)
        while (width < 16 && (cl_uint)width < device->widths[target->precision])
            width *= 2;
    if (!device->is_cpu || width == 1)
        return (tt_packing){width, 1};
    return (tt_packing){width, kernel->model ? GENERATED_PACKS : TT_GRANULE / width};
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
    const char *reason = first_error ? first_error : log + strspn(log, " \r\n");
    tt_error_write(error, (tt_place){0}, "%s could not build the kernel: %.400s", device->name,
                   *reason ? reason : "its compiler gave no reason");
    free(log);
    return TT_SYSTEM_ERROR;
}

tt_status tt_program_compile(cl_context context, const tt_device *device, const char *source,
                             const char *options, cl_program *program, tt_error *error)
{
    cl_int code = CL_SUCCESS;
    *program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
    TT_TRY(tt_opencl_check(code, "take the kernel's source", error));
    code = clBuildProgram(*program, 1, &device->id, options, NULL, NULL);
    if (code == CL_BUILD_PROGRAM_FAILURE)
        return explain_failure(*program, device, error);
    return tt_opencl_check(code, "build the kernel", error);
}

tt_status tt_program_build(cl_context context, const tt_device *device, const tt_target *target,
                           const tt_kernel *kernel, cl_program *program, tt_error *error)
{
    const bool single = target->precision == TT_FLOAT;
    const tt_packing packing = tt_packing_for(device, target, kernel);
    char options[160];
    snprintf(options, sizeof options,
             TT_OPENCL_OPTIONS " -DTT_SINGLE=%d -DTT_WIDTH=%d -DTT_PACKS=%d%s", single,
             packing.width, packing.packs,
             single && device->rounds_single ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    char *source = NULL;
    TT_TRY(tt_source_join(&(tt_text){0}, kernel, "kernels/entry.cl", &source, error));
    const tt_status status = tt_program_compile(context, device, source, options, program, error);
    free(source);
    return status;
}

tt_status tt_program_shape(cl_context context, cl_command_queue queue, cl_program program,
                           tt_kernel_shape *shape, tt_error *error)
{
    cl_ulong counts[3] = {0};
    const size_t one = 1;
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, "count_rows", &code);
    TT_TRY(tt_opencl_check(code, "load a kernel", error));
    cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof counts, NULL, &code);
    if (code == CL_SUCCESS)
        code = clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffer);
    if (code == CL_SUCCESS)
        code = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
    if (code == CL_SUCCESS)
        code = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof counts, counts, 0, NULL, NULL);
    if (buffer)
        clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    *shape = (tt_kernel_shape){counts[0], counts[1], counts[2]};
    return tt_opencl_check(code, "run a kernel", error);
}

tt_status tt_program_lock(const tt_device *device, tt_poll poll, tt_lock *lock, tt_error *error)
{
    tt_path cache;
    lock->file = -1;
    if (!strstr(device->platform_name, "Portable Computing Language") ||
        tt_cache_find(&cache, NULL) != TT_OK)
        return TT_OK;
    return tt_cache_lock(&cache, "pocl", poll, lock, error);
}
