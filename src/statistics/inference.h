/* From moments and histograms to the statistics that users read, with their intervals. */
#ifndef TT_STATISTICS_INFERENCE_H
#define TT_STATISTICS_INFERENCE_H

#include "output/summary.h"
#include "statistics/histogram.h"

tt_status tt_infer_statistic(const tt_design *design, const tt_output *output,
                             const tt_moments *moments, size_t column,
                             const tt_histogram *histogram, tt_statistic *statistic,
                             tt_error *error);

/* Half the 95% interval of a mean over the moments' members, from each replicate's sum of
 * departures from it. NaN with fewer than two replicates. */
double tt_replicate_interval(const tt_moments *moments, const double residuals[TT_REPLICATES]);

#endif
