/* What the loops over a column of draws share.
 *
 * Each such loop is an INLINE function that is built twice, once plainly and once inside a function
 * marked WIDE, where it vectorizes and a fused multiply-add is not a call. The bits are the same.
 */
#ifndef TT_STUDY_DRAWS_COLUMN_H
#define TT_STUDY_DRAWS_COLUMN_H

#include "kernels/portable.h"

#ifdef __x86_64__
#define WIDE static __attribute__((target("avx2,fma")))
#else
#define WIDE static
#endif

/* The centre of one of 2^52 equal cells, so never 0 or 1, and 1 - share is exact. It goes by way of
 * a number from 1 to 2, since AVX2 cannot convert 64-bit integers. */
INLINE double tt_share_of_word(uint64_t word)
{
    return from_bits(to_bits(1.0) | word >> 12) - (1 - 0x1p-53);
}

/* Keeps a share that was computed in another way within the same range. */
INLINE double tt_inner_share(double share)
{
    return lesser(greater(share, 0x1p-53), 1 - 0x1p-53);
}

#endif
