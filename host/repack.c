#include "host/repack.h"

#include "support/sizes.h"

#include <string.h>

enum {
    MEMBERS_FOR_EACH_ENDED = 8, /* moving a member costs some tens of its steps */
    PIECE = 256
};

void tt_repacker_start(tt_repacker *repacker, size_t count)
{
    repacker->count = repacker->active = count;
    repacker->moved = false;
}

static bool is_busy(const tt_repacker *r, size_t column)
{
    return tt_number_at(r->statuses, column, r->precision) == TT_STATUS_OK &&
           (!r->shortfalls || tt_number_at(r->shortfalls, column, r->precision) > 0);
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
                live -= !is_busy(repacker, column);
    }
    return live;
}

static size_t count_short(tt_repacker *repacker)
{
    size_t busy = 0;
    double sum = 0;
    for (size_t column = 0; column < repacker->active; column++) {
        const bool counts = is_busy(repacker, column);
        busy += counts;
        sum += counts ? tt_number_at(repacker->shortfalls, column, repacker->precision) : 0;
    }
    repacker->mean_shortfall = sum / (double)repacker->count;
    return busy;
}

static void swap_members(tt_repacker *repacker, tt_swap swap)
{
    for (size_t column = 0; !repacker->moved && column < repacker->count; column++)
        repacker->members[column] = (uint32_t)column;
    repacker->moved = true;
    const uint32_t front = repacker->members[swap.front];
    repacker->members[swap.front] = repacker->members[swap.back];
    repacker->members[swap.back] = front;
}

/* Pairs each gap among the columns that stay active with a busy member behind them. */
size_t tt_repacker_plan(tt_repacker *repacker)
{
    const size_t busy = repacker->shortfalls ? count_short(repacker) : count_live(repacker);
    if ((repacker->active - busy) * MEMBERS_FOR_EACH_ENDED < repacker->active)
        return 0;
    size_t count = 0;
    for (size_t gap = 0, behind = busy; gap < busy; gap++) {
        if (is_busy(repacker, gap))
            continue;
        while (!is_busy(repacker, behind))
            behind++;
        repacker->swaps[count] = (tt_swap){(uint32_t)gap, (uint32_t)behind++};
        swap_members(repacker, repacker->swaps[count++]);
    }
    repacker->active = busy;
    return count;
}

/* The order is stored as swaps that make it: the reverse of those that undo it. */
void tt_repacker_pack(const tt_repacker *repacker, tt_text *bytes)
{
    uint32_t *members = repacker->scratch;
    tt_swap *first = repacker->swaps + repacker->count;
    for (size_t column = 0; column < repacker->count; column++)
        members[column] = (uint32_t)tt_member_in(repacker, column);
    for (uint32_t column = 0; column < repacker->count; column++) {
        for (uint32_t home = members[column]; home != column; home = members[column]) {
            *--first = (tt_swap){column, home};
            members[column] = members[home];
            members[home] = home;
        }
    }
    const size_t count = (size_t)(repacker->swaps + repacker->count - first);
    tt_pack_word(bytes, repacker->active);
    tt_pack_word(bytes, count);
    tt_pack(bytes, first, count * sizeof(tt_swap));
}

void tt_repacker_unpack(tt_repacker *repacker, tt_reader *reader)
{
    repacker->active = tt_unpack_word(reader, repacker->count);
    for (size_t left = tt_unpack_word(reader, repacker->count); left > 0; left--) {
        tt_swap swap = {0};
        tt_unpack(reader, &swap, sizeof swap);
        reader->failed |= swap.front >= repacker->count || swap.back >= repacker->count;
        if (!reader->failed)
            swap_members(repacker, swap);
    }
}

void tt_repacker_restore(const tt_repacker *repacker, double *row)
{
    if (!repacker->moved)
        return;
    const double *columns = memcpy(repacker->scratch, row, repacker->count * sizeof *row);
    for (size_t column = 0; column < repacker->count; column++)
        row[repacker->members[column]] = columns[column];
}
