#include "study/draws/sampler.h"

#include "kernels/sampling/sobol.h"

static void find_directions(const tt_sobol_initial *seed, uint64_t *directions)
{
    const int degree = 31 - __builtin_clz(seed->polynomial);
    for (int k = 0; k < TT_SOBOL_DIGITS; k++) {
        if (degree == 0) {
            directions[k] = (uint64_t)1 << k;
        } else if (k < degree) {
            directions[k] = tt_reversed((uint64_t)seed->starts[k] << (63 - k));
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
