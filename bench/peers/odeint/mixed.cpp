/* Those systems of bench/mixed that no other peer has. A start is the state, and then any parameter
 * that varies. */
#include "plane.hpp"
#include "sine.hpp"

template <class Real> struct ThreeBody : InPlane<Real> {
    static constexpr const char *name = "three_body/velocities";
    static constexpr double mu = 0.001;
    using InPlane<Real>::InPlane;

    static State<Real> rates(const State<Real> &at)
    {
        const auto &[x, y, x_dot, y_dot] = at;
        const Real from_larger = x + mu, from_smaller = x - 1 + mu;
        const Real larger = (mu - 1) * inverse_cube_of_root(from_larger * from_larger + y * y);
        const Real smaller = -mu * inverse_cube_of_root(from_smaller * from_smaller + y * y);
        return {x_dot, y_dot, 2 * y_dot + x + larger * from_larger + smaller * from_smaller,
                (1 + larger + smaller) * y - 2 * x_dot};
    }
};

template <class Real> struct OnLine {
    using State = std::array<Real, 2>;
    State state;
    Real parameter;

    explicit OnLine(const Start<Real> &start) : state{start[0], start[1]}, parameter(start[2]) {}

    State leave(double) const
    {
        return state;
    }
};

/* Its parameter is the logarithm of its frequency. */
template <class Real> struct Pendulum : OnLine<Real> {
    static constexpr const char *name = "pendulum/velocities";
    Real stiffness = each_lane(this->parameter, [](double x) { return std::exp(2 * x); });
    using OnLine<Real>::OnLine;

    std::array<Real, 2> rates(const std::array<Real, 2> &at) const
    {
        return {at[1], -stiffness * sine(at[0])};
    }
};

/* The lanes share their time, and so one cosine serves them all. */
template <class Real> struct Duffing : OnLine<Real> {
    static constexpr const char *name = "duffing/velocities";
    using OnLine<Real>::OnLine;

    std::array<Real, 2> rates(const std::array<Real, 2> &at, double time) const
    {
        const auto &[x, x_dot] = at;
        return {x_dot, x - x * x * x - 0.3 * x_dot + this->parameter * std::cos(1.2 * time)};
    }
};

int main(int count, char **words)
{
    return run_peer<ThreeBody, Pendulum, Duffing>(count, words);
}
