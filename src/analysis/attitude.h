/* Differences between two attitudes, in forms that are well conditioned at the poles.
 *
 * An angle a is given as its chord, 2 sin(a / 2), which is within 0.05% of it below 0.1. */
#ifndef TT_ANALYSIS_ATTITUDE_H
#define TT_ANALYSIS_ATTITUDE_H

/* z-x-z. */
typedef struct tt_euler {
    double phi, theta, psi, phi_dot, theta_dot, psi_dot;
} tt_euler;

/* A unit quaternion. */
typedef struct tt_quaternion {
    double w, x, y, z;
} tt_quaternion;

/* The lengths of the two parts of an angular velocity: across the body's third axis, and along it.
 */
typedef struct tt_spin {
    double across, along;
} tt_spin;

/* Of the rotation from one to the other. */
double tt_quaternion_angle(tt_quaternion a, tt_quaternion b);
double tt_euler_angle(tt_euler a, tt_euler b);

tt_spin tt_euler_spin(tt_euler a);

/* Of the difference between their angular velocities, each in its own body axes. */
tt_spin tt_euler_spin_gap(tt_euler a, tt_euler b);

#endif
