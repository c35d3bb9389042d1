/* Takes tasks until there are none, runs them a chunk at a time, and reports now and then. */
#ifndef TT_RUN_WORKER_H
#define TT_RUN_WORKER_H

#include "run/stint.h"

/* The workshop needs no accumulator. If the job is cancelled or the employer stops, it reports all
 * that it has done, and answers TT_CANCELLED. */
tt_status tt_work(const tt_workshop *shop, double seconds_between_reports, tt_error *error);

#endif
