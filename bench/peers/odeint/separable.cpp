/* The systems of bench/henon_heiles.yaml and bench/kepler.yaml. Starts and results are x, y and
 * their rates. */
#include "batch.hpp"

#include <cmath>

template <class Real> using State = std::array<Real, 4>;

template <class Real> struct InPlane {
    State<Real> state;

    explicit InPlane(const Start<Real> &start) : state(start) {}

    State<Real> leave(double) const
    {
        return state;
    }
};

template <class Real> struct HenonHeiles : InPlane<Real> {
    static constexpr const char *name = "henon_heiles/velocities";
    using InPlane<Real>::InPlane;

    static State<Real> rates(const State<Real> &at)
    {
        const auto &[x, y, x_dot, y_dot] = at;
        return {x_dot, y_dot, -x * (1 + 2 * y), y * y - y - x * x};
    }
};

template <class Real> struct Kepler : InPlane<Real> {
    static constexpr const char *name = "kepler/velocities";
    using InPlane<Real>::InPlane;

    static State<Real> rates(const State<Real> &at)
    {
        const auto &[x, y, x_dot, y_dot] = at;
        const Real square = x * x + y * y;
        Real root;
        for (std::size_t lane = 0; lane < sizeof x / sizeof x[0]; lane++)
            root[lane] = std::sqrt(square[lane]);
        const Real pull = -1 / (square * root);
        return {x_dot, y_dot, pull * x, pull * y};
    }
};

/* With the inverse root by multiplications, as Teetotum has it, but with no care for its range. */
template <class Real> struct KeplerWithoutDivision : InPlane<Real> {
    static constexpr const char *name = "kepler/no_division";
    using InPlane<Real>::InPlane;

    static State<Real> rates(const State<Real> &at)
    {
        typedef unsigned long Bits __attribute__((vector_size(sizeof(Real))));
        const auto &[x, y, x_dot, y_dot] = at;
        const Real square = x * x + y * y;
        Real inverse = (Real)(0x5fe6eb50c7b537a9 - ((Bits)square >> 1));
        Real e = 1 - square * inverse * inverse;
        inverse += inverse * e * (0.5 + e * (0.3762 + 0.3135 * e));
        e = 1 - square * inverse * inverse;
        const Real pull = inverse * inverse * inverse * (-1 - e * (1.5 + e * (1.875 + 2.1875 * e)));
        return {x_dot, y_dot, pull * x, pull * y};
    }
};

int main(int count, char **words)
{
    return run_peer<HenonHeiles, Kepler, KeplerWithoutDivision>(count, words);
}
