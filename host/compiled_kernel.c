#include "host/compiled_kernel.h"

#include <stdlib.h>
#include <string.h>

/* A program that does nothing, for the monitor's text to refer to. */
static const char no_program[] = "#define TT_MONITORED 0\n#define TT_COMPILED_PROGRAM\n"
                                 "#include \"kernels/rows.h\"\n"
                                 "CONSTANT tt_program compiled_program = {0};\n"
                                 "#define run_compiled(routine, registers) (void)(registers)\n";

/* Interpreting spares a built-in kernel the compiler, and lets any other serve every program. */
static tt_status compile(tt_compiled_kernel *kernel, tt_kernel source, const tt_routines *routines,
                         bool interprets, tt_poll poll, tt_error *error)
{
    const tt_backend *backend = kernel->device->backend;
    if (kernel->executable)
        backend->unload(kernel->executable);
    kernel->executable = NULL;
    kernel->curves = source.curves;
    source.interpreted = interprets ? routines : NULL;
    source.defines = !routines ? no_program : interprets ? NULL : routines->source;
    if (routines && !interprets)
        memset((void *)source.code, 0, sizeof source.code);
    return backend->compile(kernel->device, &source, poll, &kernel->executable, error);
}

static tt_status compile_or_interpret(tt_compiled_kernel *kernel, const tt_kernel *source,
                                      tt_monitoring monitoring, tt_poll poll, tt_error *error)
{
    const tt_routines *routines = monitoring.routines;
    const bool can_interpret = routines && kernel->device->backend->is_host &&
                               routines->temporaries <= TT_MOST_TEMPORARIES;
    if (can_interpret && !monitoring.worth_compiling)
        return compile(kernel, *source, routines, true, poll, error);
    const tt_status status = compile(kernel, *source, routines, false, poll, error);
    if (status != TT_SYSTEM_ERROR || !can_interpret)
        return status;
    return compile(kernel, *source, routines, true, poll, error); /* there is no compiler */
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
                                  tt_monitoring monitoring, tt_compiled_kernel **kernel,
                                  tt_error *error)
{
    const tt_backend *backend = tt_target_backend(target);
    if (backend->is_host && target->device_given)
        return tt_fail(error, TT_INPUT_ERROR, "a device was chosen, but not the opencl back end");
    tt_compiled_kernel *made = calloc(1, sizeof *made);
    tt_status status = made ? backend->open(target, &made->device, error) : tt_fail_memory(error);
    if (status == TT_OK)
        status = compile_or_interpret(made, source, monitoring, target->poll, error);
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
