/* Counts of numbers, in bins that are settled by the numbers alone and not by their order.
 *
 * Doubles are read as integers in the same order, and a bin is those that share all but the last
 * `shift` bits. Only bins that hold something are kept, and the shift is the least that makes them
 * few enough. So bins are even over a narrow range and logarithmic over a wide one, an outlier
 * costs one bin, and an ensemble with no more members than bins is kept exactly. */
#ifndef TT_STATISTICS_HISTOGRAM_H
#define TT_STATISTICS_HISTOGRAM_H

#include "statistics/moments.h"
#include "support/bytes.h"

/* Start from `most` and `avx2`, and zeros. */
typedef struct tt_histogram {
    size_t most;
    bool avx2;
    unsigned shift;
    tt_bin *slots; /* a hash table, at most half full */
    size_t slot_count, used;
    bool failed; /* for want of memory */
} tt_histogram;

/* `counted` may be NULL, for all. */
void tt_histogram_add(tt_histogram *histogram, const double *values, const bool *counted,
                      size_t count);

/* Of a bin that is no coarser than its own. */
void tt_histogram_add_bin(tt_histogram *histogram, tt_bin bin);

static inline tt_bin_layout tt_histogram_layout(const tt_histogram *histogram)
{
    return (tt_bin_layout){histogram->shift, histogram->slots ? histogram->slot_count - 1 : 0};
}

void tt_histogram_pack(const tt_histogram *histogram, tt_text *bytes);
void tt_histogram_absorb(tt_histogram *histogram, tt_reader *reader);

/* Leaves it empty but as coarse as it was, which suits only counts that will join the same total.
 */
void tt_histogram_clear(tt_histogram *histogram);

/* A bin, as the least and greatest number that it can hold. */
typedef struct tt_bin_range {
    double low, high;
    uint64_t before, count; /* of the numbers below it, and in it */
} tt_bin_range;

/* The `used` bins in order, cut to the extremes of the numbers; to free(). NULL if memory runs out.
 */
tt_bin_range *tt_histogram_ranges(const tt_histogram *histogram, double min, double max);

#endif
