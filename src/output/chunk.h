/* Results on their way from the back end to statistics and writers. Every NaN is canonical. */
#ifndef TT_OUTPUT_CHUNK_H
#define TT_OUTPUT_CHUNK_H

#include "kernels/launch.h"
#include "study/design.h"

/* Consecutive members, as columns of `count` numbers. */
typedef struct tt_chunk {
    uint64_t first;
    size_t count;
    double *const *inputs;  /* a column for each of the model's inputs */
    const double *status;   /* each a tt_member_status */
    double *const *outputs; /* a column for each of the design's outputs */
} tt_chunk;

/* Part of the saved trajectories: whole ones of several members, or a stretch of one member's.
 * Windows arrive in order of member, then of time. After a member has ended its values are NaN. */
typedef struct tt_window {
    uint64_t first_saved; /* an index for tt_saved_member */
    size_t member_count;
    uint64_t first_time; /* an index for tt_schedule_moment */
    size_t time_count;
    const double *values; /* [the model's quantities][member_count][time_count] */
} tt_window;

enum {
    TT_MEMBER_STATUSES = TT_MEMBER_UNRESOLVED + 1
};

const char *tt_member_status_name(tt_member_status status);

static inline bool tt_member_failed(tt_member_status status)
{
    return TT_HAS_FAILED(status);
}

#endif
