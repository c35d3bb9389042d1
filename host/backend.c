#include "host/backend.h"

tt_status tt_backend_open(const tt_target *target, const tt_kernel *kernel, tt_backend **backend,
                          tt_error *error)
{
    if (target->kind == TT_OPENCL)
        return tt_opencl_open(target, kernel, backend, error);
    if (target->device_given)
        return tt_fail(error, TT_INPUT_ERROR, "a device was chosen, but not the opencl back end");
    return tt_cpu_open(target, kernel, backend, error);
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
