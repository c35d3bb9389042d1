/* Whoever gives a worker its tasks and takes its results: the coordinator, or a link to it. */
#ifndef TT_RUN_SCHEDULER_H
#define TT_RUN_SCHEDULER_H

#include "run/progress.h"

#include <stdatomic.h>

typedef struct tt_scheduler tt_scheduler;

struct tt_scheduler {
    /* About `wanted` members, or none if there is no more to do. The caller frees the state. */
    tt_status (*take)(tt_scheduler *scheduler, uint64_t wanted, tt_task *task, tt_error *error);
    /* Rows may be put more than once, and count for nothing until a report covers them. */
    tt_status (*put)(tt_scheduler *scheduler, const tt_row_block *rows, tt_error *error);
    /* The packed progress of all that has been done since the last report. */
    tt_status (*report)(tt_scheduler *scheduler, tt_reader *progress, tt_error *error);
    atomic_bool stopping; /* a worker should report, and leave */
};

/* What a chunk works with, and where its work goes. */
typedef struct tt_worker_context {
    const tt_assignment *assignment;
    tt_executor *executor;
    tt_scheduler *scheduler;
    tt_accumulator *accumulator; /* or NULL, for no statistics */
    tt_writer *const *writers;   /* take the results directly, if there is no journal */
    size_t writer_count;
    tt_error *warning; /* for the caller's thread to pass on; or NULL */
} tt_worker_context;

#endif
