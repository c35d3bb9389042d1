/* The groups events/NAME of a netCDF result. */
#ifndef TT_OUTPUT_NETCDF_FIRINGS_H
#define TT_OUTPUT_NETCDF_FIRINGS_H

#include "output/dataset.h"
#include "output/snapshot.h"

/* By the index of the event. */
typedef struct tt_firing_groups {
    int of[TT_MOST_EVENTS];
} tt_firing_groups;

void tt_firings_define(tt_firing_groups *groups, tt_dataset *dataset, const tt_design *design);
void tt_firings_put(const tt_firing_groups *groups, tt_dataset *dataset, const tt_design *design,
                    const tt_snapshot *snapshot);

double tt_firings_bytes(const tt_design *design);

#endif
