/* A chunk's members at the save times: their statistics, and the saved ones' trajectories. */
#ifndef TT_RUN_SAVER_H
#define TT_RUN_SAVER_H

#include "run/cohorts.h"
#include "run/scheduler.h"

typedef struct tt_saver {
    const tt_worker_context *worker;
    tt_integrator *integrator;
    tt_cohorts cohorts; /* for the caller to open */
    tt_interval saved;  /* indices of those in the chunk */
    uint64_t time;      /* the index of the next */
    size_t held, room;  /* times in the window */
    double *window;     /* [saved member][room][a point's row] */
    double **quantities;
    bool *counted;
    tt_arena arena;
} tt_saver;

/* For the chunk that the integrator has started. Close it even if this fails. */
tt_status tt_saver_open(tt_saver *saver, const tt_worker_context *worker, tt_integrator *integrator,
                        uint64_t time, tt_error *error);
void tt_saver_close(tt_saver *saver);

/* Goes on to the last save time, unless the poll stops it. `stop_times` is infinite for members
 * that do not stop, and `statuses` says how each will end. */
tt_status tt_saver_follow(tt_saver *saver, const double *stop_times, const double *statuses,
                          tt_poll poll, tt_error *error);

/* Hands over the points that it holds. */
tt_status tt_saver_flush(tt_saver *saver, tt_error *error);

#endif
