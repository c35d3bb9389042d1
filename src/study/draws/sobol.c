#include "study/draws/sobol.h"

#include "study/draws/column.h"
#include "study/draws/random.h"

INLINE uint64_t reversed(uint64_t x)
{
    x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(x);
}

static void find_directions(const tt_sobol_seed *seed, uint64_t *directions)
{
    const int degree = 31 - __builtin_clz(seed->polynomial);
    for (int k = 0; k < TT_SOBOL_DIGITS; k++) {
        if (degree == 0) {
            directions[k] = (uint64_t)1 << k;
        } else if (k < degree) {
            directions[k] = reversed((uint64_t)seed->starts[k] << (63 - k));
        } else {
            directions[k] = directions[k - degree] << degree;
            for (int back = 1; back <= degree; back++)
                if (seed->polynomial >> (degree - back) & 1)
                    directions[k] ^= directions[k - back];
        }
    }
}

void tt_sobol_prepare(tt_sobol *sobol, size_t dimension, uint64_t seed)
{
    find_directions(&tt_sobol_seeds[dimension], sobol->directions);
    uint64_t counter = TT_COUNTER_KEY;
    for (int replicate = 0; replicate < TT_REPLICATES; replicate++)
        for (int k = 0; k < TT_SCRAMBLE_KEYS; k++)
            sobol->keys[replicate][k] = tt_draw_word(seed, counter++, dimension);
}

static uint64_t digits_of(const tt_sobol *sobol, uint64_t point)
{
    uint64_t digits = 0;
    for (uint64_t gray = point ^ point >> 1; gray; gray &= gray - 1)
        digits ^= sobol->directions[__builtin_ctzll(gray)];
    return digits;
}

double tt_sobol_point(const tt_sobol *sobol, uint64_t point)
{
    return (double)reversed(digits_of(sobol, point)) * 0x1p-64;
}

/* Owen's scramble flips each digit by a random function of those before it. With the digits
 * reversed, sums and products do just that, since their carries go only upward: the idea is Laine
 * and Karras's. The first sum alone makes each point uniform, and so each replicate unbiased. */
INLINE uint64_t scrambled(uint64_t digits, const uint64_t *keys)
{
    digits = (digits + keys[0]) * (keys[1] | 1);
    digits ^= digits * 0x9e3779b97f4a7c16;
    digits = (digits + keys[2]) * (keys[3] | 1);
    return digits ^ digits * 0xd1b54a32d192ed02;
}

void tt_sobol_shares(const tt_sobol *sobol, uint64_t first, size_t count, double *shares)
{
    uint64_t point = first / TT_REPLICATES;
    uint64_t replicate = first % TT_REPLICATES;
    uint64_t digits = digits_of(sobol, point);
    for (size_t i = 0; i < count; i++) {
        shares[i] = tt_share_of_word(reversed(scrambled(digits, sobol->keys[replicate])));
        if (++replicate == TT_REPLICATES) {
            replicate = 0;
            digits ^= sobol->directions[__builtin_ctzll(++point)];
        }
    }
}
