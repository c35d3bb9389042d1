/* The parts of statistics that the host and a device both make. */
#ifndef TT_KERNELS_STATISTICS_LAYOUT_H
#define TT_KERNELS_STATISTICS_LAYOUT_H

#include "kernels/launch.h"
#include "kernels/sampling/recipe.h"

/* How many members have each status, and the first that does. */
typedef struct tt_status_counts {
    tt_u64 counts[TT_STATUSES], firsts[TT_STATUSES];
} tt_status_counts;

/* The mean is origin + shift. The origin is a member's own value, so a large mean costs no digits.
 */
typedef struct tt_spread {
    double origin, shift;
    double squares;                  /* the sum of squared departures from the mean */
    double residuals[TT_REPLICATES]; /* the sum of departures in each replicate */
    double min, max;
    tt_u64 min_member, max_member;
} tt_spread;

/* The key is the greatest ordinal that the bin can hold, and 0 in an empty slot. */
typedef struct tt_bin {
    tt_u64 key, count;
} tt_bin;

/* Of a hash table of bins, whose size is a power of 2. */
typedef struct tt_bin_layout {
    tt_u64 shift; /* the bits of an ordinal that do not tell its bin */
    tt_u64 last_slot;
} tt_bin_layout;

#endif
