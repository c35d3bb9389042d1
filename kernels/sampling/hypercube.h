/* A Latin hypercube: each sample gets a stratum of its own, by a permutation that needs no table.
 *
 * The permutation is a Feistel network on a rectangle of cells, about square and just large enough
 * to hold the samples. Each round shifts one coordinate by a hash of the other, which can be
 * undone. A result beyond the samples goes through again, and so walks its cycle until it is among
 * them. */
#ifndef TT_KERNELS_SAMPLING_HYPERCUBE_H
#define TT_KERNELS_SAMPLING_HYPERCUBE_H

#include "kernels/sampling/convert.h"

enum {
    ROUNDS = 3,
    /* A smaller network would favour some permutations, so a few samples walk a larger one. */
    LEAST_SIDE_BITS = 4
};

typedef struct network {
    tt_u64 key;
    tt_u64 rows;
    int column_bits;
} network;

/* The multipliers are SplitMix64's. Only the high half is well mixed, and only that is used. */
INLINE tt_u64 hash(tt_u64 key, int round, tt_u64 coordinate)
{
    const tt_u64 x = (key ^ (tt_u64)round << 24 ^ coordinate) * 0xbf58476d1ce4e5b9;
    return (x ^ x >> 29) * 0x94d049bb133111eb >> 32;
}

INLINE tt_u64 feistel_round(network n, int round, tt_u64 cell)
{
    const tt_u64 last_column = ((tt_u64)1 << n.column_bits) - 1;
    const tt_u64 column = cell & last_column;
    const tt_u64 sum = (cell >> n.column_bits) + (hash(n.key, 2 * round, column) * n.rows >> 32);
    const tt_u64 row = sum < n.rows ? sum : sum - n.rows;
    return row << n.column_bits | ((column + hash(n.key, 2 * round + 1, row)) & last_column);
}

INLINE network network_for(tt_u64 key, tt_u64 samples)
{
    network n = {.key = key, .column_bits = LEAST_SIDE_BITS};
    while (samples >> 2 * n.column_bits > 1)
        n.column_bits++;
    n.rows = ((samples - 1) >> n.column_bits) + 1;
    if (n.rows < 1 << LEAST_SIDE_BITS)
        n.rows = 1 << LEAST_SIDE_BITS;
    return n;
}

/* A round at a time, so that the processor can overlap the samples. */
INLINE void permute(network n, tt_u64 samples, int count, tt_u64 *cells)
{
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < count; i++)
            cells[i] = feistel_round(n, round, cells[i]);
    for (int i = 0; i < count; i++)
        while (cells[i] >= samples)
            for (int round = 0; round < ROUNDS; round++)
                cells[i] = feistel_round(n, round, cells[i]);
}

/* Turns shares of their strata into shares of the whole, for at most TT_AT_ONCE samples. */
INLINE void tt_stratify(tt_u64 key, tt_u64 samples, tt_u64 first, int count, GLOBAL double *shares)
{
    tt_u64 cells[TT_AT_ONCE];
    for (int i = 0; i < count; i++)
        cells[i] = first + (tt_u64)i;
    permute(network_for(key, samples), samples, count, cells);
    for (int i = 0; i < count; i++)
        shares[i] = tt_inner_share(((double)(tt_i64)cells[i] + shares[i]) / (double)samples);
}

#endif
