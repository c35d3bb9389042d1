/* The group `statistics/grid` of a netCDF result: each grid point's and row's mean, deviation and
 * share of failures, over its samples. Members come in order, so only one point is ever open. */
#ifndef TT_OUTPUT_GRID_STATISTICS_H
#define TT_OUTPUT_GRID_STATISTICS_H

#include "output/dataset.h"
#include "output/snapshot.h"

/* Start from {0}. */
typedef struct tt_grid_statistics {
    const tt_design *design; /* NULL if samples meet no grid */
    int group, failure_share, first_output;
    struct tt_point_sums *sums; /* of the open point, for each output */
    tt_arena arena;
} tt_grid_statistics;

double tt_grid_statistics_bytes(const tt_design *design);

void tt_grid_statistics_define(tt_grid_statistics *grid, tt_dataset *dataset,
                               const tt_design *design);
void tt_grid_statistics_put(tt_grid_statistics *grid, tt_dataset *dataset,
                            const tt_snapshot *snapshot);

#endif
