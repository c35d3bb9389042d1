#include "run/resident/census.h"

#include <string.h>

/* A device counts in 32 bits. */
#define MOST_UNSETTLED ((uint64_t)1 << 31)

enum {
    SLOTS_FOR_A_STRAY = 16
};

/* One column's table, as the device has it. */
typedef struct tt_copy {
    tt_bin *bins;
    size_t slot_count;
    size_t strays; /* since it was made */
} copy;

static tt_status clear_hits(tt_census *c, size_t column, tt_error *error)
{
    const size_t bytes = c->copies[column].slot_count * sizeof(tt_u32);
    return c->annex->write(c->annex, c->hits, column * c->slots * sizeof(tt_u32),
                           memset(c->hits_read, 0, bytes), bytes, error);
}

/* Loses the hits that have not been collected. */
static tt_status renew(tt_census *c, size_t column, tt_error *error)
{
    const tt_histogram *histogram = &c->histograms[column];
    const tt_bin_layout layout = tt_histogram_layout(histogram);
    copy *own = &c->copies[column];
    own->slot_count = layout.last_slot + 1;
    own->strays = 0;
    const size_t bytes = own->slot_count * sizeof(tt_bin);
    memcpy(own->bins, histogram->slots ? histogram->slots : &(tt_bin){0}, bytes);
    TT_TRY(c->annex->write(c->annex, c->layouts, column * sizeof layout, &layout, sizeof layout,
                           error));
    TT_TRY(c->annex->write(c->annex, c->tables, column * c->slots * sizeof(tt_bin), own->bins,
                           bytes, error));
    return clear_hits(c, column, error);
}

static tt_status collect_hits(tt_census *c, size_t column, tt_error *error)
{
    const copy *own = &c->copies[column];
    tt_histogram *histogram = &c->histograms[column];
    TT_TRY(c->annex->read(c->annex, c->hits, column * c->slots * sizeof(tt_u32), c->hits_read,
                          own->slot_count * sizeof(tt_u32), error));
    for (size_t slot = 0; slot < own->slot_count; slot++)
        if (c->hits_read[slot] > 0)
            tt_histogram_add_bin(histogram, (tt_bin){own->bins[slot].key, c->hits_read[slot]});
    return histogram->failed ? tt_fail_memory(error) : TT_OK;
}

static tt_status collect_strays(tt_census *c, size_t column, size_t count, tt_error *error)
{
    copy *own = &c->copies[column];
    tt_histogram *histogram = &c->histograms[column];
    if (count > c->stride)
        return tt_fail(error, TT_SYSTEM_ERROR, "the device miscounted; do not trust it");
    TT_TRY(c->annex->read(c->annex, c->strays, column * c->stride * sizeof(double), c->strays_read,
                          count * sizeof(double), error));
    tt_histogram_add(histogram, c->strays_read, NULL, count);
    own->strays += count;
    if (own->strays * SLOTS_FOR_A_STRAY < own->slot_count)
        return histogram->failed ? tt_fail_memory(error) : TT_OK;
    TT_TRY(collect_hits(c, column, error));
    return renew(c, column, error);
}

tt_status tt_census_take(tt_census *census, const tt_errand *errand, tt_error *error)
{
    tt_census *c = census;
    tt_u32 *counts = c->stray_counts_read;
    const size_t bytes = c->columns * sizeof *counts;
    if (c->unsettled > MOST_UNSETTLED)
        TT_TRY(tt_census_settle(c, error));
    c->unsettled += errand->count;
    TT_TRY(c->annex->write(c->annex, c->stray_counts, 0, memset(counts, 0, bytes), bytes, error));
    TT_TRY(c->annex->run(c->annex, c->count, errand, sizeof *errand, errand->count, error));
    TT_TRY(c->annex->read(c->annex, c->stray_counts, 0, counts, bytes, error));
    for (size_t column = 0; column < c->columns; column++)
        if (counts[column] > 0)
            TT_TRY(collect_strays(c, column, counts[column], error));
    return TT_OK;
}

tt_status tt_census_settle(tt_census *census, tt_error *error)
{
    for (size_t column = 0; column < census->columns && census->unsettled > 0; column++) {
        TT_TRY(collect_hits(census, column, error));
        TT_TRY(clear_hits(census, column, error));
    }
    census->unsettled = 0;
    return TT_OK;
}

static tt_status allocate_on_host(tt_census *c, tt_error *error)
{
    tt_bin *bins = tt_arena_alloc(&c->arena, c->columns * c->slots, sizeof *bins);
    c->copies = tt_arena_alloc(&c->arena, c->columns, sizeof *c->copies);
    c->hits_read = tt_arena_alloc(&c->arena, c->slots, sizeof(tt_u32));
    c->stray_counts_read = tt_arena_alloc(&c->arena, c->columns, sizeof(tt_u32));
    c->strays_read = tt_arena_alloc(&c->arena, c->stride, sizeof(double));
    if (!bins || !c->copies || !c->hits_read || !c->stray_counts_read || !c->strays_read)
        return tt_fail_memory(error);
    for (size_t column = 0; column < c->columns; column++)
        c->copies[column].bins = bins + column * c->slots;
    return TT_OK;
}

tt_status tt_census_open(tt_census *census, tt_annex *annex, const tt_errand *errand,
                         tt_area *values, tt_histogram *histograms, tt_error *error)
{
    tt_census *c = census;
    const size_t n = errand->column_count;
    *c = (tt_census){annex, histograms, n, errand->stride, .slots = errand->slots};
    TT_TRY(allocate_on_host(c, error));
    TT_TRY(annex->allocate(annex, n * sizeof(tt_bin_layout), NULL, &c->layouts, error));
    TT_TRY(annex->allocate(annex, n * c->slots * sizeof(tt_bin), NULL, &c->tables, error));
    TT_TRY(annex->allocate(annex, n * c->slots * sizeof(tt_u32), NULL, &c->hits, error));
    TT_TRY(annex->allocate(annex, n * sizeof(tt_u32), NULL, &c->stray_counts, error));
    TT_TRY(annex->allocate(annex, n * c->stride * sizeof(double), NULL, &c->strays, error));
    for (size_t column = 0; column < n; column++)
        TT_TRY(renew(c, column, error));
    tt_area *const areas[] = {values,          c->layouts, c->tables, c->hits,
                              c->stray_counts, c->strays,  NULL};
    return annex->bind(annex, "count", areas, &c->count, error);
}

void tt_census_close(tt_census *census)
{
    tt_arena_free(&census->arena);
}
