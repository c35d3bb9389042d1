/* What the top and the asymmetric body share. Each turns on a pivot, with its centre of mass on its
 * z axis. A start is the tilt theta about the x axis, and the three rates in body axes. */
#ifndef TT_BENCH_PIVOTED_HPP
#define TT_BENCH_PIVOTED_HPP

#include "batch.hpp"

constexpr double weight_arm = 1 * 9.81 * 0.2; /* m g l */

template <class Real> std::array<Real, 2> cosine_and_sine(Real angle)
{
    return {each_lane(angle, [](double x) { return std::cos(x); }),
            each_lane(angle, [](double x) { return std::sin(x); })};
}

/* Euler's equations and the quaternion's. The rates p, q and r are half those in body axes, which
 * saves the quaternion's factor. */
template <class Inertia, class Real>
std::array<Real, 7> euler_rates(const std::array<Real, 7> &state)
{
    constexpr double A = Inertia::x, B = Inertia::y, C = Inertia::z;
    const auto &[w, x, y, z, p, q, r] = state;
    return {-x * p - y * q - z * r,
            w * p + y * r - z * q,
            w * q + z * p - x * r,
            w * r + x * q - y * p,
            2 * (B - C) / A * r * q + weight_arm / A * (y * z + w * x),
            2 * (C - A) / B * r * p + weight_arm / B * (w * y - x * z),
            2 * (A - B) / C * p * q};
}

#endif
