/* What a chunk works with, and where its work goes. */
#ifndef TT_RUN_WORKER_CONTEXT_H
#define TT_RUN_WORKER_CONTEXT_H

#include "run/scheduler.h"

typedef struct tt_worker_context {
    const tt_assignment *assignment;
    tt_executor *executor;
    tt_scheduler *scheduler;
    tt_accumulator *accumulator;
    tt_writer *const *writers; /* take the results directly, if there is no journal */
    size_t writer_count;
    tt_error *warning; /* for the caller's thread to pass on; or NULL */
} tt_worker_context;

#endif
