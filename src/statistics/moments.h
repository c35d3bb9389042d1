/* Means, deviations and extremes of some columns over a run of members, and how two runs join. */
#ifndef TT_STATISTICS_MOMENTS_H
#define TT_STATISTICS_MOMENTS_H

#include "kernels/statistics/layout.h"
#include "study/design.h"

enum {
    TT_LARGEST_LEAF = 1024
};

/* Columns of numbers for consecutive members. */
typedef struct tt_observations {
    uint64_t first;
    size_t count;
    double *const *columns;
    const bool *counted; /* those that are not have failed, or ended */
} tt_observations;

typedef struct tt_moments_shape {
    size_t columns;
    bool covariance;
    uint64_t samples; /* which settle each member's replicate */
    bool avx2;
} tt_moments_shape;

tt_moments_shape tt_moments_shape_of(const tt_design *design, size_t columns, bool covariance);

/* One allocation with no pointers. With `covariance`, the spreads are followed by the sums of
 * products of departures, for each column with each earlier one. */
typedef struct tt_moments {
    uint64_t first_leaf, leaves; /* its place in the tree */
    double count;
    double counts[TT_REPLICATES];
    tt_spread spreads[];
} tt_moments;

size_t tt_moments_bytes(tt_moments_shape shape);

/* Of the `count` members from `start` among those observed; NULL if memory runs out. */
tt_moments *tt_moments_of(tt_moments_shape shape, const tt_observations *seen, size_t start,
                          size_t count);

/* The same from a device's sums: the count in each replicate, the spreads and then the products. */
tt_moments *tt_moments_from(tt_moments_shape shape, const double *sums);

/* Makes `early` cover the members of `late` too. */
void tt_moments_join(tt_moments_shape shape, tt_moments *early, const tt_moments *late);

/* The sum of the products of two columns' departures. */
double tt_moments_product(tt_moments_shape shape, const tt_moments *moments, size_t a, size_t b);

#endif
