/* The OpenCL back end. Members' state stays on the device from their start to their report. */
#include "host/opencl/annex.h"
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
    tt_queue queue;
    cl_program program;
    tt_routine entries[KERNELS];
    cl_mem memory[BUFFERS];
    tt_buffers host;
    size_t block; /* members for a work-item */
} opencl;

static void release_buffers(opencl *self)
{
    for (int i = 0; i < BUFFERS; i++) {
        if (self->memory[i])
            clReleaseMemObject(self->memory[i]);
        self->memory[i] = NULL;
    }
}

static tt_status give_buffer(opencl *self, int entry, cl_uint index, enum buffer buffer,
                             tt_error *error)
{
    return tt_routine_set(&self->entries[entry], index, sizeof(cl_mem), &self->memory[buffer],
                          error);
}

static tt_status write_buffer(opencl *self, enum buffer buffer, const void *from, size_t bytes,
                              tt_error *error)
{
    return tt_queue_write(&self->queue, self->memory[buffer], 0, from, bytes, error);
}

static tt_status read_buffer(opencl *self, enum buffer buffer, void *to, size_t bytes,
                             tt_error *error)
{
    return tt_queue_read(&self->queue, self->memory[buffer], 0, to, bytes, error);
}

static tt_status attach(tt_backend *backend, const tt_buffers *buffers, tt_error *error)
{
    opencl *self = (opencl *)backend;
    release_buffers(self);
    self->host = *buffers;
    const size_t sizes[BUFFERS] = {buffers->state_bytes, buffers->input_bytes,
                                   buffers->output_bytes, sizeof(tt_program),
                                   buffers->stride * sizeof(tt_swap)};
    for (int i = 0; i < BUFFERS; i++)
        TT_TRY(tt_queue_allocate(&self->queue, sizes[i], &self->memory[i], error));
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

static tt_status launch_entry(tt_backend *backend, tt_entry entry, const tt_launch *launch,
                              size_t members, tt_error *error)
{
    opencl *self = (opencl *)backend;
    TT_TRY(tt_routine_set(&self->entries[entry], 0, sizeof *launch, launch, error));
    return tt_queue_run(&self->queue, &self->entries[entry], (members - 1) / self->block + 1,
                        error);
}

static tt_status send_inputs(tt_backend *backend, tt_error *error)
{
    opencl *self = (opencl *)backend;
    return write_buffer(self, INPUTS, self->host.inputs, self->host.input_bytes, error);
}

static tt_status fetch_outputs(tt_backend *backend, tt_error *error)
{
    opencl *self = (opencl *)backend;
    return read_buffer(self, OUTPUTS, self->host.outputs, self->host.output_bytes, error);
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
        TT_TRY(
            tt_routine_set(&self->entries[SWAP_MEMBERS], 2 + i, sizeof *sizes, &sizes[i], error));
    TT_TRY(write_buffer(self, SWAPS, swaps, count * sizeof *swaps, error));
    return tt_queue_run(&self->queue, &self->entries[SWAP_MEMBERS], count, error);
}

static tt_status open_annex(tt_backend *backend, const char *source, tt_poll poll, tt_annex **annex,
                            tt_error *error)
{
    const opencl *self = (opencl *)backend;
    return tt_opencl_annex(&self->queue, self->memory[INPUTS], self->memory[OUTPUTS], source, poll,
                           annex, error);
}

static void close_opencl(tt_backend *backend)
{
    opencl *self = (opencl *)backend;
    release_buffers(self);
    for (int entry = 0; entry < KERNELS; entry++)
        tt_routine_release(&self->entries[entry]);
    if (self->program)
        clReleaseProgram(self->program);
    tt_queue_close(&self->queue);
    free(self);
}

static tt_status find_entries(opencl *self, const tt_device *device, tt_error *error)
{
    static const char *const names[KERNELS] = {"start", "advance", "report", "swap_members"};
    const size_t group = device->is_cpu ? 1 : TT_GRANULE / self->block;
    for (int entry = 0; entry < KERNELS; entry++)
        TT_TRY(tt_routine_load(&self->queue, self->program, names[entry], group,
                               &self->entries[entry], error));
    return TT_OK;
}

static tt_status connect_to(opencl *self, const tt_device *device, const tt_target *target,
                            const tt_kernel *kernel, tt_error *error)
{
    TT_TRY(tt_queue_open(&self->queue, device, error));
    tt_lock lock;
    TT_TRY(tt_program_lock(device, target->poll, &lock, error));
    tt_status status =
        tt_program_build(self->queue.context, device, target, kernel, &self->program, error);
    if (status == TT_OK)
        status = tt_program_shape(self->queue.context, self->queue.commands, self->program,
                                  &self->base.shape, error);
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
    self->block = (size_t)packing.width * (size_t)packing.packs;
    self->base = (tt_backend){
        .name = "opencl",
        .precision = target->precision,
        .threads = tt_target_threads(target),
        .busy_members = device.units * for_a_unit,
        .buffer_limit = device.buffer_limit,
        /* A CPU drives no display, and each launch takes one of its cores from the kernel. */
        .launch_seconds = (device.is_cpu ? 5 : 1) * TT_LAUNCH_SECONDS,
        .attach = attach,
        .launch = launch_entry,
        .send_inputs = send_inputs,
        .fetch_outputs = fetch_outputs,
        .read_state = read_state,
        .write_state = write_state,
        .swap = swap_members,
        .open_annex = device.has_double ? open_annex : NULL,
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
