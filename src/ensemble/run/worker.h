/* Takes tasks until there are none, runs them a chunk at a time, and reports now and then. */
#ifndef TT_ENSEMBLE_RUN_WORKER_H
#define TT_ENSEMBLE_RUN_WORKER_H

#include "ensemble/run/stint.h"

/* The workshop needs no tally. If the job is cancelled or the employer stops, it reports all that
 * it has done, and answers TT_CANCELLED. */
tt_status tt_work(const tt_workshop *shop, double seconds_between_reports, tt_error *error);

#endif
