/* Histograms counted on a device.
 *
 * The device has a copy of each table of bins, and counts the hits on it. Strays, the values that
 * find no bin there, go to the host. A copy may grow stale, since its bins are never coarser than
 * the host's, and is renewed once its strays have cost as much as that would. */
#ifndef TT_RUN_RESIDENT_CENSUS_H
#define TT_RUN_RESIDENT_CENSUS_H

#include "host/annex.h"
#include "kernels/resident/errand.h"
#include "statistics/histogram.h"

typedef struct tt_census {
    tt_annex *annex;
    tt_histogram *histograms;
    size_t columns, stride, slots;
    tt_routine *count;
    tt_area *layouts, *tables, *hits, *stray_counts, *strays;

    struct tt_copy *copies; /* for each column */
    uint64_t unsettled;     /* members */
    /* Where what is read lands. */
    tt_u32 *hits_read, *stray_counts_read;
    double *strays_read;
    tt_arena arena;
} tt_census;

/* From one column's table to the next: as large as a histogram's grows. */
static inline size_t tt_census_slots(const tt_histogram *histograms)
{
    return 2 * histograms->most;
}

/* `values` holds the rows that `gather` writes. Close it even if this fails. */
tt_status tt_census_open(tt_census *census, tt_annex *annex, const tt_errand *errand,
                         tt_area *values, tt_histogram *histograms, tt_error *error);
void tt_census_close(tt_census *census);

tt_status tt_census_take(tt_census *census, const tt_errand *errand, tt_error *error);

/* Brings all the hits to the histograms. */
tt_status tt_census_settle(tt_census *census, tt_error *error);

#endif
