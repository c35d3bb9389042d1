#include "statistics/plane.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_EXPONENT = -1000,
    HIGHEST_LEVEL = 2023,
    INDEX_BITS = 60
};

static void put(tt_plane *plane, tt_cell cell)
{
    uint64_t hash = (uint64_t)cell.index[0] * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 32 ^ (uint64_t)cell.index[1]) * 0xd6e8feb86659fd93;
    tt_cell *slot = &plane->slots[(hash >> 48) % TT_CELL_SLOTS];
    while (slot->count != 0 && memcmp(slot->index, cell.index, sizeof cell.index) != 0)
        slot = slot + 1 == plane->slots + TT_CELL_SLOTS ? plane->slots : slot + 1;
    plane->used += slot->count == 0;
    cell.count += slot->count;
    *slot = cell;
}

/* The cell that holds this one, so many levels up. */
static tt_cell parent_of(tt_cell cell, int levels)
{
    const int shift = levels < INDEX_BITS ? levels : INDEX_BITS;
    for (size_t i = 0; i < 2; i++)
        cell.index[i] = cell.index[i] < 0 ? ~(~cell.index[i] >> shift) : cell.index[i] >> shift;
    return cell;
}

static void rebuild(tt_plane *plane, int level)
{
    tt_plane made = {level, .slots = calloc(TT_CELL_SLOTS, sizeof(tt_cell))};
    if (!made.slots) {
        plane->failed = true;
        return;
    }
    for (size_t slot = 0; plane->slots && slot < TT_CELL_SLOTS; slot++)
        if (plane->slots[slot].count != 0)
            put(&made, parent_of(plane->slots[slot], level - plane->level));
    free(plane->slots);
    *plane = made;
}

static void add_cell(tt_plane *plane, tt_cell cell, int level)
{
    if (!plane->failed && (!plane->slots || level > plane->level))
        rebuild(plane, level > plane->level ? level : plane->level);
    if (plane->slots && !plane->failed)
        put(plane, parent_of(cell, plane->level - level));
    while (plane->used > TT_MOST_CELLS && !plane->failed)
        rebuild(plane, plane->level + 1);
}

/* A negative number stays left of 0 even if scaling it underflows. */
static int64_t index_of(double x, int level)
{
    const int64_t index = (int64_t)floor(ldexp(x, -(level + LEAST_EXPONENT)));
    return x < 0 && index == 0 ? -1 : index;
}

void tt_plane_add(tt_plane *plane, const tt_observations *seen)
{
    for (size_t i = 0; i < seen->count; i++) {
        if (!seen->counted[i])
            continue;
        const double x = seen->columns[0][i];
        const double y = seen->columns[1][i];
        const double size = fmax(fabs(x), fabs(y));
        const int fitting = size > 0 ? ilogb(size) + 1 - INDEX_BITS - LEAST_EXPONENT : 0;
        const int level = fitting > plane->level ? fitting : plane->level;
        add_cell(plane, (tt_cell){{index_of(x, level), index_of(y, level)}, 1}, level);
    }
}

double tt_plane_side(const tt_plane *plane)
{
    return ldexp(1, plane->level + LEAST_EXPONENT);
}

void tt_plane_pack(const tt_plane *plane, tt_text *bytes)
{
    tt_pack_word(bytes, (uint64_t)plane->level);
    tt_pack_word(bytes, plane->used);
    for (size_t slot = 0; plane->slots && slot < TT_CELL_SLOTS; slot++)
        if (plane->slots[slot].count != 0)
            tt_pack(bytes, &plane->slots[slot], sizeof(tt_cell));
}

void tt_plane_absorb(tt_plane *plane, tt_reader *reader)
{
    const int level = (int)tt_unpack_word(reader, HIGHEST_LEVEL);
    for (uint64_t left = tt_unpack_word(reader, TT_MOST_CELLS); left > 0; left--) {
        tt_cell cell = {0};
        tt_unpack(reader, &cell, sizeof cell);
        reader->failed |= cell.count == 0 || cell.count > TT_MOST_MEMBERS;
        if (!reader->failed)
            add_cell(plane, cell, level);
    }
}

void tt_plane_clear(tt_plane *plane)
{
    free(plane->slots);
    *plane = (tt_plane){.level = plane->level};
}
