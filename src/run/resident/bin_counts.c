#include "run/resident/bin_counts.h"

#include <string.h>

/* A device counts in 32 bits. */
#define MOST_UNFLUSHED ((uint64_t)1 << 31)

enum {
    SLOTS_FOR_A_MISS = 16
};

/* One column's table, as the device has it. */
typedef struct tt_table_copy {
    tt_bin *bins;
    size_t slot_count;
    size_t misses; /* since it was made */
} copy;

static tt_status clear_hits(tt_bin_counts *c, size_t column, tt_error *error)
{
    const size_t bytes = c->copies[column].slot_count * sizeof(tt_u32);
    return tt_device_write(c->device, c->buffers[TT_BIN_HITS], column * c->slots * sizeof(tt_u32),
                           memset(c->hits_read, 0, bytes), bytes, error);
}

/* Loses the hits that have not been collected. */
static tt_status renew(tt_bin_counts *c, size_t column, tt_error *error)
{
    const tt_histogram *histogram = &c->histograms[column];
    const tt_bin_layout layout = tt_histogram_layout(histogram);
    copy *own = &c->copies[column];
    own->slot_count = layout.last_slot + 1;
    own->misses = 0;
    const size_t bytes = own->slot_count * sizeof(tt_bin);
    memcpy(own->bins, histogram->slots ? histogram->slots : &(tt_bin){0}, bytes);
    TT_TRY(tt_device_write(c->device, c->buffers[TT_BIN_LAYOUTS], column * sizeof layout, &layout,
                           sizeof layout, error));
    TT_TRY(tt_device_write(c->device, c->buffers[TT_BIN_TABLES], column * c->slots * sizeof(tt_bin),
                           own->bins, bytes, error));
    return clear_hits(c, column, error);
}

static tt_status collect_hits(tt_bin_counts *c, size_t column, tt_error *error)
{
    const copy *own = &c->copies[column];
    tt_histogram *histogram = &c->histograms[column];
    TT_TRY(tt_device_read(c->device, c->buffers[TT_BIN_HITS], column * c->slots * sizeof(tt_u32),
                          c->hits_read, own->slot_count * sizeof(tt_u32), error));
    for (size_t slot = 0; slot < own->slot_count; slot++)
        if (c->hits_read[slot] > 0)
            tt_histogram_add_bin(histogram, (tt_bin){own->bins[slot].key, c->hits_read[slot]});
    return histogram->failed ? tt_fail_memory(error) : TT_OK;
}

static tt_status collect_misses(tt_bin_counts *c, size_t column, size_t count, tt_error *error)
{
    copy *own = &c->copies[column];
    tt_histogram *histogram = &c->histograms[column];
    if (count > c->stride)
        return tt_fail(error, TT_SYSTEM_ERROR, "the device miscounted; do not trust it");
    TT_TRY(tt_device_read(c->device, c->buffers[TT_MISSES], column * c->stride * sizeof(double),
                          c->misses_read, count * sizeof(double), error));
    tt_histogram_add(histogram, c->misses_read, NULL, count);
    own->misses += count;
    if (own->misses * SLOTS_FOR_A_MISS < own->slot_count)
        return histogram->failed ? tt_fail_memory(error) : TT_OK;
    TT_TRY(collect_hits(c, column, error));
    return renew(c, column, error);
}

tt_status tt_bin_counts_take(tt_bin_counts *bins, const tt_resident_arguments *arguments,
                             tt_error *error)
{
    tt_bin_counts *c = bins;
    tt_u32 *counts = c->miss_counts_read;
    const size_t bytes = c->columns * sizeof *counts;
    if (c->unflushed > MOST_UNFLUSHED)
        TT_TRY(tt_bin_counts_flush(c, error));
    c->unflushed += arguments->count;
    TT_TRY(tt_device_write(c->device, c->buffers[TT_MISS_COUNTS], 0, memset(counts, 0, bytes),
                           bytes, error));
    const tt_call call = {"count",    arguments,      sizeof *arguments,
                          c->buffers, TT_BIN_BUFFERS, arguments->count};
    TT_TRY(c->device->backend->launch(c->executable, &call, error));
    TT_TRY(tt_device_read(c->device, c->buffers[TT_MISS_COUNTS], 0, counts, bytes, error));
    for (size_t column = 0; column < c->columns; column++)
        if (counts[column] > 0)
            TT_TRY(collect_misses(c, column, counts[column], error));
    return TT_OK;
}

tt_status tt_bin_counts_flush(tt_bin_counts *bins, tt_error *error)
{
    for (size_t column = 0; column < bins->columns && bins->unflushed > 0; column++) {
        TT_TRY(collect_hits(bins, column, error));
        TT_TRY(clear_hits(bins, column, error));
    }
    bins->unflushed = 0;
    return TT_OK;
}

static tt_status allocate_on_host(tt_bin_counts *c, tt_error *error)
{
    tt_bin *bins = tt_arena_alloc(&c->arena, c->columns * c->slots, sizeof *bins);
    c->copies = tt_arena_alloc(&c->arena, c->columns, sizeof *c->copies);
    c->hits_read = tt_arena_alloc(&c->arena, c->slots, sizeof(tt_u32));
    c->miss_counts_read = tt_arena_alloc(&c->arena, c->columns, sizeof(tt_u32));
    c->misses_read = tt_arena_alloc(&c->arena, c->stride, sizeof(double));
    if (!bins || !c->copies || !c->hits_read || !c->miss_counts_read || !c->misses_read)
        return tt_fail_memory(error);
    for (size_t column = 0; column < c->columns; column++)
        c->copies[column].bins = bins + column * c->slots;
    return TT_OK;
}

tt_status tt_bin_counts_open(tt_bin_counts *bins, tt_device *device, tt_executable *executable,
                             const tt_resident_arguments *arguments, tt_buffer values,
                             tt_histogram *histograms, tt_error *error)
{
    tt_bin_counts *c = bins;
    const size_t n = arguments->column_count;
    *c = (tt_bin_counts){device, executable,        histograms,
                         n,      arguments->stride, .slots = arguments->slots};
    TT_TRY(allocate_on_host(c, error));
    const size_t bytes[TT_BIN_BUFFERS] = {
        [TT_BIN_LAYOUTS] = sizeof(tt_bin_layout),  [TT_BIN_TABLES] = c->slots * sizeof(tt_bin),
        [TT_BIN_HITS] = c->slots * sizeof(tt_u32), [TT_MISS_COUNTS] = sizeof(tt_u32),
        [TT_MISSES] = c->stride * sizeof(double),
    };
    c->buffers[TT_COUNTED_VALUES] = (tt_buffer){values.handle, .borrowed = true};
    for (int i = TT_BIN_LAYOUTS; i < TT_BIN_BUFFERS; i++)
        TT_TRY(tt_device_allocate(device, n * bytes[i], NULL, &c->buffers[i], error));
    for (size_t column = 0; column < n; column++)
        TT_TRY(renew(c, column, error));
    return TT_OK;
}

void tt_bin_counts_close(tt_bin_counts *bins)
{
    tt_device_release(bins->device, bins->buffers, TT_BIN_BUFFERS);
    tt_arena_free(&bins->arena);
}
