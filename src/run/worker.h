/* Takes tasks until there are none, runs them a chunk at a time, and reports now and then. */
#ifndef TT_RUN_WORKER_H
#define TT_RUN_WORKER_H

#include "run/chunk.h"

/* The worker context needs no accumulator. If the job is cancelled or the scheduler stops, it
 * reports all that it has done, and returns TT_CANCELLED. */
tt_status tt_work(const tt_worker_context *context, double seconds_between_reports,
                  tt_error *error);

#endif
