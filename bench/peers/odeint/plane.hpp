/* Motion in a plane. Starts and results are x, y and their rates. */
#ifndef TT_BENCH_PLANE_HPP
#define TT_BENCH_PLANE_HPP

#include "batch.hpp"

template <class Real> using State = std::array<Real, 4>;

template <class Real> struct InPlane {
    State<Real> state;

    explicit InPlane(const Start<Real> &start) : state(start) {}

    State<Real> leave(double) const
    {
        return state;
    }
};

template <class Real> State<Real> henon_heiles(const State<Real> &at)
{
    const auto &[x, y, x_dot, y_dot] = at;
    return {x_dot, y_dot, -x * (1 + 2 * y), y * y - y - x * x};
}

/* The power -3/2 by multiplications, as Teetotum has it, but with no care for its range. */
template <class Real> Real inverse_cube_of_root(Real square)
{
    typedef unsigned long Bits __attribute__((vector_size(sizeof(Real))));
    Real inverse = (Real)(0x5fe6eb50c7b537a9 - ((Bits)square >> 1));
    Real e = 1 - square * inverse * inverse;
    inverse += inverse * e * (0.5 + e * (0.3762 + 0.3135 * e));
    e = 1 - square * inverse * inverse;
    return inverse * inverse * inverse * (1 + e * (1.5 + e * (1.875 + 2.1875 * e)));
}

#endif
