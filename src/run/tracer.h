/* A chunk's members at the save times: their statistics, and the saved ones' trajectories. */
#ifndef TT_RUN_TRACER_H
#define TT_RUN_TRACER_H

#include "run/workshop.h"

typedef struct tt_tracer {
    const tt_workshop *shop;
    const tt_group *group;
    tt_interval saved; /* indices of those in the chunk */
    uint64_t time;     /* the index of the next */
    size_t held, room; /* times in the window */
    double *window;    /* [saved member][room][a point's row] */
    double **quantities;
    bool *counted;
    tt_arena arena;
} tt_tracer;

/* For the chunk that the group has started. Close it even if this fails. */
tt_status tt_tracer_open(tt_tracer *tracer, const tt_workshop *shop, const tt_group *group,
                         uint64_t time, tt_error *error);
void tt_tracer_close(tt_tracer *tracer);

/* Goes on to the last save time, unless the poll stops it. `stop_times` is infinite for members
 * that do not stop, and `statuses` says how each will end. */
tt_status tt_tracer_follow(tt_tracer *tracer, const double *stop_times, const double *statuses,
                           tt_poll poll, tt_error *error);

/* Hands over the points that it holds. */
tt_status tt_tracer_flush(tt_tracer *tracer, tt_error *error);

#endif
