/* Counts of numbers, in bins that are settled by the numbers alone and not by their order.
 *
 * Doubles are read as integers in the same order, and a bin is those that share all but the last
 * `shift` bits. Only bins that hold something are kept, and the shift is the least that makes them
 * few enough. So bins are even over a narrow range and logarithmic over a wide one, an outlier
 * costs one bin, and an ensemble with no more members than bins is kept exactly. */
#ifndef TT_ENSEMBLE_STATISTICS_HISTOGRAM_H
#define TT_ENSEMBLE_STATISTICS_HISTOGRAM_H

#include "ensemble/statistics/moments.h"
#include "support/bytes.h"

typedef struct tt_bin {
    uint64_t key, count;
} tt_bin;

/* Start from `most`, and zeros. */
typedef struct tt_histogram {
    size_t most;
    unsigned shift;
    tt_bin *slots; /* a hash table, at most half full */
    size_t slot_count, used;
    bool failed; /* for want of memory */
} tt_histogram;

void tt_histogram_add(tt_histogram *histogram, const tt_observations *seen, size_t column);

void tt_histogram_pack(const tt_histogram *histogram, tt_text *bytes);
void tt_histogram_absorb(tt_histogram *histogram, tt_reader *reader);

/* Leaves it empty but as coarse as it was, which suits only counts that will join the same total.
 */
void tt_histogram_clear(tt_histogram *histogram);

/* A bin, as the least and greatest number that it can hold. */
typedef struct tt_span {
    double low, high;
    uint64_t before, count; /* of the numbers below it, and in it */
} tt_span;

/* The `used` bins in order, cut to the extremes of the numbers; to free(). NULL if memory runs out.
 */
tt_span *tt_histogram_spans(const tt_histogram *histogram, double min, double max);

#endif
