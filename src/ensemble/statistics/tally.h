/* All the statistics of a run, over whichever of its members have been counted so far. Tallies of
 * different members join, in any order, to the same bits. */
#ifndef TT_ENSEMBLE_STATISTICS_TALLY_H
#define TT_ENSEMBLE_STATISTICS_TALLY_H

#include "ensemble/statistics/histogram.h"
#include "output/summary.h"
#include "support/bytes.h"

typedef struct tt_tally tt_tally;

tt_status tt_tally_create(const tt_design *design, bool over_time, tt_tally **tally,
                          tt_error *error);
void tt_tally_free(tt_tally *tally);

/* In these three the members begin a leaf, and end one or end the ensemble. */
tt_status tt_tally_results(tt_tally *tally, const tt_chunk *chunk, tt_error *error);
tt_status tt_tally_moment(tt_tally *tally, uint64_t time, const tt_observations *quantities,
                          tt_error *error);
/* As for tt_contrasts_add. */
tt_status tt_tally_contrasts(tt_tally *tally, uint64_t first, size_t count, const double *values,
                             tt_error *error);

/* In place of tt_tally_results, for a device: it gives each leaf's sums, as for tt_moments_from,
 * and counts into each output's histogram. */
tt_status tt_tally_leaf(tt_tally *tally, uint64_t first, const tt_roll *roll, const double *sums,
                        tt_error *error);
tt_histogram *tt_tally_histograms(tt_tally *tally);

void tt_tally_pack(const tt_tally *tally, tt_text *bytes);
tt_status tt_tally_absorb(tt_tally *tally, tt_reader *reader, tt_error *error);

/* For a tally that has been packed, and goes on to count more for the same total. */
void tt_tally_clear(tt_tally *tally);

/* Fills the summary's counts, statistics and indices. */
tt_status tt_tally_finish(const tt_tally *tally, tt_summary *summary, tt_error *error);

#endif
