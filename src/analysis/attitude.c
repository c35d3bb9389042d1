/* Euler angles grow without bound, so only their differences, which are exact, go into sines. Those
 * are the kernels' own, so that a plan does not depend on the C library. */
#include "analysis/attitude.h"

#include "host/avx2_function.h"
#include "kernels/math/trig.h"

typedef struct euler {
    double phi, theta, psi, phi_dot, theta_dot, psi_dot;
} euler;

typedef struct phasor {
    double sine, cosine;
} phasor;

INLINE euler euler_at(double *const *c, size_t k)
{
    return (euler){c[0][k], c[1][k], c[2][k], c[3][k], c[4][k], c[5][k]};
}

INLINE phasor phasor_of(double angle)
{
    phasor p;
    tt_sincos(angle, &p.sine, &p.cosine);
    return p;
}

INLINE double length(double x, double y, double z)
{
    return square_root(x * x + y * y + z * z);
}

/* From the vector part of conj(a) b. */
void tt_quaternion_angles(tt_attitudes some, double *const *others, double *angles)
{
    double *const *a = some.columns;
    double *const *b = others;
    for (size_t k = some.first; k < some.first + some.count; k++) {
        double part[3];
        for (size_t x = 1; x <= 3; x++) {
            const size_t y = x % 3 + 1;
            const size_t z = y % 3 + 1;
            part[x - 1] =
                (a[0][k] * b[x][k] - a[x][k] * b[0][k]) - (a[y][k] * b[z][k] - a[z][k] * b[y][k]);
        }
        angles[k - some.first] = 2 * length(part[0], part[1], part[2]);
    }
}

/* The rotation has the angle of Rx(-theta_a) Rz(d phi) Rx(theta_b) Rz(d psi). The first three make
 * the quaternion w, x, y, z, and the last mixes w with z and leaves x^2 + y^2 alone. */
INLINE double angle_between(euler a, euler b)
{
    const phasor phi = phasor_of((b.phi - a.phi) / 2);
    const phasor theta = phasor_of((b.theta - a.theta) / 2);
    const phasor psi = phasor_of((b.psi - a.psi) / 2);
    const phasor tilt = phasor_of((a.theta + b.theta) / 2);
    const double w = phi.cosine * theta.cosine;
    const double x = phi.cosine * theta.sine;
    const double y = phi.sine * tilt.sine;
    const double z = phi.sine * tilt.cosine;
    return 2 * length(x, y, z * psi.cosine + w * psi.sine);
}

INLINE double axial_rate(euler a, phasor tilt)
{
    return a.psi_dot + a.phi_dot * tilt.cosine;
}

/* Across the axis it is (theta_dot + i phi_dot sin theta) exp(-i psi). */
INLINE tt_spin spin_between(euler a, euler b)
{
    const phasor turn = phasor_of(b.psi - a.psi);
    const phasor tilt_a = phasor_of(a.theta);
    const phasor tilt_b = phasor_of(b.theta);
    const double sideways = a.phi_dot * tilt_a.sine;
    return (tt_spin){
        length(a.theta_dot * turn.cosine - sideways * turn.sine - b.theta_dot,
               a.theta_dot * turn.sine + sideways * turn.cosine - b.phi_dot * tilt_b.sine, 0),
        absolute(axial_rate(a, tilt_a) - axial_rate(b, tilt_b))};
}

INLINE void find_gaps(tt_attitudes some, double *const *others, tt_euler_gap *gaps)
{
    for (size_t k = 0; k < some.count; k++) {
        const euler a = euler_at(some.columns, some.first + k);
        const euler b = euler_at(others, some.first + k);
        gaps[k] = (tt_euler_gap){angle_between(a, b), spin_between(a, b)};
    }
}

TT_AVX2_FUNCTION void find_gaps_avx2(tt_attitudes some, double *const *others, tt_euler_gap *gaps)
{
    find_gaps(some, others, gaps);
}

void tt_euler_gaps(tt_attitudes some, double *const *others, tt_euler_gap *gaps)
{
    if (some.avx2)
        find_gaps_avx2(some, others, gaps);
    else
        find_gaps(some, others, gaps);
}

INLINE void find_spins(tt_attitudes some, tt_spin *spins)
{
    for (size_t k = 0; k < some.count; k++) {
        const euler a = euler_at(some.columns, some.first + k);
        const phasor tilt = phasor_of(a.theta);
        spins[k] =
            (tt_spin){length(a.theta_dot, a.phi_dot * tilt.sine, 0), absolute(axial_rate(a, tilt))};
    }
}

TT_AVX2_FUNCTION void find_spins_avx2(tt_attitudes some, tt_spin *spins)
{
    find_spins(some, spins);
}

void tt_euler_spins(tt_attitudes some, tt_spin *spins)
{
    if (some.avx2)
        find_spins_avx2(some, spins);
    else
        find_spins(some, spins);
}
