#include "host/backend.h"

/* The CPU's interpreter is built in, and the same for every program. */
static void define_needs(const tt_program *program, tt_backend_kind kind, tt_text *defines)
{
    tt_text_add(defines, "#define TT_WATCHING %d\n", program != NULL);
    if (kind != TT_OPENCL)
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

tt_status tt_backend_open(const tt_target *target, const tt_kernel *kernel,
                          const tt_program *program, tt_backend **backend, tt_error *error)
{
    if (target->kind != TT_OPENCL && target->device_given)
        return tt_fail(error, TT_INPUT_ERROR, "a device was chosen, but not the opencl back end");
    tt_text defines = {0};
    define_needs(program, target->kind, &defines);
    tt_kernel trimmed = *kernel;
    trimmed.defines = defines.data;

    tt_status status = defines.failed ? tt_fail_memory(error) : TT_OK;
    if (status == TT_OK)
        status = (target->kind == TT_OPENCL ? tt_opencl_open : tt_cpu_open)(target, &trimmed,
                                                                            backend, error);
    tt_text_free(&defines);
    return status;
}

void tt_backend_close(tt_backend *backend)
{
    if (backend)
        backend->close(backend);
}

tt_status tt_describe_devices(char **text, tt_error *error)
{
    tt_text list = {0};
    tt_status status = tt_cpu_describe(&list, error);
    if (status == TT_OK)
        status = tt_opencl_describe(&list, error);
    if (status == TT_OK)
        status = tt_text_take(&list, text, error);
    tt_text_free(&list);
    return status;
}
