/* Lorenz's system and the bubble, of bench/sweeps. A start is the value that is swept. */
#include "batch.hpp"

#include <numbers>

template <class Real> struct Lorenz {
    static constexpr const char *name = "lorenz/states";
    using State = std::array<Real, 3>;
    State state = {10 + Real{}, 10 + Real{}, 10 + Real{}};
    Real rho;

    explicit Lorenz(const Start<Real> &start) : rho(start[0]) {}

    State rates(const State &at) const
    {
        const auto &[x, y, z] = at;
        return {10 * (y - x), x * (rho - z) - y, x * y - 8.0 / 3 * z};
    }

    State leave(double) const
    {
        return state;
    }
};

/* In units of the radius at rest and the period. The lanes share their time, and so the drive's
 * sine. The result is the radius at the end. The largest is taken only over the steps. */
template <class Real> struct Bubble {
    static constexpr const char *name = "bubble/states";
    static constexpr double density = 997.0639504998557, sound = 1497.251785455527;
    static constexpr double viscosity = 8.902125058209557e-4, tension = 0.071977583160056;
    static constexpr double ambient = 1e5 - 3166.775638952003, drive = 1.5e5, gamma = 1.4;
    static constexpr double rest = 1e-5, turn = 2 * std::numbers::pi;
    using State = std::array<Real, 2>;
    State state = {1 + Real{}, Real{}};
    Real mach, per_pressure, friction, largest{};

    explicit Bubble(const Start<Real> &start)
        : mach(start[0] * rest / sound),
          per_pressure(1 / (density * rest * rest * start[0] * start[0])),
          friction(4 * viscosity * start[0])
    {
    }

    State rates(const State &at, double time) const
    {
        const auto &[r, v] = at;
        const Real gas = (ambient + 2 * tension / rest) *
                         each_lane(r, [](double x) { return std::exp(-3 * gamma * std::log(x)); });
        const Real m = mach * v;
        const Real pressure = gas * (1 + (1 - 3 * gamma) * m) -
                              (ambient + drive * std::sin(turn * time)) * (1 + m) -
                              drive * turn * std::cos(turn * time) * mach * r;
        const Real push = r * (per_pressure * pressure - (1.5 - 0.5 * m) * v * v) -
                          per_pressure * (2 * tension / rest + friction * v);
        return {v, push / (r * ((1 - m) * r + friction * per_pressure * mach))};
    }

    void observe(const State &at, double time)
    {
        if (time > 1024)
            largest = at[0] > largest ? at[0] : largest;
    }

    std::array<Real, 2> leave(double) const
    {
        return {state[0], largest};
    }
};

int main(int count, char **words)
{
    return run_peer<Lorenz, Bubble>(count, words);
}
