/* Means, deviations and extremes of some columns over a run of members, and how two runs join. */
#ifndef TT_ENSEMBLE_STATISTICS_MOMENTS_H
#define TT_ENSEMBLE_STATISTICS_MOMENTS_H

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
    uint64_t samples; /* the design's, which settle each member's replicate */
} tt_moments_shape;

/* The mean is origin + shift. The origin is a member's own value, so a large mean costs no digits.
 */
typedef struct tt_spread {
    double origin, shift;
    double squares;                  /* the sum of squared departures from the mean */
    double residuals[TT_REPLICATES]; /* the sum of departures in each replicate */
    double min, max;
    uint64_t min_member, max_member;
} tt_spread;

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

/* Makes `early` cover the members of `late` too. */
void tt_moments_join(tt_moments_shape shape, tt_moments *early, const tt_moments *late);

/* The sum of the products of two columns' departures. */
double tt_moments_product(tt_moments_shape shape, const tt_moments *moments, size_t a, size_t b);

#endif
