#include "host/repack.h"

#include "support/sizes.h"

#include <string.h>

enum {
    MEMBERS_FOR_EACH_ENDED = 8, /* moving a member costs some tens of its steps */
    PIECE = 256
};

static bool is_live(const tt_repacker *repacker, size_t column)
{
    return tt_number_at(repacker->statuses, column, repacker->precision) == TT_STATUS_OK;
}

/* A live member's status is all zero bits, and most often whole pieces are live. */
static size_t count_live(const tt_repacker *repacker)
{
    static const double zeros[PIECE] = {0};
    const size_t size = tt_number_bytes(repacker->precision);
    size_t live = repacker->active;
    for (size_t first = 0; first < repacker->active; first += PIECE) {
        const size_t count = tt_least(repacker->active - first, PIECE);
        if (memcmp((const char *)repacker->statuses + first * size, (const void *)zeros,
                   count * size) != 0)
            for (size_t column = first; column < first + count; column++)
                live -= !is_live(repacker, column);
    }
    return live;
}

/* Pairs each gap among the columns that stay active with a live member behind them. */
size_t tt_repacker_plan(tt_repacker *repacker)
{
    const size_t live = count_live(repacker);
    if ((repacker->active - live) * MEMBERS_FOR_EACH_ENDED < repacker->active)
        return 0;
    const size_t earlier = repacker->swap_count;
    for (size_t gap = 0, behind = live; gap < live; gap++) {
        if (is_live(repacker, gap))
            continue;
        while (!is_live(repacker, behind))
            behind++;
        repacker->swaps[repacker->swap_count++] = (tt_swap){(uint32_t)gap, (uint32_t)behind++};
    }
    repacker->active = live;
    return repacker->swap_count - earlier;
}

void tt_repacker_pack(const tt_repacker *repacker, tt_text *bytes)
{
    tt_pack_word(bytes, repacker->active);
    tt_pack_word(bytes, repacker->swap_count);
    tt_pack(bytes, repacker->swaps, repacker->swap_count * sizeof(tt_swap));
}

void tt_repacker_unpack(tt_repacker *repacker, tt_reader *reader)
{
    const size_t members = repacker->active;
    repacker->active = tt_unpack_word(reader, members);
    repacker->swap_count = tt_unpack_word(reader, members - repacker->active);
    tt_unpack(reader, repacker->swaps, repacker->swap_count * sizeof(tt_swap));
    for (size_t i = 0; i < repacker->swap_count; i++)
        reader->failed |= repacker->swaps[i].front >= members || repacker->swaps[i].back >= members;
}

void tt_repacker_apply(const tt_repacker *repacker, uint64_t *row)
{
    for (size_t i = 0; i < repacker->swap_count; i++) {
        const tt_swap swap = repacker->swaps[i];
        const uint64_t front = row[swap.front];
        row[swap.front] = row[swap.back];
        row[swap.back] = front;
    }
}

void tt_repacker_restore(const tt_repacker *repacker, double *row)
{
    for (size_t i = repacker->swap_count; i-- > 0;) {
        const tt_swap swap = repacker->swaps[i];
        const double front = row[swap.front];
        row[swap.front] = row[swap.back];
        row[swap.back] = front;
    }
}
