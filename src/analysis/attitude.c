/* Euler angles grow without bound, so only their differences, which are exact, go into sines. Those
 * are the kernels' own, so that a plan does not depend on the C library. */
#include "analysis/attitude.h"

#include "expression/operation.h"

#include <math.h>

static double sine(double x)
{
    return tt_operation_apply(TT_SIN, (const double[TT_MOST_OPERANDS]){x});
}

static double cosine(double x)
{
    return tt_operation_apply(TT_COS, (const double[TT_MOST_OPERANDS]){x});
}

static double length(double x, double y, double z)
{
    return sqrt(x * x + y * y + z * z);
}

/* The vector part of conj(a) b. */
double tt_quaternion_angle(tt_quaternion a, tt_quaternion b)
{
    return 2 * length((a.w * b.x - a.x * b.w) - (a.y * b.z - a.z * b.y),
                      (a.w * b.y - a.y * b.w) - (a.z * b.x - a.x * b.z),
                      (a.w * b.z - a.z * b.w) - (a.x * b.y - a.y * b.x));
}

/* The rotation has the angle of Rx(-theta_a) Rz(d phi) Rx(theta_b) Rz(d psi). The first three make
 * the quaternion w, x, y, z, and the last mixes w with z and leaves x^2 + y^2 alone. */
double tt_euler_angle(tt_euler a, tt_euler b)
{
    const double phi = (b.phi - a.phi) / 2;
    const double theta = (b.theta - a.theta) / 2;
    const double psi = (b.psi - a.psi) / 2;
    const double tilt = (a.theta + b.theta) / 2;
    const double w = cosine(phi) * cosine(theta);
    const double x = cosine(phi) * sine(theta);
    const double y = sine(phi) * sine(tilt);
    const double z = sine(phi) * cosine(tilt);
    return 2 * length(x, y, z * cosine(psi) + w * sine(psi));
}

static double axial_rate(tt_euler a)
{
    return a.psi_dot + a.phi_dot * cosine(a.theta);
}

tt_spin tt_euler_spin(tt_euler a)
{
    return (tt_spin){length(a.theta_dot, a.phi_dot * sine(a.theta), 0), fabs(axial_rate(a))};
}

/* Across the axis it is (theta_dot + i phi_dot sin theta) exp(-i psi). */
tt_spin tt_euler_spin_gap(tt_euler a, tt_euler b)
{
    const double c = cosine(b.psi - a.psi);
    const double s = sine(b.psi - a.psi);
    const double sideways = a.phi_dot * sine(a.theta);
    return (tt_spin){length(a.theta_dot * c - sideways * s - b.theta_dot,
                            a.theta_dot * s + sideways * c - b.phi_dot * sine(b.theta), 0),
                     fabs(axial_rate(a) - axial_rate(b))};
}
