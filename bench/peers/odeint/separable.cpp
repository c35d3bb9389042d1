/* The systems of bench/henon_heiles.yaml and bench/kepler.yaml. */
#include "plane.hpp"

template <class Real> struct HenonHeiles : InPlane<Real> {
    static constexpr const char *name = "henon_heiles/velocities";
    using InPlane<Real>::InPlane;

    static State<Real> rates(const State<Real> &at)
    {
        return henon_heiles(at);
    }
};

template <class Real> struct Kepler : InPlane<Real> {
    static constexpr const char *name = "kepler/velocities";
    using InPlane<Real>::InPlane;

    static State<Real> rates(const State<Real> &at)
    {
        const auto &[x, y, x_dot, y_dot] = at;
        const Real square = x * x + y * y;
        const Real pull = -1 / (square * each_lane(square, [](double s) { return std::sqrt(s); }));
        return {x_dot, y_dot, pull * x, pull * y};
    }
};

template <class Real> struct KeplerWithoutDivision : InPlane<Real> {
    static constexpr const char *name = "kepler/no_division";
    using InPlane<Real>::InPlane;

    static State<Real> rates(const State<Real> &at)
    {
        const auto &[x, y, x_dot, y_dot] = at;
        const Real pull = -inverse_cube_of_root(x * x + y * y);
        return {x_dot, y_dot, pull * x, pull * y};
    }
};

int main(int count, char **words)
{
    return run_peer<HenonHeiles, Kepler, KeplerWithoutDivision>(count, words);
}
