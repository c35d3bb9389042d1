#include "statistics/histogram.h"

#include "host/avx2_function.h"
#include "kernels/statistics/bins.h"
#include "support/sizes.h"

#include <stdlib.h>

enum {
    FEWEST_SLOTS = 16,
    LARGEST_SHIFT = 63,
    AT_ONCE = 256
};

static void put(tt_histogram *h, tt_bin bin)
{
    const tt_bin_layout layout = tt_histogram_layout(h);
    const uint64_t key = tt_bin_key(layout, bin.key);
    tt_bin *slot = &h->slots[tt_find_slot(h->slots, layout, key)];
    h->used += slot->key == 0;
    *slot = (tt_bin){key, slot->count + bin.count};
}

/* Moves the counts to a table of this shift and size, unless that would leave fewer bins in use
 * than `least`. */
static void rebuild(tt_histogram *h, unsigned shift, size_t slot_count, size_t least)
{
    tt_bin *old = h->slots;
    tt_histogram made = {
        .shift = shift, .slots = calloc(slot_count, sizeof(tt_bin)), .slot_count = slot_count};
    if (!made.slots) {
        h->failed = true;
        return;
    }
    for (size_t slot = 0; old && slot < h->slot_count; slot++)
        if (old[slot].count != 0)
            put(&made, old[slot]);
    if (made.used < least) {
        free(made.slots);
        return;
    }
    free(old);
    h->slots = made.slots;
    h->slot_count = slot_count;
    h->shift = shift;
    h->used = made.used;
}

/* The first time, the shift has some forty bits to go. It leaps while there stay too many bins. */
static void coarsen(tt_histogram *h)
{
    rebuild(h, h->shift + 1, h->slot_count, 0);
    for (unsigned leap = 32; leap > 0 && h->used > h->most; leap /= 2)
        if (h->shift + leap < LARGEST_SHIFT)
            rebuild(h, h->shift + leap, h->slot_count, h->most + 1);
    while (h->used > h->most && !h->failed)
        rebuild(h, h->shift + 1, h->slot_count, 0);
}

void tt_histogram_add_bin(tt_histogram *histogram, tt_bin bin)
{
    tt_histogram *h = histogram;
    if (h->failed)
        return;
    if (2 * h->used >= h->slot_count && h->used < h->most)
        rebuild(h, h->shift, h->slot_count ? 2 * h->slot_count : FEWEST_SLOTS, 0);
    if (h->slots && !h->failed)
        put(h, bin);
    if (h->used > h->most)
        coarsen(h);
}

/* Counts the values that find their bins at home, and returns how many others it has listed. The
 * first loop vectorizes, and the second overlaps the misses of the cache. */
INLINE size_t count_first_probes(const tt_histogram *h, const double *values, const bool *counted,
                                 size_t count, size_t *misses)
{
    const tt_bin_layout layout = tt_histogram_layout(h);
    tt_bin *slots = h->slots ? h->slots : &(tt_bin){0};
    uint64_t keys[AT_ONCE];
    uint64_t homes[AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        keys[i] = tt_bin_key(layout, tt_ordinal_of(values[i]));
        homes[i] = tt_home_slot(layout, keys[i]);
    }
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&slots[homes[i]], 1);
    size_t stray_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (counted && !counted[i])
            continue;
        if (slots[homes[i]].key == keys[i])
            slots[homes[i]].count++;
        else
            misses[stray_count++] = i;
    }
    return stray_count;
}

TT_AVX2_FUNCTION size_t count_first_probes_avx2(const tt_histogram *h, const double *values,
                                                const bool *counted, size_t count, size_t *misses)
{
    return count_first_probes(h, values, counted, count, misses);
}

void tt_histogram_add(tt_histogram *histogram, const double *values, const bool *counted,
                      size_t count)
{
    for (size_t done = 0; done < count; done += AT_ONCE) {
        const size_t piece = tt_least(count - done, AT_ONCE);
        const double *x = values + done;
        const bool *flags = counted ? counted + done : NULL;
        size_t misses[AT_ONCE];
        const size_t stray_count = histogram->avx2
                                       ? count_first_probes_avx2(histogram, x, flags, piece, misses)
                                       : count_first_probes(histogram, x, flags, piece, misses);
        for (size_t k = 0; k < stray_count; k++)
            tt_histogram_add_bin(histogram, (tt_bin){tt_ordinal_of(x[misses[k]]), 1});
    }
}

void tt_histogram_pack(const tt_histogram *histogram, tt_text *bytes)
{
    tt_pack_word(bytes, histogram->shift);
    tt_pack_word(bytes, histogram->used);
    for (size_t slot = 0; slot < histogram->slot_count; slot++)
        if (histogram->slots[slot].count != 0)
            tt_pack(bytes, &histogram->slots[slot], sizeof(tt_bin));
}

void tt_histogram_absorb(tt_histogram *histogram, tt_reader *reader)
{
    const unsigned shift = (unsigned)tt_unpack_word(reader, LARGEST_SHIFT);
    const size_t used = tt_unpack_word(reader, histogram->most);
    if (shift > histogram->shift)
        rebuild(histogram, shift, histogram->slot_count ? histogram->slot_count : FEWEST_SLOTS, 0);
    for (size_t i = 0; i < used && !reader->failed; i++) {
        tt_bin bin = {0};
        tt_unpack(reader, &bin, sizeof bin);
        reader->failed |= bin.key == 0 || bin.count == 0 || bin.count > TT_MOST_MEMBERS;
        if (!reader->failed)
            tt_histogram_add_bin(histogram, bin);
    }
}

void tt_histogram_clear(tt_histogram *histogram)
{
    free(histogram->slots);
    histogram->slots = NULL;
    histogram->slot_count = histogram->used = 0;
}

static int by_low(const void *left, const void *right)
{
    const double a = ((const tt_bin_range *)left)->low;
    const double b = ((const tt_bin_range *)right)->low;
    return (a > b) - (a < b);
}

tt_bin_range *tt_histogram_ranges(const tt_histogram *histogram, double min, double max)
{
    tt_bin_range *ranges = calloc(histogram->used + 1, sizeof *ranges);
    if (!ranges)
        return NULL;
    size_t count = 0;
    for (size_t slot = 0; slot < histogram->slot_count; slot++) {
        const tt_bin bin = histogram->slots[slot];
        const uint64_t low = bin.key >> histogram->shift << histogram->shift;
        const uint64_t high = bin.key;
        if (bin.count != 0)
            ranges[count++] = (tt_bin_range){low < tt_ordinal_of(min) ? min : tt_number_of(low),
                                             high > tt_ordinal_of(max) ? max : tt_number_of(high),
                                             .count = bin.count};
    }
    qsort(ranges, count, sizeof *ranges, by_low);
    for (size_t i = 1; i < count; i++)
        ranges[i].before = ranges[i - 1].before + ranges[i - 1].count;
    return ranges;
}
