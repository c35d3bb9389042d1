/* Sobol's sequence, in Gray code order, with a scramble for each replicate. */
#ifndef TT_KERNELS_SAMPLING_SOBOL_H
#define TT_KERNELS_SAMPLING_SOBOL_H

#include "kernels/sampling/random.h"
#include "kernels/sampling/recipe.h"

INLINE tt_u64 tt_reversed(tt_u64 x)
{
    x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
    x = (x & 0x00ff00ff00ff00ff) << 8 | (x >> 8 & 0x00ff00ff00ff00ff);
    x = (x & 0x0000ffff0000ffff) << 16 | (x >> 16 & 0x0000ffff0000ffff);
    return x << 32 | x >> 32;
}

/* Before any scramble, and reversed. */
INLINE tt_u64 tt_sobol_digits(GLOBAL const tt_sobol *sobol, tt_u64 point)
{
    tt_u64 digits = 0;
    for (tt_u64 gray = point ^ point >> 1; gray; gray &= gray - 1)
        digits ^= sobol->directions[TT_TRAILING_ZEROS(gray)];
    return digits;
}

/* Owen's scramble flips each digit by a random function of those before it. With the digits
 * reversed, sums and products do just that, since their carries go only upward: the idea is Laine
 * and Karras's. The first sum alone makes each point uniform, and so each replicate unbiased. */
INLINE tt_u64 scrambled(tt_u64 digits, GLOBAL const tt_u64 *keys)
{
    digits = (digits + keys[0]) * (keys[1] | 1);
    digits ^= digits * 0x9e3779b97f4a7c16;
    digits = (digits + keys[2]) * (keys[3] | 1);
    return digits ^ digits * 0xd1b54a32d192ed02;
}

INLINE void tt_sobol_shares(GLOBAL const tt_sobol *sobol, tt_u64 first, int count,
                            GLOBAL double *shares)
{
    tt_u64 point = first / TT_REPLICATES;
    tt_u64 replicate = first % TT_REPLICATES;
    tt_u64 digits = tt_sobol_digits(sobol, point);
    for (int i = 0; i < count; i++) {
        shares[i] = tt_share_of_word(tt_reversed(scrambled(digits, sobol->keys[replicate])));
        if (++replicate == TT_REPLICATES) {
            replicate = 0;
            point++;
            digits ^= sobol->directions[TT_TRAILING_ZEROS(point)];
        }
    }
}

#endif
