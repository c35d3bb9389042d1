#include "statistics/set.h"

#include <omp.h>

/* For each histogram: at most, and at least. Between those, the histograms that are made together
 * share one budget, at 32 bytes a bin. */
enum {
    MOST_BINS = 1 << 13,
    FEWEST_BINS = 1 << 7,
    BINS_IN_ALL = 1 << 21
};

tt_tree tt_empty_tree(const tt_design *design, size_t columns, bool covariance)
{
    return (tt_tree){tt_moments_shape_of(design, columns, covariance),
                     .leaf = tt_leaf_members(design)};
}

bool tt_sets_create(tt_tree empty, size_t count, tt_arena *arena, tt_statistics_set *sets)
{
    const size_t columns = empty.shape.columns;
    tt_histogram *histograms = tt_arena_alloc(arena, count * columns, sizeof *histograms);
    if (!histograms)
        return false;
    size_t bins = MOST_BINS;
    while (bins > FEWEST_BINS && bins * count * columns > BINS_IN_ALL)
        bins /= 2;
    for (size_t i = 0; i < count * columns; i++)
        histograms[i] = (tt_histogram){.most = bins, .avx2 = empty.shape.avx2};
    for (size_t i = 0; i < count; i++)
        sets[i] = (tt_statistics_set){empty, histograms + i * columns};
    return true;
}

static tt_status check_histograms(const tt_statistics_set *s, tt_error *error)
{
    for (size_t column = 0; column < s->tree.shape.columns; column++)
        if (s->histograms[column].failed)
            return tt_fail_memory(error);
    return TT_OK;
}

tt_status tt_set_add(tt_statistics_set *set, const tt_observations *seen, tt_error *error)
{
#pragma omp parallel for schedule(dynamic) if (seen->count > TT_LARGEST_LEAF && !omp_in_parallel())
    for (size_t column = 0; column < set->tree.shape.columns; column++) {
        tt_histogram own = set->histograms[column]; /* so that threads share no line of the cache */
        tt_histogram_add(&own, seen->columns[column], seen->counted, seen->count);
        set->histograms[column] = own;
    }
    TT_TRY(check_histograms(set, error));
    return tt_tree_add(&set->tree, seen, error);
}

void tt_set_pack(const tt_statistics_set *set, tt_text *bytes)
{
    tt_tree_pack(&set->tree, bytes);
    for (size_t column = 0; column < set->tree.shape.columns; column++)
        tt_histogram_pack(&set->histograms[column], bytes);
}

tt_status tt_set_absorb(tt_statistics_set *set, tt_reader *reader, tt_error *error)
{
    TT_TRY(tt_tree_absorb(&set->tree, reader, error));
    for (size_t column = 0; column < set->tree.shape.columns; column++)
        tt_histogram_absorb(&set->histograms[column], reader);
    return check_histograms(set, error);
}

void tt_set_clear(tt_statistics_set *set)
{
    tt_tree_clear(&set->tree);
    for (size_t column = 0; column < set->tree.shape.columns; column++)
        tt_histogram_clear(&set->histograms[column]);
}
