/* A device that is lost at a chosen call. From then on all fails but releasing and asking. */
#include "stand_in.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static cl_icd_dispatch next;
static char fatal_call[64];
static atomic_int calls_left;
static atomic_bool lost;

static bool is_lost_at(const char *call)
{
    if (strcmp(call, fatal_call) == 0 && --calls_left == 0)
        lost = true;
    return lost;
}

#define UNLESS_LOST(call, ...) (is_lost_at(#call) ? CL_OUT_OF_RESOURCES : next.call(__VA_ARGS__))
#define CREATE_UNLESS_LOST(call, ...) \
    (is_lost_at(#call) ? not_created(CL_OUT_OF_RESOURCES, code) : next.call(__VA_ARGS__, code))

/* The last parameters of every command. */
#define EVENTS cl_uint wait_count, const cl_event *waits, cl_event *done

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *context, cl_int *code)
{
    return CREATE_UNLESS_LOST(clCreateContext, properties, count, devices, notify, context);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *code)
{
    return CREATE_UNLESS_LOST(clCreateCommandQueue, context, device, properties);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *code)
{
    return CREATE_UNLESS_LOST(clCreateKernel, program, name);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code)
{
    return CREATE_UNLESS_LOST(clCreateBuffer, context, flags, size, host);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t size, void *to, EVENTS)
{
    return UNLESS_LOST(clEnqueueReadBuffer, queue, buffer, blocks, offset, size, to, wait_count,
                       waits, done);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, const void *from, EVENTS)
{
    return UNLESS_LOST(clEnqueueWriteBuffer, queue, buffer, blocks, offset, size, from, wait_count,
                       waits, done);
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                          size_t pattern_size, size_t offset, size_t size, EVENTS)
{
    return UNLESS_LOST(clEnqueueFillBuffer, queue, buffer, pattern, pattern_size, offset, size,
                       wait_count, waits, done);
}

/* A kernel that dies does nothing, so a host that missed its death would give wrong results. */
static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offsets, const size_t *items, const size_t *group, EVENTS)
{
    if (!lost && is_lost_at("kernel"))
        return next.clEnqueueMarkerWithWaitList(queue, wait_count, waits, done);
    return UNLESS_LOST(clEnqueueNDRangeKernel, queue, kernel, dimensions, offsets, items, group,
                       wait_count, waits, done);
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    const cl_int code = next.clWaitForEvents(count, events);
    return lost ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : code;
}

void lose_devices(cl_icd_dispatch *table)
{
    int count = 0;
    sscanf(setting("STAND_IN_LOST_AT", ""), "%63s %d", fatal_call, &count);
    calls_left = count;
    next = *table;
    table->clCreateContext = create_context;
    table->clCreateCommandQueue = create_queue;
    table->clCreateKernel = create_kernel;
    table->clCreateBuffer = create_buffer;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueFillBuffer = fill_buffer;
    table->clEnqueueNDRangeKernel = launch;
    table->clWaitForEvents = wait_for_events;
}
