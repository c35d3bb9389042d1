/* The asymmetric body of bench/body.yaml. The result is its quaternion. */
#include "batch.hpp"
#include "pivoted.hpp"

struct Inertia {
    static constexpr double x = 0.6, y = 0.8, z = 1;
};

template <class Real> struct Quaternion {
    static constexpr const char *name = "quaternion";
    using State = std::array<Real, 7>;
    State state;

    explicit Quaternion(const Start<Real> &start)
    {
        const auto &[theta, omega_x, omega_y, omega_z] = start;
        const auto [c, s] = cosine_and_sine(theta / 2);
        state = {c, s, Real{}, Real{}, omega_x / 2, omega_y / 2, omega_z / 2};
    }

    static State rates(const State &x)
    {
        return euler_rates<Inertia>(x);
    }

    std::array<Real, 4> leave(double) const
    {
        return {state[0], state[1], state[2], state[3]};
    }
};

int main(int count, char **words)
{
    return run_peer<Quaternion>(count, words);
}
