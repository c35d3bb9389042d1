/* A chunk's members from their draws to their statistics. Where only statistics are wanted, all of
 * that may stay on a device; otherwise the host draws and sums, to the same bits. */
#ifndef TT_RUN_PIPELINE_H
#define TT_RUN_PIPELINE_H

#include "analysis/verify/verifier.h"
#include "run/resident/resident.h"
#include "run/scheduler.h"

typedef struct tt_pipeline {
    tt_integrator integrator;
    tt_verifier verifier;  /* open if the design verifies each member */
    tt_resident *resident; /* or NULL, if the host draws and sums */
    tt_accumulator *accumulator;
} tt_pipeline;

/* Start from {0}, and close it even if this fails. */
tt_status tt_pipeline_open(tt_pipeline *pipeline, const tt_worker_context *worker, size_t capacity,
                           tt_error *error);
void tt_pipeline_close(tt_pipeline *pipeline);

/* The members are whole leaves. */
tt_status tt_pipeline_start(tt_pipeline *pipeline, uint64_t first, size_t count, tt_error *error);

/* The same for members whose inputs the caller has filled, and that are not resident. */
tt_status tt_pipeline_start_filled(tt_pipeline *pipeline, uint64_t first, size_t count,
                                   tt_error *error);

/* Takes them to the end. Unless they are resident, the integrator's snapshot then holds their
 * results. Returns TT_CANCELLED if the poll stops it, and may be called again. */
tt_status tt_pipeline_finish(tt_pipeline *pipeline, tt_poll poll, tt_error *error);

/* Of members that are on their way there. The second needs the same ones to have been started. */
tt_status tt_pipeline_pack(tt_pipeline *pipeline, tt_text *bytes, tt_error *error);
tt_status tt_pipeline_unpack(tt_pipeline *pipeline, tt_reader *reader, tt_error *error);

/* Counts their results. */
tt_status tt_pipeline_accumulate(tt_pipeline *pipeline, tt_error *error);

/* Gives the accumulator any counts that are still on the device. */
tt_status tt_pipeline_flush(tt_pipeline *pipeline, tt_error *error);

#endif
