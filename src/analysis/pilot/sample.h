/* The few members that stand for an ensemble when its error is measured. */
#ifndef TT_ANALYSIS_PILOT_SAMPLE_H
#define TT_ANALYSIS_PILOT_SAMPLE_H

#include "integrate/job.h"

enum {
    TT_MOST_SAMPLED = 64 /* one block of the widest kernel */
};

/* Everything that is learnt of it lives in the arena. */
typedef struct tt_sample {
    const tt_design *design;
    tt_job *job;
    uint64_t members[TT_MOST_SAMPLED];
    size_t count;
    tt_arena arena;
} tt_sample;

/* Every member in order, if they are few. Otherwise those at the corners of the inputs' ranges,
 * those at the two ends of each range, and then some from anywhere. Depends on the design alone. */
tt_status tt_sample_choose(tt_sample *sample, tt_error *error);

static inline bool tt_sample_is_whole(const tt_sample *sample)
{
    return sample->count == sample->design->members;
}

#endif
