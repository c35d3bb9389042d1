/* The section of bench/section.yaml. A result is the time, y and y_dot of the last crossing.
 *
 * odeint has no events, so this looks for a change of sign after each step, which would miss two
 * crossings in one. The states just past the section wait until they fill a vector, and then one
 * step in x takes them back to it (Henon 1982). */
#include "plane.hpp"

template <class Real> struct Section : InPlane<Real> {
    static constexpr const char *name = "velocities";
    static constexpr std::size_t width = sizeof(Real) / sizeof(double);
    using Crossing = std::array<Real, 5>; /* the state, and the time */

    Real last_x = this->state[0];
    Crossing waiting{};
    std::array<std::size_t, width> owners{};
    std::size_t count = 0;
    std::array<Real, 3> last{};
    using InPlane<Real>::InPlane;

    static State<Real> rates(const State<Real> &at)
    {
        return henon_heiles(at);
    }

    [[gnu::noinline, gnu::flatten]] void step_back()
    {
        const Real distance = -waiting[0];
        const auto by_x = [&](const Crossing &at, Crossing &slopes, double) {
            const auto [x, y, x_dot, y_dot] = rates({at[0], at[1], at[2], at[3]});
            const Real time = distance / x;
            slopes = {distance, time * y, time * x_dot, time * y_dot, time};
        };
        Stepper<Crossing>().do_step(by_x, waiting, 0, 1);
        for (std::size_t k = 0; k < count; k++) {
            last[0][owners[k]] = waiting[4][k];
            last[1][owners[k]] = waiting[1][k];
            last[2][owners[k]] = waiting[3][k];
        }
        count = 0;
    }

    void observe(const State<Real> &at, double time)
    {
        const auto crossed = (last_x < 0) & (at[0] >= 0);
        last_x = at[0];
        for (std::size_t lane = 0; lane < width; lane++) {
            if (!crossed[lane])
                continue;
            for (std::size_t j = 0; j < at.size(); j++)
                waiting[j][count] = at[j][lane];
            waiting[4][count] = time;
            owners[count++] = lane;
            if (count == width)
                step_back();
        }
    }

    std::array<Real, 3> leave(double)
    {
        step_back();
        return last;
    }
};

int main(int count, char **words)
{
    return run_peer<Section>(count, words);
}
