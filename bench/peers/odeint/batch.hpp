/* Boost.odeint's Fehlberg 7(8) on a state of SIMD vectors, a member to each lane.
 *
 * usage: PEER FORM WIDTH STEPS|TOLERANCE DURATION < starts > finals
 *
 * It takes so many equal steps; or, given a number below 1, the steps that odeint's controller
 * chooses at that tolerance, which the lanes share. It reads a line of start values for each
 * member. It writes the seconds that the integration alone took, then a line of final values for
 * each.
 *
 * A form is one way to write a system's equations. It is a template on the vector type, made from
 * the members' Start, with a `name`, a `state`, its `rates`, and `leave` for the final values. The
 * rates may take the time as well. A form may `observe` the state after each step. */
#ifndef TT_BENCH_BATCH_HPP
#define TT_BENCH_BATCH_HPP

#include <algorithm>
#include <array>
#include <bit>
#include <boost/numeric/odeint/algebra/array_algebra.hpp>
#include <boost/numeric/odeint/stepper/controlled_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_fehlberg78.hpp>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

/* The compiler's own vectors run twice as fast here as std::experimental::simd. */
template <int Width> struct Lanes {
    typedef double Real __attribute__((vector_size(Width * sizeof(double))));
};

template <class Real, class Function> Real each_lane(Real x, Function function)
{
    for (std::size_t lane = 0; lane < sizeof x / sizeof x[0]; lane++)
        x[lane] = function(x[lane]);
    return x;
}

template <class Real> using Start = std::array<Real, 4>;
using Row = std::vector<double>;

struct Request {
    std::string form;
    int width;
    double knob; /* the steps, or the tolerance */
    double duration;
};

namespace odeint = boost::numeric::odeint;

template <class State>
using Stepper = odeint::runge_kutta_fehlberg78<State, double, State, double, odeint::array_algebra>;

/* odeint's own measure of a step's error, taken over all the lanes. */
struct WorstLane {
    double tolerance;

    template <class Algebra, class State>
    double error(Algebra &, const State &x, const State &rates, const State &errors, double h) const
    {
        const auto magnitude = [](auto y) { return y < 0 ? -y : y; };
        typename State::value_type worst{}, sum{};
        for (std::size_t j = 0; j < x.size(); j++) {
            const auto ratio =
                magnitude(errors[j]) / (1 + magnitude(x[j]) + h * magnitude(rates[j]));
            worst = ratio > worst ? ratio : worst;
            sum += ratio;
        }
        double most = 0, total = 0;
        for (std::size_t lane = 0; lane < sizeof worst / sizeof most; lane++) {
            most = std::max(most, worst[lane]);
            total += sum[lane];
        }
        /* A step that is not finite must fail, and -ffast-math would drop a plain test. */
        if (std::bit_cast<unsigned long>(total) << 1 >> 53 == 0x7ff)
            return 1e6;
        return most / tolerance;
    }
};

template <class State> using Controlled = odeint::controlled_runge_kutta<Stepper<State>, WorstLane>;

template <class Form> auto system_of(const Form &form)
{
    return [&form](const auto &at, auto &rates, [[maybe_unused]] double time) {
        if constexpr (requires { form.rates(at, time); })
            rates = form.rates(at, time);
        else
            rates = form.rates(at);
    };
}

/* Inlining all of the stepper lets the compiler drop the zeros of its tableau. */
template <class Form> [[gnu::flatten]] void take_equal_steps(Form &batch, const Request &request)
{
    const Form form = batch; /* a copy, which the state cannot alias */
    auto x = form.state;
    Stepper<decltype(x)> stepper;
    const long steps = std::lround(request.knob);
    const double step = request.duration / steps;
    for (long n = 0; n < steps; n++) {
        stepper.do_step(system_of(form), x, n * step, step);
        if constexpr (requires { batch.observe(x, step); })
            batch.observe(x, (n + 1) * step);
    }
    batch.state = x;
}

