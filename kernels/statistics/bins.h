/* Finding a number's bin. A number's ordinal is its bits, read as an integer in the same order. */
#ifndef TT_KERNELS_STATISTICS_BINS_H
#define TT_KERNELS_STATISTICS_BINS_H

#include "kernels/platform.h"
#include "kernels/statistics/layout.h"

#define TT_ORDINAL_SIGN ((tt_u64)1 << 63)

/* Adding 0 makes -0 the same as 0. Only a NaN has the ordinal 0. */
INLINE tt_u64 tt_ordinal_of(double x)
{
    const tt_u64 pattern = to_bits(x + 0.0);
    return pattern ^ (-(pattern >> 63) | TT_ORDINAL_SIGN);
}

INLINE double tt_number_of(tt_u64 ordinal)
{
    return from_bits(ordinal & TT_ORDINAL_SIGN ? ordinal ^ TT_ORDINAL_SIGN : ~ordinal);
}

INLINE tt_u64 tt_bin_key(tt_bin_layout layout, tt_u64 ordinal)
{
    return ordinal | (((tt_u64)1 << layout.shift) - 1);
}

/* Most bins are neighbours, in one run for each sign. The runs are half the table apart, so the
 * bins that are most often hit never collide, and share lines of the cache. */
INLINE tt_u64 tt_home_slot(tt_bin_layout layout, tt_u64 key)
{
    const tt_u64 negative = (key >> 63) - 1;
    const tt_u64 place = (key ^ negative) >> layout.shift;
    return (place + (negative & layout.last_slot >> 1)) & layout.last_slot;
}

/* The slot that has the key, or else the empty one where it belongs. */
INLINE tt_u64 tt_find_slot(GLOBAL const tt_bin *slots, tt_bin_layout layout, tt_u64 key)
{
    const tt_u64 place = key >> layout.shift;
    const tt_u64 leap = ((place ^ place >> 32) * 0x9e3779b97f4a7c15) >> 32 | 1;
    tt_u64 slot = tt_home_slot(layout, key);
    while (slots[slot].key != key && slots[slot].key != 0)
        slot = (slot + leap) & layout.last_slot;
    return slot;
}

#endif
