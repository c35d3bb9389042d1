/* Sums over one leaf of members.
 *
 * Member i of a leaf adds to partial sum i % PARTIAL_SUMS. That order is fixed, so a compiler can
 * vectorize it without changing the bits. A member that does not count adds 0. */
#ifndef TT_KERNELS_STATISTICS_LEAF_H
#define TT_KERNELS_STATISTICS_LEAF_H

#include "kernels/platform.h"
#include "kernels/statistics/layout.h"

enum {
    PARTIAL_SUMS = 2 * TT_REPLICATES
};

typedef struct {
    tt_u64 first; /* member */
    int size;
    tt_u64 samples;               /* which settle each member's replicate */
    GLOBAL const double *weights; /* 1 for a member that counts, and otherwise 0 */
} tt_leaf;

typedef struct {
    double of[PARTIAL_SUMS];
} partial;

/* The members that fill whole rounds of the partial sums. */
INLINE int whole_rounds(int size)
{
    return size - size % PARTIAL_SUMS;
}

INLINE double total_of(partial sums)
{
    double total = 0;
    for (int k = 0; k < PARTIAL_SUMS; k++)
        total += sums.of[k];
    return total;
}

INLINE partial sum_in_parts(GLOBAL const double *x, int size)
{
    partial sums = {{0}};
    const int whole = whole_rounds(size);
    for (int i = 0; i < whole; i += PARTIAL_SUMS)
        ACROSS (k, PARTIAL_SUMS)
            sums.of[k] += x[i + k];
    for (int i = whole; i < size; i++)
        sums.of[i - whole] += x[i];
    return sums;
}

INLINE double tt_sum_products(GLOBAL const double *a, GLOBAL const double *b, int size)
{
    partial sums = {{0}};
    const int whole = whole_rounds(size);
    for (int i = 0; i < whole; i += PARTIAL_SUMS)
        ACROSS (k, PARTIAL_SUMS)
            sums.of[k] += a[i + k] * b[i + k];
    double total = total_of(sums);
    for (int i = whole; i < size; i++)
        total += a[i] * b[i];
    return total;
}

/* Unless the samples begin again out of turn, each partial sum belongs to one replicate. */
INLINE void tt_sum_replicates(tt_leaf leaf, GLOBAL const double *x, GLOBAL double *sums)
{
    tt_u64 sample = leaf.first % leaf.samples;
    for (int r = 0; r < TT_REPLICATES; r++)
        sums[r] = 0;
    if (leaf.samples % TT_REPLICATES == 0 || sample + (tt_u64)leaf.size <= leaf.samples) {
        const partial parts = sum_in_parts(x, leaf.size);
        for (int k = 0; k < PARTIAL_SUMS; k++)
            sums[sample++ % TT_REPLICATES] += parts.of[k];
        return;
    }
    for (int i = 0; i < leaf.size; i++) {
        sums[sample % TT_REPLICATES] += x[i];
        sample = sample + 1 == leaf.samples ? 0 : sample + 1;
    }
}

/* The first member with the least of sign * x. Each partial minimum narrows the search. */
INLINE int find_extreme(tt_leaf leaf, GLOBAL const double *x, double sign)
{
    partial least;
    for (int k = 0; k < PARTIAL_SUMS; k++)
        least.of[k] = (double)INFINITY;
    const int whole = whole_rounds(leaf.size);
    for (int i = 0; i < whole; i += PARTIAL_SUMS)
        ACROSS (k, PARTIAL_SUMS)
            least.of[k] = lesser(least.of[k], sign * x[i + k]);
    for (int i = whole; i < leaf.size; i++)
        least.of[i - whole] = lesser(least.of[i - whole], sign * x[i]);

    double extreme = least.of[0];
    for (int k = 1; k < PARTIAL_SUMS; k++)
        extreme = lesser(extreme, least.of[k]);
    int found = leaf.size - 1;
    for (int k = 0; k < PARTIAL_SUMS; k++)
        for (int i = k; least.of[k] == extreme && i < found; i += PARTIAL_SUMS)
            if (sign * x[i] == extreme && leaf.weights[i] != 0)
                found = i;
    return found;
}

/* For a leaf in which `count` members count, and at least one does. Leaves each member's departure
 * from the mean in `x`, which may be where the values were. */
INLINE void tt_spread_leaf(tt_leaf leaf, double count, GLOBAL const double *values,
                           GLOBAL double *x, GLOBAL tt_spread *s)
{
    int lead = 0;
    while (leaf.weights[lead] == 0)
        lead++;
    const double origin = values[lead];
    ACROSS (i, leaf.size)
        x[i] = pick(leaf.weights[i] != 0, values[i], origin);

    const int lowest = find_extreme(leaf, x, 1);
    const int highest = find_extreme(leaf, x, -1);
    s->min = x[lowest];
    s->max = x[highest];
    s->min_member = leaf.first + (tt_u64)lowest;
    s->max_member = leaf.first + (tt_u64)highest;

    ACROSS (i, leaf.size)
        x[i] -= origin;
    const double shift = total_of(sum_in_parts(x, leaf.size)) / count;
    ACROSS (i, leaf.size)
        x[i] -= leaf.weights[i] * shift;
    s->origin = origin;
    s->shift = shift;
    s->squares = tt_sum_products(x, x, leaf.size);
    tt_sum_replicates(leaf, x, s->residuals);
}

INLINE double tt_count_leaf(tt_leaf leaf)
{
    return total_of(sum_in_parts(leaf.weights, leaf.size));
}

/* Where the product of two columns lies among those of each column with each earlier one. */
INLINE tt_u64 tt_pair_place(tt_u64 late, tt_u64 early)
{
    return late * (late - 1) / 2 + early;
}

/* Runs of one status are the rule, so the counts are touched only where a run ends. */
INLINE void tt_count_statuses(GLOBAL const double *statuses, tt_u64 first, tt_u64 size,
                              GLOBAL tt_status_counts *by_status)
{
    for (int status = 0; status < TT_STATUSES; status++)
        by_status->counts[status] = by_status->firsts[status] = 0;
    for (tt_u64 i = 0, end = 0; i < size; i = end) {
        const int status = (int)statuses[i];
        while (++end < size && statuses[end] == statuses[i])
            continue;
        if (by_status->counts[status] == 0)
            by_status->firsts[status] = first + i;
        by_status->counts[status] += end - i;
    }
}

#endif