template <class Form>
[[gnu::flatten]] void take_controlled_steps(Form &batch, const Request &request)
{
    const Form form = batch;
    auto x = form.state;
    Controlled<decltype(x)> stepper(WorstLane{request.knob});
    double time = 0, step = std::min(request.duration, 1.0) / 1000;
    while (time < request.duration) {
        step = std::min(step, request.duration - time);
        [[maybe_unused]] const auto outcome = stepper.try_step(system_of(form), x, time, step);
        if constexpr (requires { batch.observe(x, step); })
            if (outcome == odeint::success)
                batch.observe(x, time);
    }
    batch.state = x;
}

/* Spare lanes repeat the last member. */
template <int Width> auto gather(const std::vector<Row> &rows, std::size_t first)
{
    Start<typename Lanes<Width>::Real> start{};
    for (std::size_t i = 0; i < rows[first].size(); i++)
        for (std::size_t lane = 0; lane < Width; lane++)
            start.at(i)[lane] = rows[std::min(first + lane, rows.size() - 1)].at(i);
    return start;
}

/* Turns each start into its final state, and returns the seconds that the steps took. */
template <template <class> class Form, int Width>
double integrate(std::vector<Row> &rows, const Request &request)
{
    std::vector<Form<typename Lanes<Width>::Real>> batches;
    for (std::size_t first = 0; first < rows.size(); first += Width)
        batches.emplace_back(gather<Width>(rows, first));

    const auto began = std::chrono::steady_clock::now();
    for (auto &batch : batches)
        request.knob < 1 ? take_controlled_steps(batch, request) : take_equal_steps(batch, request);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;

    for (std::size_t first = 0; first < rows.size(); first += Width) {
        const auto end = batches[first / Width].leave(request.duration);
        for (std::size_t member = first; member < std::min(first + Width, rows.size()); member++) {
            rows[member].clear();
            for (const auto &value : end)
                rows[member].push_back(value[member - first]);
        }
    }
    return took.count();
}

/* Nothing if the request is for another form, or for none of these widths. */
template <template <class> class Form>
std::optional<double> serve(std::vector<Row> &rows, const Request &request)
{
    if (request.form != Form<Lanes<4>::Real>::name)
        return {};
    switch (request.width) {
    case 1:
        return integrate<Form, 1>(rows, request);
    case 4:
        return integrate<Form, 4>(rows, request);
    case 8:
        return integrate<Form, 8>(rows, request);
    case 16:
        return integrate<Form, 16>(rows, request);
    case 32:
        return integrate<Form, 32>(rows, request);
    default:
        return {};
    }
}

inline std::vector<Row> read_rows()
{
    std::vector<Row> rows;
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream words(line);
        rows.emplace_back(std::istream_iterator<double>(words), std::istream_iterator<double>());
    }
    return rows;
}

inline int fail(const char *message)
{
    std::fprintf(stderr, "%s\n", message);
    return EXIT_FAILURE;
}

/* `answer` turns the rows of starts into finals, and gives the seconds, if it knows the request. */
template <class Answer> int run_peer(int count, char **words, Answer answer)
{
    if (count != 5)
        return fail("usage: PEER FORM WIDTH STEPS|TOLERANCE DURATION < starts");
    const Request request = {words[1], std::stoi(words[2]), std::stod(words[3]),
                             std::stod(words[4])};
    std::vector<Row> rows = read_rows();
    const std::optional<double> seconds = answer(rows, request);
    if (!seconds)
        return fail("there is no such form, or the width is not 1, 4, 8, 16 or 32");

    std::printf("%.9f\n", *seconds);
    for (const Row &row : rows) {
        for (const double value : row)
            std::printf("%.17g ", value);
        std::printf("\n");
    }
    return EXIT_SUCCESS;
}

template <template <class> class... Forms> int run_peer(int count, char **words)
{
    return run_peer(count, words, [](std::vector<Row> &rows, const Request &request) {
        std::optional<double> seconds;
        static_cast<void>(((seconds = serve<Forms>(rows, request)) || ...));
        return seconds;
    });
}

#endif
