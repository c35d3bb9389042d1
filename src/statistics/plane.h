/* Counts of points in square cells, which are settled by the points alone and not by their order.
 *
 * A cell's side is the least power of 2 that makes the cells in use few enough and lets their
 * indices fit. So an outlier costs one cell, and a small ensemble is kept to the last bits. */
#ifndef TT_STATISTICS_PLANE_H
#define TT_STATISTICS_PLANE_H

#include "statistics/moments.h"
#include "support/bytes.h"

enum {
    TT_MOST_CELLS = 1 << 15,
    TT_CELL_SLOTS = 2 * TT_MOST_CELLS
};

typedef struct tt_cell {
    int64_t index[2];
    uint64_t count; /* 0 in an empty slot */
} tt_cell;

/* Start from {0}. */
typedef struct tt_plane {
    int level;      /* how often the side has doubled */
    tt_cell *slots; /* a hash table; or NULL */
    size_t used;
    bool failed; /* for want of memory */
} tt_plane;

/* Of two columns, which are finite where they are counted. */
void tt_plane_add(tt_plane *plane, const tt_observations *seen);

double tt_plane_side(const tt_plane *plane);

void tt_plane_pack(const tt_plane *plane, tt_text *bytes);
void tt_plane_absorb(tt_plane *plane, tt_reader *reader);

/* As tt_histogram_clear does. */
void tt_plane_clear(tt_plane *plane);

#endif
