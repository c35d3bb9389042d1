/* The top of bench/w.yaml. The result is its attitude, as a quaternion or as phi, theta and psi. */
#include "batch.hpp"
#include "pivoted.hpp"

struct Inertia {
    static constexpr double x = 0.8, y = x, z = 1;
};

/* The quaternion and two body rates. The third is constant. */
template <class Real> struct Quaternion {
    static constexpr const char *name = "quaternion";
    using State = std::array<Real, 6>;
    State state;
    Real half_spin;

    explicit Quaternion(const Start<Real> &start)
    {
        const auto &[theta, omega_x, omega_y, omega_z] = start;
        const auto [c, s] = cosine_and_sine(theta / 2);
        state = {c, s, Real{}, Real{}, omega_x / 2, omega_y / 2};
        half_spin = omega_z / 2;
    }

    State rates(const State &x) const
    {
        const auto all =
            euler_rates<Inertia, Real>({x[0], x[1], x[2], x[3], x[4], x[5], half_spin});
        return {all[0], all[1], all[2], all[3], all[4], all[5]};
    }

    std::array<Real, 4> leave(double) const
    {
        return {state[0], state[1], state[2], state[3]};
    }
};

/* With the momenta a = p_psi/I1 and b = p_phi/I1 and the energy put in, u = cos(theta) has an
 * acceleration that is quadratic in u. The other angles are sums of the integrals of 1/(1 - u^2)
 * and u/(1 - u^2), which share a division. This serves only the top, and fails at its poles. */
template <class Real> struct Reduced {
    static constexpr const char *name = "reduced";
    static constexpr double beta = weight_arm / Inertia::x;
    using State = std::array<Real, 4>;
    State state;
    Real spin, a, b, constant, linear;

    explicit Reduced(const Start<Real> &start)
    {
        const auto &[theta, omega_x, omega_y, omega_z] = start;
        const auto [u, s] = cosine_and_sine(theta);
        state = {u, -s * omega_x, Real{}, Real{}};
        spin = omega_z;
        a = Inertia::z / Inertia::x * spin;
        b = omega_y * s + a * u;
        constant = a * b - beta;
        linear = -(omega_x * omega_x + omega_y * omega_y + 2 * beta * u + a * a);
    }

    State rates(const State &x) const
    {
        const Real u = x[0], inverse = 1 / (1 - u * u);
        return {x[1], constant + u * (linear + 3 * beta * u), inverse, u * inverse};
    }

    std::array<Real, 3> leave(double time) const
    {
        const auto &[u, u_dot, even, odd] = state;
        return {b * even - a * odd, each_lane(u, [](double x) { return std::acos(x); }),
                (spin - a) * time + a * even - b * odd};
    }
};

int main(int count, char **words)
{
    return run_peer<Quaternion, Reduced>(count, words);
}
