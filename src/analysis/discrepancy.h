/* The measure of error: how far a run of some members is from a better run of the same members.
 *
 * A member's error is the largest of these: the angle of the rotation between its two attitudes,
 * and the differences in the rest of its state, its time and its records, each relative to the
 * largest magnitude that the quantity reaches in the better run. Near a pole the rates of Euler
 * angles are as ill-conditioned as the angles, so the angular velocity stands in for them. */
#ifndef TT_ANALYSIS_DISCREPANCY_H
#define TT_ANALYSIS_DISCREPANCY_H

#include "output/snapshot.h"

/* The largest magnitude so far of each of a design's outputs, for each member. */
typedef struct tt_scales {
    const tt_design *design;
    size_t members;
    double duration;        /* of the run */
    double *largest;        /* [output][member] */
    double *across, *along; /* [member]: of the angular velocity of Euler angles, to the axis */
} tt_scales;

tt_status tt_scales_create(const tt_design *design, size_t members, double duration,
                           tt_arena *arena, tt_scales *scales, tt_error *error);

/* Takes in one snapshot of the better run. Too few snapshots can only overstate an error. */
void tt_scales_widen(tt_scales *scales, const tt_snapshot *snapshot);

typedef struct tt_discrepancy {
    double error;         /* NaN if the member failed in either run, or stopped in only one */
    const char *quantity; /* that has it: an output, "attitude" or "omega" */
} tt_discrepancy;

/* Compares snapshots at the same time, or at the two ends. Fills `each[0 .. scales->members)`. */
void tt_compare_runs(const tt_scales *scales, const tt_snapshot *run, const tt_snapshot *better,
                     tt_discrepancy *each);

#endif
