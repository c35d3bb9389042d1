/* Histograms counted on a device.
 *
 * The device has a copy of each table of bins, and counts the hits on it. Misses, the values that
 * find no bin there, go to the host. A copy may grow stale, since its bins are never coarser than
 * the host's, and is renewed once its misses have cost as much as that would. */
#ifndef TT_RUN_RESIDENT_BIN_COUNTS_H
#define TT_RUN_RESIDENT_BIN_COUNTS_H

#include "host/device.h"
#include "kernels/resident/arguments.h"
#include "statistics/histogram.h"

/* In the order in which the kernel `count` takes them. */
enum {
    TT_COUNTED_VALUES,
    TT_BIN_LAYOUTS,
    TT_BIN_TABLES,
    TT_BIN_HITS,
    TT_MISS_COUNTS,
    TT_MISSES,
    TT_BIN_BUFFERS
};

typedef struct tt_bin_counts {
    tt_device *device;
    tt_executable *executable;
    tt_histogram *histograms;
    size_t columns, stride, slots;
    tt_buffer buffers[TT_BIN_BUFFERS];

    struct tt_table_copy *copies; /* for each column */
    uint64_t unflushed;           /* members */
    /* Where what is read lands. */
    tt_u32 *hits_read, *miss_counts_read;
    double *misses_read;
    tt_arena arena;
} tt_bin_counts;

/* From one column's table to the next: as large as a histogram's grows. */
static inline size_t tt_bin_counts_slots(const tt_histogram *histograms)
{
    return 2 * histograms->most;
}

/* `values` holds the rows that `gather` writes. Close it even if this fails. */
tt_status tt_bin_counts_open(tt_bin_counts *bins, tt_device *device, tt_executable *executable,
                             const tt_resident_arguments *arguments, tt_buffer values,
                             tt_histogram *histograms, tt_error *error);
void tt_bin_counts_close(tt_bin_counts *bins);

tt_status tt_bin_counts_take(tt_bin_counts *bins, const tt_resident_arguments *arguments,
                             tt_error *error);

/* Brings all the hits to the histograms. */
tt_status tt_bin_counts_flush(tt_bin_counts *bins, tt_error *error);

#endif
