/* The dispersion of two outputs. The ellipses are those of a normal distribution with the members'
 * mean and covariance. The shares inside them, and the radii of circles, are counted. */
#ifndef TT_STATISTICS_ELLIPSE_H
#define TT_STATISTICS_ELLIPSE_H

#include "output/summary.h"
#include "statistics/plane.h"
#include "statistics/tree.h"

typedef struct tt_cloud {
    tt_tree tree; /* of two columns, with their covariance */
    tt_plane plane;
} tt_cloud;

/* It leaves out the members that lack either output. */
tt_status tt_cloud_add(tt_cloud *cloud, const tt_design *design, const tt_observations *outputs,
                       tt_error *error);

void tt_cloud_pack(const tt_cloud *cloud, tt_text *bytes);
tt_status tt_cloud_absorb(tt_cloud *cloud, tt_reader *reader, tt_error *error);
void tt_cloud_clear(tt_cloud *cloud);

tt_status tt_infer_ellipse(const tt_cloud *cloud, tt_ellipse *ellipse, tt_error *error);

#endif
