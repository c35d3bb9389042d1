/* The measure of error: how far a run of some members is from a better run of the same members.
 *
 * A member's error is the largest of these: the angle of the rotation between its two attitudes,
 * and the differences in the rest of its state, its time and its records, each relative to the
 * largest magnitude that the quantity reaches in the better run. Near a pole the rates of Euler
 * angles are as ill-conditioned as the angles, so the angular velocity stands in for them. */
#ifndef TT_ANALYSIS_DISCREPANCY_H
#define TT_ANALYSIS_DISCREPANCY_H

#include "output/accuracy.h"
#include "output/snapshot.h"

/* Runs further apart than this have decorrelated, and their difference measures nothing. */
#define TT_DECORRELATED 0.1

/* The largest magnitude so far of each of a design's outputs, for each member. */
typedef struct tt_scales {
    const tt_design *design;
    size_t members;
    double duration;        /* of the run */
    double *largest;        /* [output][member] */
    double *across, *along; /* [member]: of the angular velocity of Euler angles, to the axis */
    double *state;          /* [member]: of any part of the state */
    const struct tt_relatives *kin; /* [output]: whose scales it may borrow */
} tt_scales;

tt_status tt_scales_create(const tt_design *design, size_t members, double duration,
                           tt_arena *arena, tt_scales *scales, tt_error *error);

/* All of its numbers lie together from `across` on, and take so many bytes. */
size_t tt_scales_bytes(const tt_scales *scales);

/* Forgets all but the start values among these inputs. It may have fewer members than before. */
void tt_scales_start(tt_scales *scales, double *const *inputs, size_t members);

/* Takes in one snapshot of the better run. Too few snapshots can only overstate an error. */
void tt_scales_widen(tt_scales *scales, const tt_snapshot *snapshot);

/* The same for what is known of one part of the state between snapshots. */
void tt_scales_widen_part(tt_scales *scales, size_t part, const double *values);

typedef struct tt_discrepancy {
    double error;    /* NaN if the member failed in either run, or stopped in only one */
    size_t quantity; /* that has it, for tt_quantity_name */
} tt_discrepancy;

/* Compares snapshots at the same time, or at the two ends. Fills `each[0 .. scales->members)`. */
void tt_compare_runs(const tt_scales *scales, const tt_snapshot *run, const tt_snapshot *better,
                     tt_discrepancy *each);

/* The same as the design's tolerance has it. If that bounds some outputs, an error is the largest
 * ratio of a difference to its bound. */
void tt_compare_for_tolerance(const tt_scales *scales, const tt_snapshot *run,
                              const tt_snapshot *better, tt_discrepancy *each);

#endif
