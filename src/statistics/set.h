/* The moments and histograms of some columns at one time. */
#ifndef TT_STATISTICS_SET_H
#define TT_STATISTICS_SET_H

#include "statistics/histogram.h"
#include "statistics/tree.h"

typedef struct tt_statistics_set {
    tt_tree tree;
    tt_histogram *histograms;
} tt_statistics_set;

tt_tree tt_empty_tree(const tt_design *design, size_t columns, bool covariance);

/* Makes `count` sets like this tree, which share one budget of bins. False if memory runs out. */
bool tt_sets_create(tt_tree empty, size_t count, tt_arena *arena, tt_statistics_set *sets);

tt_status tt_set_add(tt_statistics_set *set, const tt_observations *seen, tt_error *error);

void tt_set_pack(const tt_statistics_set *set, tt_text *bytes);
tt_status tt_set_absorb(tt_statistics_set *set, tt_reader *reader, tt_error *error);

/* As tt_histogram_clear does. */
void tt_set_clear(tt_statistics_set *set);

#endif
