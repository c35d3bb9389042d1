/* The work that has been done: which members are finished, where those under way have got to, and
 * the accumulator of both. A worker's report, a checkpoint and a shard each hold packed progress.
 */
#ifndef TT_RUN_PROGRESS_H
#define TT_RUN_PROGRESS_H

#include "run/assignment.h"
#include "statistics/accumulator.h"

/* Members to run. If they have been begun they are one chunk, and `state` is that, packed. */
typedef struct tt_task {
    tt_interval members;
    tt_text state;
} tt_task;

/* Start from {0}, and close it whatever has failed. */
typedef struct tt_progress {
    const tt_assignment *assignment;
    tt_accumulator *accumulator;
    tt_task *entries; /* in order; those with no state are finished */
    size_t count;
} tt_progress;

tt_status tt_progress_open(tt_progress *progress, const tt_assignment *assignment, tt_error *error);
void tt_progress_close(tt_progress *progress);

/* Takes the entry's state, even if it fails. It replaces any that were under way among its members.
 */
tt_status tt_progress_enter(tt_progress *progress, tt_task entry, tt_error *error);

void tt_progress_pack(const tt_progress *progress, tt_text *bytes);

/* After a failure the progress is fit only to be closed. */
tt_status tt_progress_absorb(tt_progress *progress, tt_reader *reader, tt_error *error);

/* For progress that has been packed, and goes on to record more for the same total. */
void tt_progress_clear(tt_progress *progress);

uint64_t tt_progress_finished(const tt_progress *progress);

#endif
