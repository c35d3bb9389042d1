/* The one list of back ends. */
#include "host/device.h"

#include <string.h>

extern const tt_backend tt_cpu_backend, tt_opencl_backend;

/* The first is the default. */
static const tt_backend *const backends[] = {&tt_cpu_backend, &tt_opencl_backend};

tt_status tt_backend_find(const char *name, const tt_backend **backend, tt_error *error)
{
    char names[64] = "";
    for (size_t i = 0; i < TT_COUNT(backends); i++) {
        if (strcmp(backends[i]->name, name) == 0) {
            *backend = backends[i];
            return TT_OK;
        }
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i > 0 ? " or " : "", backends[i]->name);
    }
    return tt_fail(error, TT_INPUT_ERROR, "backend must be %s, not '%s'", names, name);
}

const tt_backend *tt_target_backend(const tt_target *target)
{
    return target->backend ? target->backend : backends[0];
}

tt_status tt_describe_devices(char **text, tt_error *error)
{
    tt_text list = {0};
    tt_status status = TT_OK;
    for (size_t i = 0; i < TT_COUNT(backends) && status == TT_OK; i++)
        status = backends[i]->describe(&list, error);
    if (status == TT_OK)
        status = tt_text_take(&list, text, error);
    tt_text_free(&list);
    return status;
}
