/* The few members that stand for an ensemble when its error is measured. */
#ifndef TT_ANALYSIS_PILOT_SUBSET_H
#define TT_ANALYSIS_PILOT_SUBSET_H

#include "statistics/errors.h"

enum {
    TT_LARGEST_SUBSET = 64 /* one block of the widest kernel */
};

/* Everything that is learnt of it lives in the arena. */
typedef struct tt_subset {
    const tt_design *design;
    uint64_t members[TT_LARGEST_SUBSET];
    size_t count;
    double **inputs; /* a column for each of the model's */
    tt_arena arena;
} tt_subset;

/* Every member in order, if they are few. Otherwise any suspects, those at the corners of the
 * inputs' ranges, those at the two ends of each range, and then some from anywhere. With no
 * suspects it depends on the design alone. */
tt_status tt_subset_choose(tt_subset *subset, const tt_suspects *suspects, tt_error *error);

static inline bool tt_subset_is_whole(const tt_subset *subset)
{
    return subset->count == subset->design->members;
}

#endif
