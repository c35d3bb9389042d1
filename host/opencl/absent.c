/* Stands in for the OpenCL back end in a build without it. */
#include "host/backend.h"

tt_status tt_opencl_open(const tt_target *target, const tt_kernel *kernel, tt_backend **backend,
                         tt_error *error)
{
    (void)target, (void)kernel, (void)backend;
    return tt_fail(error, TT_SYSTEM_ERROR, "this build has no OpenCL; use the cpu back end");
}

tt_status tt_opencl_describe(tt_text *text, tt_error *error)
{
    (void)error;
    tt_text_add(text, "--backend opencl\n    not in this build\n");
    return TT_OK;
}
