/* The OpenCL back end. Members' state stays on the device from their start to their report. */
#include "host/opencl/program.h"

#include <stdlib.h>

/* A GPU's compute unit holds about 2048 work-items at once. */
enum {
    MEMBERS_FOR_A_GPU_UNIT = 2048,
    MEMBERS_FOR_A_CPU_UNIT = 16384
};

enum buffer {
    STATE,
    INPUTS,
    OUTPUTS,
    PROGRAM,
    SWAPS,
    BUFFERS
};

/* The kernel that follows those of tt_entry. */
enum {
    SWAP_MEMBERS = TT_ENTRIES,
    KERNELS
};

typedef struct opencl {
    tt_backend base;
    tt_device device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel entries[KERNELS];
    bool launched[KERNELS];
    cl_mem memory[BUFFERS];
    tt_buffers host;
    size_t block; /* members for a work-item */
    size_t group; /* work-items in a group */
} opencl;

static void release_buffers(opencl *self)
{
    for (int i = 0; i < BUFFERS; i++) {
        if (self->memory[i])
            clReleaseMemObject(self->memory[i]);
        self->memory[i] = NULL;
    }
}

static tt_status set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value,
                              tt_error *error)
{
    return tt_opencl_check(clSetKernelArg(kernel, index, size, value), "set an argument", error);
}

static tt_status give_buffer(opencl *self, int entry, cl_uint index, enum buffer buffer,
                             tt_error *error)
{
    return set_argument(self->entries[entry], index, sizeof(cl_mem), &self->memory[buffer], error);
}

static tt_status write_buffer(opencl *self, enum buffer buffer, const void *from, size_t bytes,
                              tt_error *error)
{
    const cl_int code = clEnqueueWriteBuffer(self->queue, self->memory[buffer], CL_TRUE, 0, bytes,
                                             from, 0, NULL, NULL);
    return tt_opencl_check(code, "write to the device", error);
}

static tt_status read_buffer(opencl *self, enum buffer buffer, void *to, size_t bytes,
                             tt_error *error)
{
    const cl_int code = clEnqueueReadBuffer(self->queue, self->memory[buffer], CL_TRUE, 0, bytes,
                                            to, 0, NULL, NULL);
    return tt_opencl_check(code, "read from the device", error);
}

static tt_status attach(tt_backend *backend, const tt_buffers *buffers, tt_error *error)
{
    opencl *self = (opencl *)backend;
    release_buffers(self);
    self->host = *buffers;
    const size_t sizes[BUFFERS] = {buffers->state_bytes, buffers->input_bytes,
                                   buffers->output_bytes, sizeof(tt_program),
                                   buffers->stride * sizeof(tt_swap)};
    for (int i = 0; i < BUFFERS; i++) {
        cl_int code = CL_SUCCESS;
        self->memory[i] = clCreateBuffer(self->context, CL_MEM_READ_WRITE, sizes[i], NULL, &code);
        TT_TRY(tt_opencl_check(code, "allocate a buffer", error));
    }
    if (buffers->program)
        TT_TRY(write_buffer(self, PROGRAM, buffers->program, sizeof(tt_program), error));
    for (int entry = 0; entry < TT_ENTRIES; entry++) {
        TT_TRY(give_buffer(self, entry, 1, STATE, error));
        TT_TRY(give_buffer(self, entry, 2, PROGRAM, error));
    }
    TT_TRY(give_buffer(self, TT_START, 3, INPUTS, error));
    TT_TRY(give_buffer(self, TT_REPORT, 3, OUTPUTS, error));
    TT_TRY(give_buffer(self, SWAP_MEMBERS, 0, STATE, error));
    return give_buffer(self, SWAP_MEMBERS, 1, SWAPS, error);
}

/* Over at least `items` work-items. A device may compile a kernel when it is first launched. */
static tt_status run_kernel(opencl *self, int entry, size_t items, tt_error *error)
{
    tt_lock lock = {.file = -1};
    if (!self->launched[entry])
        TT_TRY(tt_program_lock(&self->device, (tt_watcher){0}, &lock, error));
    self->launched[entry] = true;

    const size_t whole = ((items - 1) / self->group + 1) * self->group;
    cl_event done = NULL;
    cl_int code = clEnqueueNDRangeKernel(self->queue, self->entries[entry], 1, NULL, &whole,
                                         &self->group, 0, NULL, &done);
    if (code == CL_SUCCESS) {
        code = clWaitForEvents(1, &done); /* unlike clFinish, this tells of a kernel that died */
        clReleaseEvent(done);
    }
    tt_cache_unlock(&lock);
    return tt_opencl_check(code, "run a kernel", error);
}

static tt_status launch_entry(tt_backend *backend, tt_entry entry, const tt_launch *launch,
                              size_t members, tt_error *error)
{
    opencl *self = (opencl *)backend;
    TT_TRY(set_argument(self->entries[entry], 0, sizeof *launch, launch, error));
    if (entry == TT_START)
        TT_TRY(write_buffer(self, INPUTS, self->host.inputs, self->host.input_bytes, error));
    TT_TRY(run_kernel(self, (int)entry, (members - 1) / self->block + 1, error));
    if (entry == TT_REPORT)
        TT_TRY(read_buffer(self, OUTPUTS, self->host.outputs, self->host.output_bytes, error));
    return TT_OK;
}

