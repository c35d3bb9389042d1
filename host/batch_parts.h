/* The inside of a batch, for the files that implement batch.h. */
#ifndef TT_HOST_BATCH_PARTS_H
#define TT_HOST_BATCH_PARTS_H

#include "host/batch.h"
#include "host/repack.h"
#include "support/arena.h"

/* These follow the kernel's other buffers. Each is TT_IO for some entry point. */
enum {
    TT_BATCH_INPUTS = TT_IO,
    TT_BATCH_OUTPUTS,
    TT_BATCH_SWAPS,
    TT_BATCH_BUFFERS
};

typedef struct tt_member_steps {
    uint64_t steps;
    tt_fixed_time until;
} tt_member_steps;

struct tt_batch {
    const tt_compiled_kernel *kernel;
    tt_device *device;
    tt_stepping stepping;
    tt_launch launch;
    tt_buffer buffers[TT_BATCH_BUFFERS];
    size_t count;

    uint64_t done;         /* of the plan's steps; or of those of the member that goes furthest */
    uint64_t goal;         /* the count at which all will have got there */
    uint64_t launch_steps; /* that take about as long as a launch should */
    uint64_t tried;        /* by adaptive members, on their way to the present time */
    tt_repacker repacker;
    uint64_t repacked_at;

    tt_member_steps *own; /* in the members' order; NULL unless they have their own clocks */
    uint64_t *steps;      /* the buffer TT_STEPS, in the order of the state's columns */
    size_t input_count, output_count;
    size_t saved_count; /* of outputs after those, for firings */
    double *inputs, *outputs;
    float *split; /* in single precision: whichever of those is on its way to or from the device */
    double **input_columns;
    tt_arena arena;
};

static inline size_t tt_state_row_bytes(const tt_batch *batch)
{
    return batch->launch.stride * tt_number_bytes(batch->device->precision);
}

tt_status tt_batch_launch(const tt_batch *batch, const char *entry, int io, size_t items,
                          tt_error *error);

/* Sends each column of the state its member's number of steps, and any time of its own. */
tt_status tt_batch_send_steps(tt_batch *batch, tt_error *error);

#endif
