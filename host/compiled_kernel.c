#include "host/compiled_kernel.h"

#include <stdlib.h>

/* The host's interpreter is built in, and the same for every program. */
static void define_needs(const tt_program *program, const tt_backend *backend, tt_text *defines)
{
    tt_text_add(defines, "#define TT_MONITORED %d\n", program != NULL);
    if (backend->is_host)
        return;
    bool used[TT_OPERATIONS] = {false};
    for (int k = 0; program && k < program->end; k++)
        if (program->instructions[k].operation < TT_OPERATIONS)
            used[program->instructions[k].operation] = true;
    tt_text_add(defines, "#define TT_OPERATIONS_USED");
    for (int operation = 0; operation < TT_OPERATIONS; operation++)
        if (used[operation])
            tt_text_add(defines, " USED(%d)", operation);
    tt_text_add(defines, "\n");
}

static tt_status compile(tt_compiled_kernel *kernel, tt_kernel source, const tt_program *program,
                         tt_poll poll, tt_error *error)
{
    const tt_backend *backend = kernel->device->backend;
    tt_text defines = {0};
    define_needs(program, backend, &defines);
    source.defines = defines.data;
    const tt_status status = defines.failed ? tt_fail_memory(error)
                                            : backend->compile(kernel->device, &source, poll,
                                                               &kernel->executable, error);
    tt_text_free(&defines);
    return status;
}

/* Only the compiler knows how many rows a kernel has, so this asks the kernel itself. */
static tt_status find_shape(tt_compiled_kernel *kernel, tt_error *error)
{
    tt_device *device = kernel->device;
    tt_buffer buffers[TT_KERNEL_BUFFERS] = {{0}};
    TT_TRY(tt_device_allocate(device, sizeof kernel->shape, NULL, &buffers[TT_IO], error));
    const tt_call call = {"count_rows", &(tt_launch){0},   sizeof(tt_launch),
                          buffers,      TT_KERNEL_BUFFERS, .items = 1};
    tt_status status = device->backend->launch(kernel->executable, &call, error);
    if (status == TT_OK)
        status =
            tt_device_read(device, buffers[TT_IO], 0, &kernel->shape, sizeof kernel->shape, error);
    tt_device_release(device, buffers, TT_KERNEL_BUFFERS);
    return status;
}

tt_status tt_compiled_kernel_open(const tt_target *target, const tt_kernel *source,
                                  const tt_program *program, tt_compiled_kernel **kernel,
                                  tt_error *error)
{
    const tt_backend *backend = tt_target_backend(target);
    if (backend->is_host && target->device_given)
        return tt_fail(error, TT_INPUT_ERROR, "a device was chosen, but not the opencl back end");
    tt_compiled_kernel *made = calloc(1, sizeof *made);
    tt_status status = made ? backend->open(target, &made->device, error) : tt_fail_memory(error);
    if (status == TT_OK)
        status = compile(made, *source, program, target->poll, error);
    if (status == TT_OK)
        status = find_shape(made, error);
    if (status == TT_OK)
        *kernel = made;
    else
        tt_compiled_kernel_close(made);
    return status;
}

void tt_compiled_kernel_close(tt_compiled_kernel *kernel)
{
    if (kernel && kernel->device) {
        const tt_backend *backend = kernel->device->backend;
        if (kernel->executable)
            backend->unload(kernel->executable);
        backend->close(kernel->device);
    }
    free(kernel);
}
