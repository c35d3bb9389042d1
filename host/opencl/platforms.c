#include "host/opencl/platforms.h"

#include <signal.h>
#include <string.h>

enum {
    MOST_PLATFORMS = 16,
    MOST_DEVICES = 64,
    LONGEST_NAME = 1024
};

typedef struct device_list {
    tt_cl_device devices[MOST_DEVICES];
    size_t count;
} device_list;

static const char *explain(cl_int code)
{
    switch (code) {
    case CL_DEVICE_NOT_AVAILABLE:
        return "the device is not available";
    case CL_COMPILER_NOT_AVAILABLE:
        return "the device has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        return "the device is out of memory";
    case CL_OUT_OF_RESOURCES:
        return "the device ran out of resources, or was lost";
    case CL_OUT_OF_HOST_MEMORY:
        return "the host is out of memory";
    case CL_INVALID_BUFFER_SIZE:
        return "it is larger than the device allows";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
    case CL_INVALID_COMMAND_QUEUE: /* as NVIDIA's driver answers after a fault or a watchdog */
        return "a kernel was aborted, or the device was lost";
    default:
        return "the driver refused";
    }
}

tt_status tt_opencl_check(cl_int code, const char *doing, tt_error *error)
{
    if (code == CL_SUCCESS)
        return TT_OK;
    return tt_fail(error, TT_SYSTEM_ERROR, "OpenCL could not %s: %s (error %d)", doing,
                   explain(code), code);
}

/* A property that cannot be read stays 0, which means "no" or "unknown". */
#define ASK(id, property, answer) clGetDeviceInfo(id, property, sizeof(answer), &(answer), NULL)

/* A driver does not cut a name to fit, but gives none. */
static void read_names(tt_cl_device *device)
{
    char name[LONGEST_NAME] = "";
    char platform[LONGEST_NAME] = "";
    ASK(device->id, CL_DEVICE_NAME, name);
    clGetPlatformInfo(device->platform, CL_PLATFORM_NAME, sizeof platform, platform, NULL);
    memcpy(device->name, name, sizeof device->name - 1);
    memcpy(device->platform_name, platform, sizeof device->platform_name - 1);
}

static tt_cl_device inspect(cl_platform_id platform, cl_device_id id)
{
    tt_cl_device device = {.platform = platform, .id = id};
    cl_device_type type = 0;
    cl_device_fp_config singles = 0;
    cl_device_fp_config doubles = 0;
    read_names(&device);
    ASK(id, CL_DEVICE_TYPE, type);
    ASK(id, CL_DEVICE_SINGLE_FP_CONFIG, singles);
    ASK(id, CL_DEVICE_DOUBLE_FP_CONFIG, doubles);
    ASK(id, CL_DEVICE_MAX_COMPUTE_UNITS, device.units);
    ASK(id, CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, device.widths[TT_DOUBLE]);
    ASK(id, CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, device.widths[TT_FLOAT]);
    ASK(id, CL_DEVICE_GLOBAL_MEM_SIZE, device.memory);
    ASK(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device.buffer_limit);
    device.is_cpu = type & CL_DEVICE_TYPE_CPU;
    device.has_double = doubles != 0;
    device.rounds_single = singles & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    return device;
}

/* A platform that fails to answer has no devices: it should not hide those of the others. */
static void add_platform(device_list *list, cl_platform_id platform)
{
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && list->count < MOST_DEVICES; i++)
        list->devices[list->count++] = inspect(platform, ids[i]);
}

static void list_devices(device_list *list)
{
    /* PoCL takes over SIGFPE as it starts, which would hide the host program's own faults. */
    struct sigaction programs;
    sigaction(SIGFPE, NULL, &programs);

    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    list->count = 0;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) == CL_SUCCESS)
        for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++)
            add_platform(list, platforms[i]);
    sigaction(SIGFPE, &programs, NULL);
}

static bool has_precision(const tt_cl_device *device, tt_precision precision)
{
    return precision != TT_DOUBLE || device->has_double;
}

/* Those that are not CPUs and have the precision, in turn. Failing that, the first that is not a
 * CPU, so that the user hears what it lacks and is not quietly given a CPU; or else the first. */
static size_t default_device(const device_list *list, tt_precision precision, size_t turn)
{
    size_t fit[MOST_DEVICES];
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        if (!list->devices[i].is_cpu && has_precision(&list->devices[i], precision))
            fit[count++] = i;
    if (count > 0)
        return fit[turn % count];
    for (size_t i = 0; i < list->count; i++)
        if (!list->devices[i].is_cpu)
            return i;
    return 0;
}

tt_status tt_opencl_choose(const tt_target *target, tt_cl_device *device, tt_error *error)
{
    device_list list;
    list_devices(&list);
    if (list.count == 0)
        return tt_fail(error, TT_SYSTEM_ERROR,
                       "no OpenCL platform with a device is installed; install your GPU's driver "
                       "or PoCL, or use the cpu back end");
    const size_t number = target->device_given
                              ? target->device
                              : default_device(&list, target->precision, target->turn);
    if (number >= list.count)
        return tt_fail(error, TT_INPUT_ERROR, "there is no OpenCL device %zu; the last is %zu",
                       number, list.count - 1);
    *device = list.devices[number];
    if (!has_precision(device, target->precision))
        return tt_fail(error, TT_SYSTEM_ERROR,
                       "%s has no double precision; choose single precision or another device",
                       device->name);
    return TT_OK;
}

tt_status tt_opencl_describe(tt_text *text, tt_error *error)
{
    (void)error;
    device_list list;
    list_devices(&list);
    if (list.count == 0)
        tt_text_add(text, "--backend opencl\n    no platform with a device is installed\n");
    for (size_t i = 0; i < list.count; i++) {
        const tt_cl_device *device = &list.devices[i];
        tt_text_add(text, "--backend opencl --device %zu%s\n    %s (%s)\n", i,
                    i == default_device(&list, TT_DOUBLE, 0) ? " (the default device)" : "",
                    device->name, device->platform_name);
        tt_text_add(text, "    %u compute units, %.1f GiB; %ssingle precision\n", device->units,
                    (double)device->memory / (1 << 30), device->has_double ? "double and " : "");
    }
    return TT_OK;
}
