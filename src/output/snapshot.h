/* Results on their way from the back end to statistics and writers. Every NaN is canonical. */
#ifndef TT_OUTPUT_SNAPSHOT_H
#define TT_OUTPUT_SNAPSHOT_H

#include "kernels/launch.h"
#include "study/timing.h"

/* Consecutive members at one time, as columns of `count` numbers. One that has ended is as it was
 * then, so the snapshot at the end of a run holds its results. */
typedef struct tt_snapshot {
    uint64_t first;
    size_t count;
    double *const *inputs;  /* a column for each of the model's inputs */
    double *status;         /* each a tt_member_status */
    double *const *outputs; /* a column for each of the design's outputs */
    const double *time;  /* how far each has come, from 0 to the plan's duration whatever its own */
    const double *tried; /* steps; only an integrator's own snapshot has these */
} tt_snapshot;

/* With so many outputs and no inputs, in the arena. */
tt_status tt_snapshot_copy(const tt_snapshot *snapshot, size_t output_count, tt_arena *arena,
                           tt_snapshot *copy, tt_error *error);

/* Part of the saved trajectories: whole ones of several members, or a stretch of one member's.
 * Windows arrive in order of member, then of time. After a member has ended its values are NaN. */
typedef struct tt_window {
    const tt_plan *plan;
    uint64_t first_saved; /* an index for tt_saved_member */
    size_t member_count;
    uint64_t first_time; /* an index for tt_save_time */
    size_t time_count;
    const double *values;          /* [the saved quantities][member_count][time_count] */
    const tt_member_clock *clocks; /* of those members, unless all share their times */
} tt_window;

/* The true time of one of its points. Both indices are within the window. */
static inline double tt_window_time(const tt_design *design, const tt_window *window, size_t member,
                                    size_t time)
{
    const double elapsed = tt_save_time(window->plan, window->first_time + time);
    return window->clocks ? tt_true_time(&window->clocks[member], elapsed)
                          : tt_shared_time(design, elapsed);
}

enum {
    TT_MEMBER_STATUSES = TT_MEMBER_UNRESOLVED + 1
};

const char *tt_member_status_name(tt_member_status status);

uint64_t tt_failures_among(const uint64_t counts[TT_MEMBER_STATUSES]);

static inline bool tt_member_failed(tt_member_status status)
{
    return TT_HAS_FAILED(status);
}

static inline tt_member_status tt_status_at(const tt_snapshot *snapshot, size_t lane)
{
    return (tt_member_status)snapshot->status[lane];
}

#endif
