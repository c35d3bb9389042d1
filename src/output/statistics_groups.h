/* The groups `statistics`, with its `time`, `checks` and `ellipse`, and `sensitivity`. */
#ifndef TT_OUTPUT_STATISTICS_GROUPS_H
#define TT_OUTPUT_STATISTICS_GROUPS_H

#include "output/dataset.h"
#include "output/summary.h"

/* A little more than they will take. */
double tt_statistics_bytes(const tt_design *design, const tt_plan *plan);

void tt_statistics_put(tt_dataset *dataset, const tt_summary *summary);

/* All but those over time. */
void tt_statistics_read(tt_dataset *dataset, tt_summary *summary);

#endif
