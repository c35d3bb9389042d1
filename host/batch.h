/* Some members on a device, taken through a plan. The host sees only columns of doubles. */
#ifndef TT_HOST_BATCH_H
#define TT_HOST_BATCH_H

#include "host/compiled_kernel.h"
#include "support/bytes.h"

typedef struct tt_batch tt_batch;

/* The number of members nearest to `wanted` that fits the device. It is a multiple of `unit`, and
 * one unit even if the device's buffers are too small for that. */
size_t tt_batch_size_near(const tt_compiled_kernel *kernel, const tt_stepping *stepping,
                          size_t wanted, size_t unit);

/* Free it even if this fails. */
tt_status tt_batch_create(const tt_compiled_kernel *kernel, const tt_stepping *stepping,
                          size_t capacity, tt_batch **batch, tt_error *error);
void tt_batch_free(tt_batch *batch);

const tt_stepping *tt_batch_stepping(const tt_batch *batch);

/* A column for each of the model's inputs, to fill before the start. */
double *const *tt_batch_inputs(const tt_batch *batch);

typedef struct tt_own_clock {
    double start;
    double step; /* negative to run backward; or NaN, which makes the member invalid */
    uint64_t steps;
} tt_own_clock;

/* `clocks` has one for each member if the stepping says so, and is otherwise NULL. */
tt_status tt_batch_start(tt_batch *batch, size_t count, const tt_own_clock *clocks,
                         tt_error *error);

/* Takes each member on to its last step before a later time, which is given as so many of the
 * plan's steps and a fraction of one more. Launches are short enough for a display's watchdog and
 * for Ctrl-C. A member with its own clock goes to the same share of its own steps. */
tt_status tt_batch_advance(tt_batch *batch, uint64_t step, double fraction, tt_poll poll,
                           tt_error *error);

/* So many of a member's own steps, and a fraction of one more. */
typedef struct tt_own_goal {
    uint64_t step;
    double fraction;
} tt_own_goal;

/* The same, but each to a time of its own. `step` is only what the poll is to hear by then. */
tt_status tt_batch_advance_each(tt_batch *batch, const tt_own_goal *goals, uint64_t step,
                                tt_poll poll, tt_error *error);

/* Ends the members that are marked, whose outputs then mean nothing. */
tt_status tt_batch_abandon(tt_batch *batch, const bool *abandoned, tt_error *error);

/* Fills the outputs for that time, by a partial step that changes no later result. A member that
 * has ended gives its last values. At the end of the plan it fills those for firings too, though
 * only as many of them as a member has had. */
tt_status tt_batch_report(tt_batch *batch, tt_error *error);

/* The same but cheaper, without the program's outputs. */
tt_status tt_batch_report_state(tt_batch *batch, tt_error *error);

/* If the kernel keeps it, the largest magnitude that a part of the model's state has had in each
 * member; or else NULL. It lasts until the batch is next used. */
tt_status tt_batch_largest(tt_batch *batch, size_t variable, const double **largest,
                           tt_error *error);

/* All that the members carry. Any batch of the same plan and precision can go on from it, once it
 * has been started with the same members. */
tt_status tt_batch_pack(tt_batch *batch, tt_text *bytes, tt_error *error);
tt_status tt_batch_unpack(tt_batch *batch, tt_reader *reader, tt_error *error);

/* The column of an output, numbered as in launch.h. The caller may overwrite it. */
double *tt_batch_output(const tt_batch *batch, size_t output);
size_t tt_batch_output_count(const tt_batch *batch);

/* ---- For another kernel, which fills the inputs and reads the outputs on the device ---- */

typedef struct tt_batch_buffers {
    tt_buffer inputs, outputs;
    size_t stride; /* from one row to the next, in numbers */
} tt_batch_buffers;

tt_batch_buffers tt_batch_buffers_of(const tt_batch *batch);

tt_status tt_batch_start_in_place(tt_batch *batch, size_t count, tt_error *error);
tt_status tt_batch_report_in_place(tt_batch *batch, tt_error *error);

/* If members have changed places, returns true and gives each one's column in those outputs. */
bool tt_batch_places(const tt_batch *batch, double *places);

#endif
