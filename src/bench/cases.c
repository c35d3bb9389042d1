#include "bench/cases.h"

extern const tt_lagrangian tt_lagrangian_top, tt_lagrangian_oscillator, tt_lagrangian_swing,
    tt_lagrangian_heavy_body, tt_lagrangian_dart;
extern const tt_kernel tt_kernel_peak, tt_kernel_top_midpoint, tt_kernel_top_split2,
    tt_kernel_top_split4, tt_kernel_top_split6, tt_kernel_top_split8, tt_kernel_top_trapezoid,
    tt_kernel_top_gauss4, tt_kernel_top_gauss8, tt_kernel_top_rk4, tt_kernel_oscillator_midpoint,
    tt_kernel_swing_leapfrog, tt_kernel_heavy_body_lie2, tt_kernel_heavy_body_split6,
    tt_kernel_dart_lie2;

/* Workload W. */
static const tt_spread_input tops[] = {
    {"I1", 0.8, 0.8},
    {"g", 9.81, 9.81},
    {"l", 0.2, 0.2},
    {"theta_0", 0.6, 1.2},
    {"psi_dot_0", 4, 8},
    {"phi_dot_0", 0, 0.5},
    {"theta_dot_0", -0.2, 0.2},
    {0},
};

static const tt_spread_input oscillators[] = {{"m", 0.5, 2}, {"k", 1, 4}, {"x_dot_0", -1, 1}, {0}};
static const tt_spread_input swings[] = {{"angle_0", 0.1, 2}, {0}};

static const tt_spread_input heavy_bodies[] = {
    {"theta_0", 0.6, 1.2},
    {"omega_x_0", -0.2, 0.2},
    {"omega_y_0", 0, 0.5},
    {"omega_z_0", 4, 8},
    {0},
};

static const tt_spread_input darts[] = {
    {"gust", 2, 4}, {"theta_0", 2.8, 3.1}, {"vz_0", -35, -30}, {"omega_z_0", 0, 2}, {0},
};

#define CASE(name, stepper) \
    .model = &tt_lagrangian_##name, .method = #stepper, .kernel = &tt_kernel_##name##_##stepper

const tt_case tt_peak_case = {.kernel = &tt_kernel_peak, .step = 1};

/* After any change to this table, run tools/count_operations.py. */
const tt_case tt_cases[] = {
    {CASE(top, midpoint), .step = 0.01, .spreads = tops},
    {CASE(top, split2), .step = 0.01, .spreads = tops},
    {CASE(top, split4), .step = 0.05, .spreads = tops},
    {CASE(top, split6), .step = 0.05, .spreads = tops},
    {CASE(top, split8), .step = 0.05, .spreads = tops},
    {CASE(oscillator, midpoint), .step = 0.01, .spreads = oscillators},
    {CASE(swing, leapfrog), .step = 0.01, .spreads = swings},
    {CASE(top, trapezoid), .step = 0.01, .spreads = tops},
    {CASE(top, gauss4), .step = 0.01, .spreads = tops},
    {CASE(top, gauss8), .step = 0.05, .spreads = tops},
    {CASE(top, rk4), .step = 0.01, .spreads = tops},
    {CASE(heavy_body, lie2), .step = 0.01, .spreads = heavy_bodies},
    {CASE(heavy_body, split6), .step = 0.05, .spreads = heavy_bodies},
    {CASE(dart, lie2), .step = 0.01, .spreads = darts},
    /* A few members stop, all in their first nod. */
    {CASE(top, midpoint), .step = 0.01, .spreads = tops, .greatest = "theta", .mean = "phi_dot^2",
     .stop = "theta > 1.3"},
};

const size_t tt_case_count = TT_COUNT(tt_cases);
