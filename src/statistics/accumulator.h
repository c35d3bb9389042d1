/* All the statistics of a run, over whichever of its members have been counted so far. Accumulators
 * of different members join, in any order, to the same bits. */
#ifndef TT_STATISTICS_ACCUMULATOR_H
#define TT_STATISTICS_ACCUMULATOR_H

#include "output/summary.h"
#include "statistics/errors.h"
#include "statistics/histogram.h"
#include "support/bytes.h"

enum {
    /* From this many members on, a device may count them, and gives only each leaf's sums. */
    TT_FEWEST_RESIDENTS = 1 << 16
};

typedef struct tt_accumulator tt_accumulator;

/* It takes statistics at so many save times, which may be none. */
tt_status tt_accumulator_create(const tt_design *design, uint64_t save_times,
                                tt_accumulator **accumulator, tt_error *error);
void tt_accumulator_free(tt_accumulator *accumulator);

/* In these three the members begin a leaf, and end one or end the ensemble. */
tt_status tt_accumulate_results(tt_accumulator *accumulator, const tt_snapshot *snapshot,
                                tt_error *error);
tt_status tt_accumulate_time(tt_accumulator *accumulator, uint64_t time,
                             const tt_observations *quantities, tt_error *error);
/* As for tt_contrasts_add. */
tt_status tt_accumulate_contrasts(tt_accumulator *accumulator, uint64_t first, size_t count,
                                  const double *values, tt_error *error);

/* In place of tt_accumulate_results, for a device: it gives each leaf's sums, as for
 * tt_moments_from, and counts into each output's histogram. */
tt_status tt_accumulate_leaf(tt_accumulator *accumulator, uint64_t first,
                             const tt_status_counts *by_status, const double *sums,
                             tt_error *error);
tt_histogram *tt_accumulator_histograms(tt_accumulator *accumulator);

/* For the caller to count in, if the design verifies each member. */
tt_error_counts *tt_accumulator_errors(tt_accumulator *accumulator);

/* Of the members that it has counted. */
const tt_suspects *tt_accumulator_suspects(const tt_accumulator *accumulator);
uint64_t tt_accumulator_failures(const tt_accumulator *accumulator);

void tt_accumulator_pack(const tt_accumulator *accumulator, tt_text *bytes);
tt_status tt_accumulator_absorb(tt_accumulator *accumulator, tt_reader *reader, tt_error *error);

/* For an accumulator that has been packed, and goes on to count more for the same total. */
void tt_accumulator_clear(tt_accumulator *accumulator);

/* Fills the summary's counts, statistics and indices; and its accuracy, if each member is verified.
 */
tt_status tt_accumulator_finish(const tt_accumulator *accumulator, tt_summary *summary,
                                tt_error *error);

#endif
