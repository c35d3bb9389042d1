/* Differences between two attitudes, in forms that are well conditioned at the poles.
 *
 * An angle a is given as its chord, 2 sin(a / 2), which is within 0.05% of it below 0.1. */
#ifndef TT_ANALYSIS_ATTITUDE_H
#define TT_ANALYSIS_ATTITUDE_H

#include <stdbool.h>
#include <stddef.h>

/* Some members of a snapshot's columns. Those of Euler angles are z-x-z, and then their rates. */
typedef struct tt_attitudes {
    double *const *columns;
    size_t first, count;
    bool avx2;
} tt_attitudes;

/* The lengths of the two parts of an angular velocity: across the body's third axis, and along it.
 */
typedef struct tt_spin {
    double across, along;
} tt_spin;

/* The angle of the rotation from one attitude to another, and the difference between their angular
 * velocities, each in its own body axes. */
typedef struct tt_euler_gap {
    double angle;
    tt_spin spin;
} tt_euler_gap;

/* Each fills `count` results. `others` has the same members. */
void tt_quaternion_angles(tt_attitudes some, double *const *others, double *angles);
void tt_euler_gaps(tt_attitudes some, double *const *others, tt_euler_gap *gaps);
void tt_euler_spins(tt_attitudes some, tt_spin *spins);

#endif
