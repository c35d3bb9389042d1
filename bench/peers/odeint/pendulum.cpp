/* The double pendulum of bench/pendulum.yaml. With s and c the sine and cosine of a - b,
 * its mass matrix is [[2, c], [c, 1]]. Starts and results are a, b and their rates. */
#include "batch.hpp"
#include "sine.hpp"

template <class Real> using State = std::array<Real, 4>;

template <class Real> std::array<Real, 2> divide_by_mass(Real c, Real first, Real second)
{
    const Real x = (first - c * second) / (2 - c * c);
    return {x, second - c * x};
}

template <class Real> State<Real> rates_by(const State<Real> &x, auto sin, auto cos)
{
    const auto &[a, b, a_dot, b_dot] = x;
    const Real s = sin(a - b);
    const auto [a_ddot, b_ddot] =
        divide_by_mass(cos(a - b), -b_dot * b_dot * s - 2 * sin(a), a_dot * a_dot * s - sin(b));
    return {a_dot, b_dot, a_ddot, b_ddot};
}

template <class Real> struct Velocities {
    static constexpr const char *name = "velocities";
    State<Real> state;

    explicit Velocities(const Start<Real> &start) : state(start) {}

    static State<Real> rates(const State<Real> &x)
    {
        return rates_by(
            x, [](Real y) { return sine(y); }, [](Real y) { return cosine(y); });
    }

    State<Real> leave(double) const
    {
        return state;
    }
};

/* With the C library's vector sines, for members that magnify the error of the quicker ones. */
template <class Real> struct ExactSines : Velocities<Real> {
    static constexpr const char *name = "exact_sines";
    using Velocities<Real>::Velocities;

    static State<Real> rates(const State<Real> &x)
    {
        return rates_by(
            x, [](Real y) { return each_lane(y, [](double z) { return std::sin(z); }); },
            [](Real y) { return each_lane(y, [](double z) { return std::cos(z); }); });
    }
};

template <class Real> struct Momenta {
    static constexpr const char *name = "momenta";
    State<Real> state;

    explicit Momenta(const Start<Real> &start)
    {
        const auto &[a, b, a_dot, b_dot] = start;
        const Real c = cosine(a - b);
        state = {a, b, 2 * a_dot + c * b_dot, c * a_dot + b_dot};
    }

    static State<Real> with_velocities(const State<Real> &x)
    {
        const auto &[a, b, p_a, p_b] = x;
        const auto [a_dot, b_dot] = divide_by_mass(cosine(a - b), p_a, p_b);
        return {a, b, a_dot, b_dot};
    }

    static State<Real> rates(const State<Real> &x)
    {
        const auto [a, b, a_dot, b_dot] = with_velocities(x);
        const Real coupling = a_dot * b_dot * sine(a - b);
        return {a_dot, b_dot, -coupling - 2 * sine(a), coupling - sine(b)};
    }

    State<Real> leave(double) const
    {
        return with_velocities(state);
    }
};

int main(int count, char **words)
{
    return run_peer<Velocities, ExactSines, Momenta>(count, words);
}
