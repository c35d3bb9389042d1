/* A run on several ranks. Rank 0 has the coordinator and works too. Each other rank sends it one
 * request at a time, waits for the answer, and ends by reporting its exit status. */
#ifndef TT_RUN_RANKS_H
#define TT_RUN_RANKS_H

#include "integrate/job.h"
#include "run/scheduler.h"

#include <pthread.h>

/* ---- On rank 0 ---- */

typedef struct tt_server {
    const tt_communicator *communicator;
    const tt_assignment *assignment;
    tt_scheduler *scheduler; /* or NULL, to send every rank away */
    tt_job *job;
    pthread_t thread;
    tt_status status; /* the first failure, here or on another rank */
    tt_error error;
} tt_server;

/* Returns the other ranks until all have left. */
void tt_serve(tt_server *server);

/* The same on a thread of its own, to be joined. */
tt_status tt_serve_beside(tt_server *server, tt_error *error);

/* ---- On the others ---- */

typedef struct tt_link {
    tt_scheduler scheduler;
    const tt_communicator *communicator;
    const tt_assignment *assignment;
} tt_link;

void tt_link_open(tt_link *link, const tt_communicator *communicator,
                  const tt_assignment *assignment);

/* Each rank must, whatever has failed. `message` is read unless the status is TT_OK. */
tt_status tt_report_exit(const tt_communicator *communicator, tt_status status, const char *message,
                         tt_error *error);

#endif
