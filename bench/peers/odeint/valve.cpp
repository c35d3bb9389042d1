/* The relief valve of bench/sweeps/valve.yaml. A start is the flow, and the result is the pressure
 * at the end.
 *
 * Impacts put members out of step, so it takes one at a time. odeint has no events, so this looks
 * for a change of sign after each step, and then uses Newton's method on partial steps. */
#include "batch.hpp"

using Real = Lanes<1>::Real;
using State = std::array<Real, 3>;

constexpr int firings = 2048 + 64;

struct Valve {
    double flow, tolerance;
    State x = {Real{0.2}, Real{}, Real{}};
    double time = 0;

    State rates(const State &at) const
    {
        const auto &[lift, speed, pressure] = at;
        return {speed, -1.25 * speed - (lift + 10) + pressure,
                20 * (flow - lift * std::sqrt(std::max(pressure[0], 0.0)))};
    }

    /* Takes `x` back into the last step, to where its part j falls to 0. */
    [[gnu::noinline, gnu::flatten]] void locate(const State &before, double began, std::size_t j)
    {
        double low = 0, high = time - began;
        double span = before[j][0] > 0 ? high * (before[j] / (before[j] - x[j]))[0] : high;
        for (int n = 0; n < 64; n++) {
            Stepper<State>().do_step(system_of(*this), before, began, x, span);
            time = began + span;
            if (std::abs(x[j][0]) <= tolerance)
                return;
            (x[j][0] > 0 ? low : high) = span;
            span -= (x[j] / rates(x)[j])[0];
            if (!(span > low && span < high))
                span = (low + high) / 2;
        }
    }

    /* Returns whether there was an impact or a turning point. */
    bool fire(const State &before, double began)
    {
        if (before[1][0] > 0 && x[1][0] < 0) {
            locate(before, began, 1);
            x[1] = Real{};
            return true;
        }
        if (x[0][0] >= 0)
            return false;
        locate(before, began, 0);
        x = {Real{}, -0.8 * x[1], x[2]};
        return true;
    }

    [[gnu::flatten]] void run(double duration)
    {
        Controlled<State> stepper(WorstLane{tolerance});
        double step = 1e-3;
        for (int fired = 0; fired < firings && time < duration;) {
            const State before = x;
            const double began = time;
            step = std::min(step, duration - time);
            if (stepper.try_step(system_of(*this), x, time, step) == odeint::success)
                fired += fire(before, began);
        }
    }
};

int main(int count, char **words)
{
    return run_peer(count, words, [](std::vector<Row> &rows, const Request &request) {
        const auto began = std::chrono::steady_clock::now();
        for (Row &row : rows) {
            Valve valve = {row.at(0), request.knob};
            valve.run(request.duration);
            row = {valve.x[2][0]};
        }
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    });
}
