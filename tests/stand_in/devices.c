/* What the devices claim to be, and the limits that they then hold the host to. */
#include "stand_in.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEVICES = 8,
    GPU_UNITS = 2
};

static cl_icd_dispatch next;

static size_t number_of(cl_device_id device)
{
    cl_platform_id platform = NULL;
    cl_device_id all[MOST_DEVICES] = {0};
    next.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    next.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, all, NULL);
    size_t number = 0;
    while (number < MOST_DEVICES - 1 && all[number] != device)
        number++;
    return number;
}

static size_t buffer_limit(void)
{
    return strtoul(setting("STAND_IN_BUFFER_LIMIT", "134217728"), NULL, 10);
}

static size_t group_limit(void)
{
    return strtoul(setting("STAND_IN_GROUP_LIMIT", "256"), NULL, 10);
}

#define ANSWER(type, value) answer(&(type){value}, sizeof(type), room, to, needed)

static cl_int get_device_info(cl_device_id device, cl_device_info what, size_t room, void *to,
                              size_t *needed)
{
    const char kind = setting("STAND_IN_DEVICES", "g")[number_of(device)];
    char name[512];
    snprintf(name, sizeof name, "Stand-in %zu%s", number_of(device), setting("STAND_IN_NAME", ""));
    switch (what) {
    case CL_DEVICE_NAME:
        return answer(name, strlen(name) + 1, room, to, needed);
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, kind == 'c' ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return ANSWER(cl_device_fp_config, CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
                                               CL_FP_FMA | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(cl_uint, GPU_UNITS);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(cl_ulong, buffer_limit());
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(size_t, group_limit());
    default:
        if (kind == 's' && what == CL_DEVICE_DOUBLE_FP_CONFIG)
            return ANSWER(cl_device_fp_config, 0);
        return next.clGetDeviceInfo(device, what, room, to, needed);
    }
}

static cl_int get_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what,
                             size_t room, void *to, size_t *needed)
{
    if (what == CL_KERNEL_WORK_GROUP_SIZE)
        return ANSWER(size_t, group_limit());
    return next.clGetKernelWorkGroupInfo(kernel, device, what, room, to, needed);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code)
{
    if (size > buffer_limit())
        return not_created(CL_INVALID_BUFFER_SIZE, code);
    return next.clCreateBuffer(context, flags, size, host, code);
}

static cl_int keep_buffer(cl_mem buffer)
{
    (void)buffer;
    return CL_SUCCESS;
}

/* The file is opened for each line, so that several ranks can share it. */
static void note_launch(cl_command_queue queue, cl_kernel kernel, size_t items, size_t group)
{
    const char *path = getenv("STAND_IN_LAUNCHES");
    FILE *file = path ? fopen(path, "a") : NULL;
    if (!file)
        return;
    cl_device_id device = NULL;
    char name[64] = "";
    next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    fprintf(file, "%zu %s %zu %zu\n", number_of(device), name, items, group);
    fclose(file);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offsets, const size_t *items, const size_t *group,
                     cl_uint wait_count, const cl_event *waits, cl_event *done)
{
    size_t in_all = 1;
    size_t in_a_group = group != NULL;
    for (cl_uint i = 0; i < dimensions; i++) {
        in_all *= items[i];
        in_a_group *= group ? group[i] : 0;
    }
    if (in_a_group > group_limit())
        return CL_INVALID_WORK_GROUP_SIZE;
    note_launch(queue, kernel, in_all, in_a_group);
    return next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offsets, items, group, wait_count,
                                       waits, done);
}

static cl_int CL_API_CALL write_whole(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                      size_t offset, size_t bytes, const void *from,
                                      cl_uint wait_count, const cl_event *waits, cl_event *done)
{
    (void)blocks;
    size_t size = 0;
    cl_int code = next.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    char *whole = code == CL_SUCCESS && offset + bytes <= size ? malloc(size) : NULL;
    if (!whole)
        return CL_INVALID_VALUE;
    code =
        next.clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, whole, wait_count, waits, NULL);
    memcpy(whole + offset, from, bytes);
    if (code == CL_SUCCESS)
        code = next.clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, size, whole, 0, NULL, done);
    free(whole);
    return code;
}

void pose_as_devices(cl_icd_dispatch *table)
{
    next = *table;
    table->clGetDeviceInfo = get_device_info;
    table->clGetKernelWorkGroupInfo = get_group_info;
    table->clCreateBuffer = create_buffer;
    table->clEnqueueNDRangeKernel = launch;
    if (getenv("STAND_IN_HOARDS"))
        table->clReleaseMemObject = keep_buffer;
    if (getenv("STAND_IN_WRITES_WHOLE"))
        table->clEnqueueWriteBuffer = write_whole;
}
