#include "ensemble/statistics/histogram.h"

#include <stdlib.h>

#define SIGN ((uint64_t)1 << 63)

enum {
    FEWEST_SLOTS = 16,
    LARGEST_SHIFT = 63,
    FETCH_AHEAD = 24 /* values; the tables of all the columns outgrow the nearer caches */
};

static uint64_t ordinal_of(double x)
{
    x += 0.0; /* which makes -0 the same as 0 */
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits ^ (-(bits >> 63) | SIGN);
}

static double number_of(uint64_t ordinal)
{
    const uint64_t bits = ordinal & SIGN ? ordinal ^ SIGN : ~ordinal;
    double x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Most bins are neighbours, in one run for each sign. With the two runs interleaved, those that are
 * most often hit never collide. */
static size_t home_of(uint64_t ordinal, unsigned shift)
{
    const uint64_t positive = ordinal >> 63;
    return (ordinal ^ (positive - 1)) >> shift << 1 | positive;
}

static void put(tt_histogram *h, uint64_t ordinal, uint64_t count)
{
    const uint64_t key = ordinal >> h->shift;
    const size_t mask = h->slot_count - 1;
    const size_t leap = ((key ^ key >> 32) * 0x9e3779b97f4a7c15) >> 32 | 1;
    size_t slot = home_of(ordinal, h->shift) & mask;
    while (h->slots[slot].key != key && h->slots[slot].count != 0)
        slot = (slot + leap) & mask;
    h->used += h->slots[slot].count == 0;
    h->slots[slot] = (tt_bin){key, h->slots[slot].count + count};
}

/* Moves the counts to a table of this shift and size, unless that would leave fewer bins in use
 * than `least`. */
static void rebuild(tt_histogram *h, unsigned shift, size_t slot_count, size_t least)
{
    tt_bin *old = h->slots;
    tt_histogram made = {h->most, shift, calloc(slot_count, sizeof(tt_bin)),
                         .slot_count = slot_count};
    if (!made.slots) {
        h->failed = true;
        return;
    }
    for (size_t slot = 0; old && slot < h->slot_count; slot++)
        if (old[slot].count != 0)
            put(&made, old[slot].key << h->shift, old[slot].count);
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

static void count_in(tt_histogram *h, uint64_t ordinal, uint64_t count)
{
    if (h->failed)
        return;
    if (2 * h->used >= h->slot_count && h->used < h->most)
        rebuild(h, h->shift, h->slot_count ? 2 * h->slot_count : FEWEST_SLOTS, 0);
    if (h->slots && !h->failed)
        put(h, ordinal, count);
    if (h->used > h->most)
        coarsen(h);
}

/* Counts values for as long as each finds its bin at home, and answers where it stopped. */
static size_t count_at_home(tt_histogram h, const double *values, const bool *counted, size_t first,
                            size_t end)
{
    size_t i = first;
    for (; i < end && h.slots; i++) {
        const uint64_t ahead = ordinal_of(values[i + FETCH_AHEAD < end ? i + FETCH_AHEAD : i]);
        __builtin_prefetch(&h.slots[home_of(ahead, h.shift) & (h.slot_count - 1)]);
        const uint64_t ordinal = ordinal_of(values[i]);
        tt_bin *bin = &h.slots[home_of(ordinal, h.shift) & (h.slot_count - 1)];
        if (!counted[i])
            continue;
        if (bin->key != ordinal >> h.shift || bin->count == 0)
            break;
        bin->count++;
    }
    return i;
}

void tt_histogram_add(tt_histogram *histogram, const tt_observations *seen, size_t column)
{
    const double *values = seen->columns[column];
    for (size_t i = 0;
         (i = count_at_home(*histogram, values, seen->counted, i, seen->count)) < seen->count; i++)
        if (seen->counted[i])
            count_in(histogram, ordinal_of(values[i]), 1);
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
        reader->failed |= bin.count == 0 || bin.count > TT_MOST_MEMBERS;
        if (!reader->failed)
            count_in(histogram, bin.key << shift, bin.count);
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
    const double a = ((const tt_span *)left)->low;
    const double b = ((const tt_span *)right)->low;
    return (a > b) - (a < b);
}

tt_span *tt_histogram_spans(const tt_histogram *histogram, double min, double max)
{
    tt_span *spans = calloc(histogram->used + 1, sizeof *spans);
    if (!spans)
        return NULL;
    size_t count = 0;
    for (size_t slot = 0; slot < histogram->slot_count; slot++) {
        const tt_bin bin = histogram->slots[slot];
        const uint64_t low = bin.key << histogram->shift;
        const uint64_t high = low | (((uint64_t)1 << histogram->shift) - 1);
        if (bin.count != 0)
            spans[count++] =
                (tt_span){low < ordinal_of(min) ? min : number_of(low),
                          high > ordinal_of(max) ? max : number_of(high), .count = bin.count};
    }
    qsort(spans, count, sizeof *spans, by_low);
    for (size_t i = 1; i < count; i++)
        spans[i].before = spans[i - 1].before + spans[i - 1].count;
    return spans;
}
