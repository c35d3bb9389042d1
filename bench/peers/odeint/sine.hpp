/* Inline sines of SIMD vectors, for any angle. They are good to 1e-11 and no better, so that odeint
 * does not pay for digits that its error has no use for. */
#ifndef TT_BENCH_SINE_HPP
#define TT_BENCH_SINE_HPP

#include <cmath>
#include <cstddef>
#include <numbers>

template <class Real> Real within_half_turn(Real x)
{
    constexpr double turn = 2 * std::numbers::pi;
    Real turns = x * (1 / turn);
    for (std::size_t lane = 0; lane < sizeof x / sizeof x[0]; lane++)
        turns[lane] = std::nearbyint(turns[lane]);
    return x - turn * turns;
}

/* Highest power first. */
template <class Real, std::size_t N> Real polynomial(const double (&coefficients)[N], Real z)
{
    Real sum = Real{} + coefficients[0];
    for (std::size_t i = 1; i < N; i++)
        sum = sum * z + coefficients[i];
    return sum;
}

template <class Real> Real sine(Real x)
{
    /* Chebyshev interpolant of (sin r - r)/r^3 in r^2, for |r| <= pi. */
    static constexpr double fit[] = {2.5043979158132732e-15, -7.598820411123605e-13,
                                     1.6055042764439021e-10, -2.5051924224597798e-08,
                                     2.755731461166279e-06,  -0.00019841269784472566,
                                     0.00833333333306665,    -0.16666666666664612};
    const Real r = within_half_turn(x), z = r * r;
    return r + r * z * polynomial(fit, z);
}

template <class Real> Real cosine(Real x)
{
    /* The same of (cos r - 1)/r^2. */
    static constexpr double fit[] = {4.199436668441316e-14,  -1.137960515837399e-11,
                                     2.0869221176805653e-09, -2.755697255784934e-07,
                                     2.4801578622202203e-05, -0.0013888888782030116,
                                     0.04166666666164979,    -0.49999999999961325};
    const Real r = within_half_turn(x), z = r * r;
    return 1 + z * polynomial(fit, z);
}

#endif
