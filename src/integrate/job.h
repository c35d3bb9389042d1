/* Long work, on a thread of its own, while the caller's thread reports progress.
 *
 * The thread has the default floating-point mode, whatever the caller has set. Its OpenMP team ends
 * with it, so a program may fork between runs: libgomp hangs in the child of a team that lives on.
 */
#ifndef TT_INTEGRATE_JOB_H
#define TT_INTEGRATE_JOB_H

#include "integrate/options.h"

#include <stdatomic.h>

typedef struct tt_job tt_job;
typedef tt_status tt_work_fn(tt_job *job, void *context, tt_error *error);

/* `total` is the work to do, in members. */
tt_status tt_job_run(const tt_options *options, double total, tt_work_fn *work, void *context,
                     tt_error *error);

/* The same for work that comes before any member's, and so never reports that all is done. */
tt_status tt_job_prepare(const tt_options *options, double total, tt_work_fn *work, void *context,
                         tt_error *error);

/* Counts the work so far as done, and begins a run by the plan that counts as so many members. The
 * poll reports its progress, and returns false once the caller has cancelled. */
tt_poll tt_job_next(tt_job *job, double members, const tt_plan *plan);

/* A poll that only asks whether the caller has cancelled, for a wait such as a compiler's. With
 * no job it always goes on. */
tt_poll tt_job_poll(tt_job *job);

/* Counts work that was done elsewhere, or earlier. May be called from any thread. */
void tt_job_credit(tt_job *job, double members);

bool tt_job_is_cancelled(const tt_job *job);

/* For a job that is about to wait: cancelling it will set the flag, until this is given NULL. */
void tt_job_relay(tt_job *job, atomic_bool *flag);

/* A poll for runs beside the plan's own, whose steps would not tell its progress. */
typedef struct tt_side_poll {
    tt_poll own;
    uint64_t step; /* that the plan's own run has reached */
} tt_side_poll;

tt_poll tt_poll_beside(tt_side_poll *side);

#endif
