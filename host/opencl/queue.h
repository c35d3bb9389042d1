/* An open device. Every command waits until it is done, so that a failure is told where it falls.
 */
#ifndef TT_HOST_OPENCL_QUEUE_H
#define TT_HOST_OPENCL_QUEUE_H

#include "host/opencl/device.h"

typedef struct tt_queue {
    tt_device device;
    cl_context context;
    cl_command_queue commands;
} tt_queue;

typedef struct tt_routine {
    cl_kernel kernel;
    size_t group; /* work-items in a group */
    bool launched;
} tt_routine;

/* Close it even if this fails. */
tt_status tt_queue_open(tt_queue *queue, const tt_device *device, tt_error *error);
void tt_queue_close(tt_queue *queue);

tt_status tt_queue_allocate(const tt_queue *queue, size_t bytes, cl_mem *memory, tt_error *error);
tt_status tt_queue_write(const tt_queue *queue, cl_mem memory, size_t offset, const void *from,
                         size_t bytes, tt_error *error);
tt_status tt_queue_read(const tt_queue *queue, cl_mem memory, size_t offset, void *to, size_t bytes,
                        tt_error *error);

/* Its groups are of `group` work-items, a power of 2, or as near as the device allows. The size is
 * fixed here, because PoCL compiles a kernel again for each that it meets. */
tt_status tt_routine_load(const tt_queue *queue, cl_program program, const char *name, size_t group,
                          tt_routine *routine, tt_error *error);
void tt_routine_release(tt_routine *routine);

tt_status tt_routine_set(tt_routine *routine, cl_uint index, size_t size, const void *value,
                         tt_error *error);

/* Over at least `items` work-items. */
tt_status tt_queue_run(const tt_queue *queue, tt_routine *routine, size_t items, tt_error *error);

#endif
