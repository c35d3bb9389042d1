/* A chunk's members from their draws to their statistics. Where only statistics are wanted, all of
 * that may stay on a device; otherwise the host draws and sums, to the same bits. */
#ifndef TT_RUN_PIPELINE_H
#define TT_RUN_PIPELINE_H

#include "run/resident/resident.h"
#include "run/scheduler.h"

typedef struct tt_pipeline {
    tt_integrator integrator; /* for the caller to advance */
    tt_resident *resident;    /* or NULL, if the host draws and sums */
    tt_accumulator *accumulator;
} tt_pipeline;

/* Start from {0}, and close it even if this fails. */
tt_status tt_pipeline_open(tt_pipeline *pipeline, const tt_worker_context *worker, size_t capacity,
                           tt_error *error);
void tt_pipeline_close(tt_pipeline *pipeline);

/* The members are whole leaves. */
tt_status tt_pipeline_start(tt_pipeline *pipeline, uint64_t first, size_t count, tt_error *error);

/* Counts their results. Unless they are resident, the integrator's snapshot then holds those. */
tt_status tt_pipeline_accumulate(tt_pipeline *pipeline, tt_error *error);

/* Gives the accumulator any counts that are still on the device. */
tt_status tt_pipeline_flush(tt_pipeline *pipeline, tt_error *error);

#endif
