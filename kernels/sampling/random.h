/* Random numbers by counter, so that any sample's can be had without those before it. All of this
 * is part of what a seed means: a change would change every study's members. */
#ifndef TT_KERNELS_SAMPLING_RANDOM_H
#define TT_KERNELS_SAMPLING_RANDOM_H

#include "kernels/integers.h"
#include "kernels/platform.h"

/* A device has no include path, and is given this header's text first. */
#if !defined(__OPENCL_VERSION__) && !defined(__OPENCL_C_VERSION__)
#include <Random123/philox.h>
#endif

/* A counter is a sample's number, which is below 2^40, or else has these bits to set it apart. */
#define TT_COUNTER_OTHER ((tt_u64)1 << 63) /* for the second set of draws */
#define TT_COUNTER_KEY ((tt_u64)1 << 62)   /* for the key of a permutation or scramble */

INLINE tt_u64 tt_draw_word(tt_u64 seed, tt_u64 counter, tt_u64 stream)
{
    const philox4x32_key_t key = {{(tt_u32)seed, (tt_u32)(seed >> 32)}};
    const philox4x32_ctr_t block = {
        {(tt_u32)counter, (tt_u32)(counter >> 32), (tt_u32)stream, (tt_u32)(stream >> 32)}};
    const philox4x32_ctr_t words = philox4x32_R(10, block, key);
    return (tt_u64)words.v[0] << 32 | words.v[1];
}

/* The centre of one of 2^52 equal cells, so never 0 or 1, and 1 - share is exact. It goes by way of
 * a number from 1 to 2, since AVX2 cannot convert 64-bit integers. */
INLINE double tt_share_of_word(tt_u64 word)
{
    return from_bits(to_bits(1.0) | word >> 12) - (1 - 0x1p-53);
}

INLINE double tt_draw_share(tt_u64 seed, tt_u64 counter, tt_u64 stream)
{
    return tt_share_of_word(tt_draw_word(seed, counter, stream));
}

#endif
