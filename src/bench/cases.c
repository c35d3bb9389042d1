#include "bench/cases.h"

/* Workload W. */
static const tt_input_interval tops[] = {
    {"I1", 0.8, 0.8},
    {"g", 9.81, 9.81},
    {"l", 0.2, 0.2},
    {"theta_0", 0.6, 1.2},
    {"psi_dot_0", 4, 8},
    {"phi_dot_0", 0, 0.5},
    {"theta_dot_0", -0.2, 0.2},
    {0},
};

static const tt_input_interval oscillators[] = {
    {"m", 0.5, 2}, {"k", 1, 4}, {"x_dot_0", -1, 1}, {0}};
static const tt_input_interval swings[] = {{"angle_0", 0.1, 2}, {0}};

static const tt_input_interval heavy_bodies[] = {
    {"theta_0", 0.6, 1.2},
    {"omega_x_0", -0.2, 0.2},
    {"omega_y_0", 0, 0.5},
    {"omega_z_0", 4, 8},
    {0},
};

static const tt_input_interval darts[] = {
    {"gust", 2, 4}, {"theta_0", 2.8, 3.1}, {"vz_0", -35, -30}, {"omega_z_0", 0, 2}, {0},
};

const tt_case tt_peak_case = {.step = 1};

/* After any change to this table, run tools/count_operations.py. */
const tt_case tt_cases[] = {
    {"top", "midpoint", .step = 0.01, .intervals = tops},
    {"top", "split2", .step = 0.01, .intervals = tops},
    {"top", "split4", .step = 0.05, .intervals = tops},
    {"top", "split6", .step = 0.05, .intervals = tops},
    {"top", "split8", .step = 0.05, .intervals = tops},
    {"oscillator", "midpoint", .step = 0.01, .intervals = oscillators},
    {"swing", "leapfrog", .step = 0.01, .intervals = swings},
    {"top", "trapezoid", .step = 0.01, .intervals = tops},
    {"top", "gauss4", .step = 0.01, .intervals = tops},
    {"top", "gauss8", .step = 0.05, .intervals = tops},
    {"top", "rk4", .step = 0.01, .intervals = tops},
    {"heavy_body", "lie2", .step = 0.01, .intervals = heavy_bodies},
    {"heavy_body", "split6", .step = 0.05, .intervals = heavy_bodies},
    {"dart", "lie2", .step = 0.01, .intervals = darts},
    /* A few members stop, all in their first nod. */
    {"top", "midpoint", .step = 0.01, .intervals = tops, .maximum = "theta", .mean = "phi_dot^2",
     .stop = "theta > 1.3"},
    {"swing", "rk8", .step = 0.05, .intervals = swings},
    {"top", "rk8", .step = 0.05, .intervals = tops},
};

const size_t tt_case_count = TT_COUNT(tt_cases);
