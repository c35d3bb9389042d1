/* Hands out a run's members, gathers what comes back, and keeps the checkpoint. Its scheduler may
 * be called from several threads. */
#ifndef TT_RUN_COORDINATOR_H
#define TT_RUN_COORDINATOR_H

#include "output/journal/journal.h"
#include "run/scheduler.h"

#include <pthread.h>

/* Start from {0}, and close it whatever has failed. */
typedef struct tt_coordinator {
    tt_scheduler scheduler;
    tt_progress progress;
    const tt_journal *journal; /* or NULL */
    int ranks;
    double interval; /* between checkpoints, in seconds */

    tt_task *tasks; /* those to do, the last first */
    size_t task_count;
    uint64_t left; /* members in them */

    double began, earlier_seconds, checkpointed;
    bool unsaved;              /* the progress is ahead of the checkpoint */
    bool inconsistent;         /* it took in part of a report, and must not be saved */
    tt_error checkpoint_error; /* why a checkpoint could not be written; or "" */
    pthread_mutex_t lock;
} tt_coordinator;

tt_status tt_coordinator_open(tt_coordinator *coordinator, const tt_assignment *assignment,
                              const tt_journal *journal, const tt_options *options,
                              tt_error *error);
void tt_coordinator_close(tt_coordinator *coordinator);

/* Takes up the journal's checkpoint, and checks the rows that it covers. */
tt_status tt_coordinator_resume(tt_coordinator *coordinator, tt_error *error);

/* Lists what is left to do, and starts the clock. */
tt_status tt_coordinator_start(tt_coordinator *coordinator, tt_error *error);

/* The run's, over all the times that it was resumed. */
double tt_coordinator_seconds(const tt_coordinator *coordinator);

/* Writes a checkpoint, if more than `worth` seconds of work have none. A failure is only noted,
 * since the journal and the result have their space, and the run may yet finish. */
void tt_coordinator_save(tt_coordinator *coordinator, double worth);

#endif
