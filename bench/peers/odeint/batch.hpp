/* Boost.odeint's fixed-step Fehlberg 7(8) on a state of SIMD vectors, a member to each lane.
 *
 * usage: PEER FORM WIDTH STEPS DURATION < starts > finals
 *
 * It reads a line of start values for each member. It writes the seconds that the integration alone
 * took, then a line of final values for each.
 *
 * A form is one way to write a system's equations. It is a template on the vector type, made from
 * the members' Start, with a `name`, a `state`, its `rates`, and `leave` for the final values. */
#ifndef TT_BENCH_BATCH_HPP
#define TT_BENCH_BATCH_HPP

#include <algorithm>
#include <array>
#include <boost/numeric/odeint/algebra/array_algebra.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_fehlberg78.hpp>
#include <chrono>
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

template <class Real> using Start = std::array<Real, 4>;
using Row = std::vector<double>;

struct Request {
    std::string form;
    int width;
    long steps;
    double duration;
};

/* Inlining all of the stepper lets the compiler drop the zeros of its tableau. */
template <class Form> [[gnu::flatten]] auto take_steps(const Form form, const Request &request)
{
    namespace odeint = boost::numeric::odeint;
    using State = decltype(form.state);
    odeint::runge_kutta_fehlberg78<State, double, State, double, odeint::array_algebra> stepper;
    const auto system = [&](const State &at, State &rates, double) { rates = form.rates(at); };
    const double step = request.duration / request.steps;
    State x = form.state;
    for (long n = 0; n < request.steps; n++)
        stepper.do_step(system, x, n * step, step);
    return x;
}

/* Spare lanes repeat the last member. */
template <int Width> auto gather(const std::vector<Row> &rows, std::size_t first)
{
    Start<typename Lanes<Width>::Real> start;
    for (std::size_t i = 0; i < start.size(); i++)
        for (std::size_t lane = 0; lane < Width; lane++)
            start[i][lane] = rows[std::min(first + lane, rows.size() - 1)].at(i);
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
        batch.state = take_steps(batch, request);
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

template <template <class> class... Forms> int run_peer(int count, char **words)
{
    if (count != 5)
        return fail("usage: PEER FORM WIDTH STEPS DURATION < starts");
    const Request request = {words[1], std::stoi(words[2]), std::stol(words[3]),
                             std::stod(words[4])};
    std::vector<Row> rows = read_rows();

    std::optional<double> seconds;
    if (!((seconds = serve<Forms>(rows, request)) || ...))
        return fail("there is no such form, or the width is not 4, 8, 16 or 32");

    std::printf("%.9f\n", *seconds);
    for (const Row &row : rows) {
        for (const double value : row)
            std::printf("%.17g ", value);
        std::printf("\n");
    }
    return EXIT_SUCCESS;
}

#endif
