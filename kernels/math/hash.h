/* Random numbers from a key and a counter, which are the same in both precisions. All of this is
 * part of what a noise's seed means. */
#ifndef TT_KERNELS_MATH_HASH_H
#define TT_KERNELS_MATH_HASH_H

#include "kernels/integers.h"
#include "kernels/platform.h"

typedef union {
    real pack;
    scalar lane[TT_WIDTH];
} by_lane;

/* The finalizer of A. Appleby's MurmurHash3, which is in the public domain. */
INLINE tt_u32 tt_mix(tt_u32 word)
{
    word = (word ^ word >> 16) * 0x85ebca6bU;
    word = (word ^ word >> 13) * 0xc2b2ae35U;
    return word ^ word >> 16;
}

INLINE tt_u32 tt_single_bits(scalar x)
{
    union {
        float number;
        tt_u32 pattern;
    } both;
    both.number = (float)x;
    return both.pattern;
}

/* Uniform between 0 and 1, and never either. */
OUT_OF_LINE real tt_hash(real key, real counter)
{
    by_lane keys, counters;
    keys.pack = key;
    counters.pack = counter;
    for (int k = 0; k < TT_WIDTH; k++) {
        const tt_u32 word = tt_mix(tt_mix(tt_single_bits(keys.lane[k]) + 0x9e3779b9U) +
                                   tt_mix(tt_single_bits(counters.lane[k])));
        keys.lane[k] = ((scalar)(int)(word >> 9) + LITERAL(0.5)) * LITERAL(0x1p-23);
    }
    return pick(is_nan(key), NOT_A_NUMBER, keys.pack);
}

#endif
