/* What the host and the kernels of entry.cl agree on. */
#ifndef TT_KERNELS_RESIDENT_ARGUMENTS_H
#define TT_KERNELS_RESIDENT_ARGUMENTS_H

#include "kernels/clock.h"
#include "kernels/statistics/leaf.h"

/* The first argument of each kernel. */
typedef struct tt_resident_arguments {
    tt_u64 first, count; /* the chunk's members */
    tt_u64 stride;
    tt_u64 single; /* whether the run is in single precision */
    tt_u64 moved;  /* whether members have changed places */
    tt_u64 input_count, column_count;
    tt_u64 leaf, replicate_samples;
    tt_u64 slots; /* from one column's table of bins to the next */
    tt_sampling sampling;
    tt_clock clock;
} tt_resident_arguments;

/* The rows of the gathered values. */
enum {
    TT_VALUE_STATUS,
    TT_VALUE_WEIGHT,
    TT_VALUE_COLUMNS
};

/* One leaf's sums begin so. Each column's spread follows, and then the products. */
typedef struct tt_leaf_head {
    tt_status_counts by_status;
    double counts[TT_REPLICATES];
} tt_leaf_head;

INLINE tt_u64 tt_leaf_bytes(tt_u64 columns)
{
    return sizeof(tt_leaf_head) + columns * sizeof(tt_spread) +
           tt_pair_place(columns, 0) * sizeof(double);
}

#endif
