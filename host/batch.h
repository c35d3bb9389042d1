/* Some members on a back end, taken through a plan. The host sees only columns of doubles. */
#ifndef TT_HOST_BATCH_H
#define TT_HOST_BATCH_H

#include "host/backend.h"
#include "support/bytes.h"

typedef struct tt_batch tt_batch;

/* The most members that a batch should have on this back end: a multiple of `unit`, or if the
 * device's buffers are too small for that, one unit. */
size_t tt_batch_best_size(const tt_backend *backend, const tt_plan *plan, size_t unit);

/* The same, but as near to `wanted` as fits. */
size_t tt_batch_size_near(const tt_backend *backend, const tt_plan *plan, size_t wanted,
                          size_t unit);

/* A back end serves one batch at a time: the newest. */
tt_status tt_batch_create(tt_backend *backend, const tt_plan *plan, size_t capacity,
                          tt_batch **batch, tt_error *error);
void tt_batch_free(tt_batch *batch);

const tt_plan *tt_batch_plan(const tt_batch *batch);

/* A column for each of the model's inputs, to fill before the start. */
double *const *tt_batch_inputs(const tt_batch *batch);

tt_status tt_batch_start(tt_batch *batch, size_t count, tt_error *error);

/* Goes on to a later step, in launches short enough for a display's watchdog and for Ctrl-C. */
tt_status tt_batch_advance(tt_batch *batch, uint64_t step, tt_poll poll, tt_error *error);

/* Fills the outputs, for a fraction of a step past the last. Changes no later result, and does
 * not look for a crossing within that fraction. A member that has ended gives its last values. */
tt_status tt_batch_report(tt_batch *batch, double fraction, tt_error *error);

/* The same but cheaper, with no records, and with each member that has stopped at the last step
 * before its crossing. */
tt_status tt_batch_glance(tt_batch *batch, double fraction, tt_error *error);

/* All that the members carry. Any batch of the same plan and precision can go on from it, once it
 * has been started with the same members. */
tt_status tt_batch_pack(tt_batch *batch, tt_text *bytes, tt_error *error);
tt_status tt_batch_unpack(tt_batch *batch, tt_reader *reader, tt_error *error);

/* The column of an output, numbered as in launch.h. The caller may overwrite it. */
double *tt_batch_output(const tt_batch *batch, size_t output);
size_t tt_batch_output_count(const tt_batch *batch);

/* ---- For an annex, which fills the inputs and reads the outputs on the device ---- */

tt_status tt_batch_start_in_place(tt_batch *batch, size_t count, tt_error *error);
tt_status tt_batch_report_in_place(tt_batch *batch, double fraction, tt_error *error);

/* From one row of the device's buffers to the next, in numbers. */
size_t tt_batch_stride(const tt_batch *batch);

/* If members have changed places, answers true and gives each one's column in those outputs. */
bool tt_batch_places(const tt_batch *batch, double *places);

#endif
