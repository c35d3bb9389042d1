#include "study/draws/random.h"

#include "study/draws/column.h"

#include <Random123/philox.h>

/* 64-bit FNV-1a. */
uint64_t tt_draw_stream(const char *name)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x100000001b3;
    return hash;
}

INLINE uint64_t word_of(uint64_t seed, uint64_t counter, uint64_t stream)
{
    const philox4x32_key_t key = {{(uint32_t)seed, (uint32_t)(seed >> 32)}};
    const philox4x32_ctr_t block = {
        {(uint32_t)counter, (uint32_t)(counter >> 32), (uint32_t)stream, (uint32_t)(stream >> 32)}};
    const philox4x32_ctr_t words = philox4x32_R(10, block, key);
    return (uint64_t)words.v[0] << 32 | words.v[1];
}

uint64_t tt_draw_word(uint64_t seed, uint64_t counter, uint64_t stream)
{
    return word_of(seed, counter, stream);
}

double tt_draw_share(uint64_t seed, uint64_t counter, uint64_t stream)
{
    return tt_share_of_word(tt_draw_word(seed, counter, stream));
}

INLINE void fill(uint64_t seed, uint64_t first, uint64_t stream, size_t count, double *shares)
{
    for (size_t i = 0; i < count; i++)
        shares[i] = tt_share_of_word(word_of(seed, first + i, stream));
}

WIDE void fill_wide(uint64_t seed, uint64_t first, uint64_t stream, size_t count, double *shares)
{
    fill(seed, first, stream, count, shares);
}

void tt_random_shares(uint64_t seed, uint64_t first, uint64_t stream, bool avx2, size_t count,
                      double *shares)
{
    if (avx2)
        fill_wide(seed, first, stream, count, shares);
    else
        fill(seed, first, stream, count, shares);
}