static tt_status read_state(tt_backend *backend, void *to, size_t bytes, tt_error *error)
{
    return read_buffer((opencl *)backend, STATE, to, bytes, error);
}

static tt_status write_state(tt_backend *backend, const void *from, size_t bytes, tt_error *error)
{
    return write_buffer((opencl *)backend, STATE, from, bytes, error);
}

static tt_status swap_members(tt_backend *backend, const tt_swap *swaps, size_t count,
                              tt_error *error)
{
    opencl *self = (opencl *)backend;
    const size_t stride = self->host.stride;
    const cl_ulong sizes[] = {
        count, stride, self->host.state_bytes / stride / tt_number_bytes(backend->precision)};
    for (cl_uint i = 0; i < TT_COUNT(sizes); i++)
        TT_TRY(set_argument(self->entries[SWAP_MEMBERS], 2 + i, sizeof *sizes, &sizes[i], error));
    TT_TRY(write_buffer(self, SWAPS, swaps, count * sizeof *swaps, error));
    return run_kernel(self, SWAP_MEMBERS, count, error);
}

static void close_opencl(tt_backend *backend)
{
    opencl *self = (opencl *)backend;
    release_buffers(self);
    for (int entry = 0; entry < KERNELS; entry++)
        if (self->entries[entry])
            clReleaseKernel(self->entries[entry]);
    if (self->program)
        clReleaseProgram(self->program);
    if (self->queue)
        clReleaseCommandQueue(self->queue);
    if (self->context)
        clReleaseContext(self->context);
    free(self);
}

/* The group's size is fixed here, because PoCL compiles a kernel again for each size it meets. */
static tt_status find_entries(opencl *self, const tt_device *device, tt_error *error)
{
    static const char *const names[KERNELS] = {"start", "advance", "report", "swap_members"};
    self->group = device->is_cpu ? 1 : TT_GRANULE / self->block;
    for (int entry = 0; entry < KERNELS; entry++) {
        cl_int code = CL_SUCCESS;
        self->entries[entry] = clCreateKernel(self->program, names[entry], &code);
        size_t largest = 1;
        if (code == CL_SUCCESS)
            code =
                clGetKernelWorkGroupInfo(self->entries[entry], device->id,
                                         CL_KERNEL_WORK_GROUP_SIZE, sizeof largest, &largest, NULL);
        TT_TRY(tt_opencl_check(code, "load a kernel", error));
        while (self->group > 1 && self->group > largest)
            self->group /= 2;
    }
    return TT_OK;
}

static tt_status connect_to(opencl *self, const tt_device *device, const tt_target *target,
                            const tt_kernel *kernel, tt_error *error)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)device->platform, 0};
    cl_int code = CL_SUCCESS;
    self->context = clCreateContext(properties, 1, &device->id, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        self->queue = clCreateCommandQueue(self->context, device->id, 0, &code);
    TT_TRY(tt_opencl_check(code, "open the device", error));

    tt_lock lock;
    TT_TRY(tt_program_lock(device, target->watcher, &lock, error));
    tt_status status =
        tt_program_build(self->context, device, target, kernel, &self->program, error);
    if (status == TT_OK)
        status =
            tt_program_shape(self->context, self->queue, self->program, &self->base.shape, error);
    tt_cache_unlock(&lock);
    return status == TT_OK ? find_entries(self, device, error) : status;
}

tt_status tt_opencl_open(const tt_target *target, const tt_kernel *kernel, tt_backend **backend,
                         tt_error *error)
{
    tt_device device;
    TT_TRY(tt_device_choose(target, &device, error));
    opencl *self = calloc(1, sizeof *self);
    if (!self)
        return tt_fail_memory(error);

    const tt_packing packing = tt_packing_for(&device, target, kernel);
    const size_t for_a_unit = device.is_cpu ? MEMBERS_FOR_A_CPU_UNIT : MEMBERS_FOR_A_GPU_UNIT;
    self->device = device;
    self->block = (size_t)packing.width * (size_t)packing.packs;
    self->base = (tt_backend){
        .name = "opencl",
        .precision = target->precision,
        .threads = tt_target_threads(target),
        .busy_members = device.units * for_a_unit,
        .buffer_limit = device.buffer_limit,
        .attach = attach,
        .launch = launch_entry,
        .read_state = read_state,
        .write_state = write_state,
        .swap = swap_members,
        .close = close_opencl,
    };
    snprintf(self->base.device, sizeof self->base.device, "%s, vectors of %d", device.name,
             packing.width);

    const tt_status status = connect_to(self, &device, target, kernel, error);
    if (status == TT_OK)
        *backend = &self->base;
    else
        close_opencl(&self->base);
    return status;
}
