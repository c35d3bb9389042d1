#include "host/opencl/queue.h"

#include "host/opencl/program.h"
#include "support/sizes.h"

tt_status tt_queue_open(tt_queue *queue, const tt_device *device, tt_error *error)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)device->platform, 0};
    cl_int code = CL_SUCCESS;
    *queue = (tt_queue){.device = *device};
    queue->context = clCreateContext(properties, 1, &device->id, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        queue->commands = clCreateCommandQueue(queue->context, device->id, 0, &code);
    return tt_opencl_check(code, "open the device", error);
}

void tt_queue_close(tt_queue *queue)
{
    if (queue->commands)
        clReleaseCommandQueue(queue->commands);
    if (queue->context)
        clReleaseContext(queue->context);
}

tt_status tt_queue_allocate(const tt_queue *queue, size_t bytes, cl_mem *memory, tt_error *error)
{
    cl_int code = CL_SUCCESS;
    *memory = clCreateBuffer(queue->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    return tt_opencl_check(code, "allocate a buffer", error);
}

tt_status tt_queue_write(const tt_queue *queue, cl_mem memory, size_t offset, const void *from,
                         size_t bytes, tt_error *error)
{
    const cl_int code =
        clEnqueueWriteBuffer(queue->commands, memory, CL_TRUE, offset, bytes, from, 0, NULL, NULL);
    return tt_opencl_check(code, "write to the device", error);
}

tt_status tt_queue_read(const tt_queue *queue, cl_mem memory, size_t offset, void *to, size_t bytes,
                        tt_error *error)
{
    const cl_int code =
        clEnqueueReadBuffer(queue->commands, memory, CL_TRUE, offset, bytes, to, 0, NULL, NULL);
    return tt_opencl_check(code, "read from the device", error);
}

tt_status tt_routine_load(const tt_queue *queue, cl_program program, const char *name, size_t group,
                          tt_routine *routine, tt_error *error)
{
    cl_int code = CL_SUCCESS;
    *routine = (tt_routine){clCreateKernel(program, name, &code), .group = group};
    size_t largest = 1;
    if (code == CL_SUCCESS)
        code = clGetKernelWorkGroupInfo(routine->kernel, queue->device.id,
                                        CL_KERNEL_WORK_GROUP_SIZE, sizeof largest, &largest, NULL);
    while (routine->group > 1 && routine->group > largest)
        routine->group /= 2;
    return tt_opencl_check(code, "load a kernel", error);
}

void tt_routine_release(tt_routine *routine)
{
    if (routine->kernel)
        clReleaseKernel(routine->kernel);
}

tt_status tt_routine_set(tt_routine *routine, cl_uint index, size_t size, const void *value,
                         tt_error *error)
{
    return tt_opencl_check(clSetKernelArg(routine->kernel, index, size, value), "set an argument",
                           error);
}

/* A device may compile a kernel when it is first launched. */
tt_status tt_queue_run(const tt_queue *queue, tt_routine *routine, size_t items, tt_error *error)
{
    tt_lock lock = {.file = -1};
    if (!routine->launched)
        TT_TRY(tt_program_lock(&queue->device, (tt_poll){0}, &lock, error));
    routine->launched = true;

    const size_t whole = tt_round_up(items, routine->group);
    cl_event done = NULL;
    cl_int code = clEnqueueNDRangeKernel(queue->commands, routine->kernel, 1, NULL, &whole,
                                         &routine->group, 0, NULL, &done);
    if (code == CL_SUCCESS) {
        code = clWaitForEvents(1, &done); /* unlike clFinish, this tells of a kernel that died */
        clReleaseEvent(done);
    }
    tt_cache_unlock(&lock);
    return tt_opencl_check(code, "run a kernel", error);
}
