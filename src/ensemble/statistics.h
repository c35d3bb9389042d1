/* Statistics whose bits do not depend on how members were shared out.
 *
 * Members are summed in leaves of TT_LEAF, aligned on their numbers, and leaves are joined in one
 * fixed binary tree. Only the tree's unfinished edge is kept, so memory is flat. */
#ifndef TT_ENSEMBLE_STATISTICS_H
#define TT_ENSEMBLE_STATISTICS_H

#include "output/summary.h"

enum {
    TT_LEAF = 1024
};

typedef struct tt_tally tt_tally;

/* `capacity` is the most members that a chunk will have. */
tt_status tt_tally_create(size_t output_count, size_t capacity, tt_tally **tally, tt_error *error);
void tt_tally_free(tt_tally *tally);

/* Chunks come in order, and all but the last hold whole leaves. */
void tt_tally_add(tt_tally *tally, const tt_chunk *chunk);

/* Fills the summary's counts and statistics. */
void tt_tally_finish(const tt_tally *tally, tt_summary *summary);

#endif
