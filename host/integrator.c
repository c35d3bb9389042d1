#include "host/integrator.h"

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

static tt_status compile(tt_integrator *integrator, tt_kernel kernel, const tt_program *program,
                         tt_poll poll, tt_error *error)
{
    const tt_backend *backend = integrator->device->backend;
    tt_text defines = {0};
    define_needs(program, backend, &defines);
    kernel.defines = defines.data;
    const tt_status status = defines.failed ? tt_fail_memory(error)
                                            : backend->compile(integrator->device, &kernel, poll,
                                                               &integrator->executable, error);
    tt_text_free(&defines);
    return status;
}

/* Only the compiler knows how many rows a kernel has, so this asks the kernel itself. */
static tt_status find_shape(tt_integrator *integrator, tt_error *error)
{
    tt_device *device = integrator->device;
    tt_buffer buffers[TT_KERNEL_BUFFERS] = {{0}};
    TT_TRY(tt_device_allocate(device, sizeof integrator->shape, NULL, &buffers[TT_IO], error));
    const tt_call call = {"count_rows", &(tt_launch){0},   sizeof(tt_launch),
                          buffers,      TT_KERNEL_BUFFERS, .items = 1};
    tt_status status = device->backend->launch(integrator->executable, &call, error);
    if (status == TT_OK)
        status = tt_device_read(device, buffers[TT_IO], 0, &integrator->shape,
                                sizeof integrator->shape, error);
    tt_device_release(device, buffers, TT_KERNEL_BUFFERS);
    return status;
}

tt_status tt_integrator_open(const tt_target *target, const tt_kernel *kernel,
                             const tt_program *program, tt_integrator **integrator, tt_error *error)
{
    const tt_backend *backend = tt_target_backend(target);
    if (backend->is_host && target->device_given)
        return tt_fail(error, TT_INPUT_ERROR, "a device was chosen, but not the opencl back end");
    tt_integrator *made = calloc(1, sizeof *made);
    tt_status status = made ? backend->open(target, &made->device, error) : tt_fail_memory(error);
    if (status == TT_OK)
        status = compile(made, *kernel, program, target->poll, error);
    if (status == TT_OK)
        status = find_shape(made, error);
    if (status == TT_OK)
        *integrator = made;
    else
        tt_integrator_close(made);
    return status;
}

void tt_integrator_close(tt_integrator *integrator)
{
    if (integrator && integrator->device) {
        const tt_backend *backend = integrator->device->backend;
        if (integrator->executable)
            backend->unload(integrator->executable);
        backend->close(integrator->device);
    }
    free(integrator);
}
