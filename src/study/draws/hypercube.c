/* The permutation is a Feistel network on a rectangle of cells, about square and just large enough
 * to hold the samples. Each round shifts one coordinate by a hash of the other, which can be
 * undone. A result beyond the samples goes through again, and so walks its cycle until it is among
 * them. */
#include "study/draws/hypercube.h"

#include "study/draws/column.h"
#include "support/sizes.h"

enum {
    ROUNDS = 3,
    /* A smaller network would favour some permutations, so a few samples walk a larger one. */
    LEAST_SIDE_BITS = 4,
    AT_ONCE = 64
};

typedef struct network {
    uint64_t key;
    uint64_t rows;
    int column_bits;
} network;

/* The multipliers are SplitMix64's. Only the high half is well mixed, and only that is used. */
INLINE uint64_t hash(uint64_t key, int round, uint64_t coordinate)
{
    const uint64_t x = (key ^ (uint64_t)round << 24 ^ coordinate) * 0xbf58476d1ce4e5b9;
    return (x ^ x >> 29) * 0x94d049bb133111eb >> 32;
}

INLINE uint64_t shuffle(network n, int round, uint64_t cell)
{
    const uint64_t last_column = ((uint64_t)1 << n.column_bits) - 1;
    const uint64_t column = cell & last_column;
    const uint64_t sum = (cell >> n.column_bits) + (hash(n.key, 2 * round, column) * n.rows >> 32);
    const uint64_t row = sum < n.rows ? sum : sum - n.rows;
    return row << n.column_bits | ((column + hash(n.key, 2 * round + 1, row)) & last_column);
}

static network network_for(uint64_t key, uint64_t samples)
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
static void permute(network n, uint64_t samples, size_t count, uint64_t *cells)
{
    for (int round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < count; i++)
            cells[i] = shuffle(n, round, cells[i]);
    for (size_t i = 0; i < count; i++)
        while (cells[i] >= samples)
            for (int round = 0; round < ROUNDS; round++)
                cells[i] = shuffle(n, round, cells[i]);
}

void tt_hypercube_stratify(uint64_t key, uint64_t samples, uint64_t first, size_t count,
                           double *shares)
{
    const network n = network_for(key, samples);
    for (size_t done = 0; done < count; done += AT_ONCE) {
        const size_t piece = tt_least(count - done, AT_ONCE);
        uint64_t cells[AT_ONCE];
        for (size_t i = 0; i < piece; i++)
            cells[i] = first + done + i;
        permute(n, samples, piece, cells);
        for (size_t i = 0; i < piece; i++)
            shares[done + i] =
                tt_inner_share(((double)(int64_t)cells[i] + shares[done + i]) / (double)samples);
    }
}
