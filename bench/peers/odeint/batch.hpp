/* Boost.odeint's fixed-step Fehlberg 7(8) on a state of SIMD vectors, a member to each lane.
 *
 * usage: PEER FORM WIDTH STEPS DURATION < starts > finals
 *
 * driver/contenders.py describes the input and output. A form is one way to write a system's
 * equations: a type with a `name`, the size `given` of a start,
 * and the functions `enter`, `rates` and `leave`. */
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
#include <sstream>
#include <string>
#include <vector>

/* The compiler's own vectors run twice as fast here as std::experimental::simd. */
template <int Width> struct Lanes {
    typedef double Real __attribute__((vector_size(Width * sizeof(double))));
};

using Row = std::vector<double>;

struct Request {
    std::string form;
    int width;
    long steps;
    double duration;
};

/* Inlining all of the stepper lets the compiler drop the zeros of its tableau. */
template <class Form, class State> [[gnu::flatten]] State march(State x, const Request &request)
{
    namespace odeint = boost::numeric::odeint;
    odeint::runge_kutta_fehlberg78<State, double, State, double, odeint::array_algebra> stepper;
    const auto system = [](const State &at, State &rates, double) { rates = Form::rates(at); };
    const double step = request.duration / request.steps;
    for (long n = 0; n < request.steps; n++)
        stepper.do_step(system, x, n * step, step);
    return x;
}

/* Turns each start into its final state. Spare lanes repeat the last member. */
template <class Form, int Width> void integrate(std::vector<Row> &rows, const Request &request)
{
    using Real = typename Lanes<Width>::Real;
    for (std::size_t first = 0; first < rows.size(); first += Width) {
        const std::size_t count = std::min<std::size_t>(Width, rows.size() - first);
        std::array<Real, Form::given> start;
        for (std::size_t i = 0; i < start.size(); i++)
            for (std::size_t lane = 0; lane < Width; lane++)
                start[i][lane] = rows[first + std::min(lane, count - 1)].at(i);

        const auto end = Form::leave(march<Form>(Form::enter(start), request));
        for (std::size_t lane = 0; lane < count; lane++) {
            rows[first + lane].clear();
            for (const Real &value : end)
                rows[first + lane].push_back(value[lane]);
        }
    }
}

/* False if the request is for another form, or for none of these widths. */
template <class Form, int... Widths> bool serve(std::vector<Row> &rows, const Request &request)
{
    return request.form == Form::name &&
           ((request.width == Widths && (integrate<Form, Widths>(rows, request), true)) || ...);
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

template <class... Forms> int run_peer(int count, char **words)
{
    if (count != 5)
        return fail("usage: PEER FORM WIDTH STEPS DURATION < starts");
    const Request request = {words[1], std::stoi(words[2]), std::stol(words[3]),
                             std::stod(words[4])};
    std::vector<Row> rows = read_rows();

    const auto began = std::chrono::steady_clock::now();
    if (!(serve<Forms, 4, 8, 16>(rows, request) || ...))
        return fail("there is no such form, or the width is not 4, 8 or 16");
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;

    std::printf("%.9f\n", took.count());
    for (const Row &row : rows) {
        for (const double value : row)
            std::printf("%.17g ", value);
        std::printf("\n");
    }
    return EXIT_SUCCESS;
}

#endif
