/* Models beyond 32 coordinates, whose kernels have only the diagonals of their matrices. */
#include "running.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* More coordinates than a word has bits. It starts in its ninth mode. */
#define STRING                                                                           \
    "model:\n  coordinates: q[1..66]\n  parameters: {m: 1}\n  define: {q0: 0, q67: 0}\n" \
    "  lagrangian: sum(m*q[i]'^2/2, i, 1, 66) - sum((q[i + 1] - q[i])^2/2, i, 0, 66)\n"  \
    "  start: {\"q[i]\": sin(9*i*pi/67)}\n"                                              \
    "events: {swing: {when: q66 < 0, keep: [q65_dot]}}\nrecord: [min(q66)]\nduration: 30\n"

static double shape(int i)
{
    return sin(9 * i * M_PI / 67);
}

static double frequency(double mass)
{
    return 2 * sin(9 * M_PI / 134) / sqrt(mass);
}

static double named(const sheet *s, size_t row, const char *stem, int index)
{
    char name[32];
    snprintf(name, sizeof name, "%s%d", stem, index);
    return number(s, row, name);
}

/* The midpoint rule turns each mode by 2 atan(w h/2) in a step. */
TEST(the_iteration_solves_the_midpoint_rule_to_rounding)
{
    sheet s = run_study("", STRING "step: 0.5\nvalues: {m: [1, 0.3, 7]}");
    for (size_t row = 0; row < s.rows; row++) {
        const double turned = 60 * 2 * atan(frequency(number(&s, row, "m")) / 4);
        assert_string_equal(cell(&s, row, "status"), "ok");
        for (int i = 1; i <= 66; i++)
            assert_near(named(&s, row, "q", i), shape(i) * cos(turned), 1e-13);
    }
    sheet alone = run_study("", STRING "step: 0.5\nvalues: {m: [1, 1e-4]}");
    assert_same_rows(&s, 0, &alone, 0);
    assert_string_equal(cell(&alone, 1, "status"), "unresolved");
    sheet_free(&alone);
    sheet_free(&s);
}

TEST(a_tolerance_is_met_with_events_and_records)
{
    sheet s = run_study("", STRING "method: rk8\ntolerance: 1e-9");
    const double w = frequency(1);
    assert_near(number(&s, 0, "q66"), shape(66) * cos(30 * w), 1e-9);
    assert_near(number(&s, 0, "q66_min"), -shape(66), 1e-9);
    assert_near(number(&s, 0, "swing_count"), 2, 0);
    assert_near(number(&s, 0, "swing_t"), 2.5 * M_PI / w, 1e-8);
    assert_near(number(&s, 0, "swing_q65_dot"), -w * shape(65), 1e-9);
    sheet_free(&s);
}

TEST(a_splitting_has_the_derivative_by_a_mass)
{
    sheet s = run_study("", STRING "method: split8\nstep: 0.25\nvalues: {m: 2}\n"
                                   "derivatives: {of: [q40], by: [m]}");
    const double phase = 30 * frequency(2);
    assert_near(number(&s, 0, "q40"), shape(40) * cos(phase), 1e-12);
    assert_near(number(&s, 0, "dq40_dm"), shape(40) * sin(phase) * phase / 4, 1e-11);
    sheet_free(&s);
}

#define LORENZ_96                                                                        \
    "model:\n  parameters: {F: 8}\n  states:\n    x[0..39]:\n      start: 4*sin(i^2)\n"  \
    "      rate: (x[mod(i + 1, 40)] - x[mod(i - 2, 40)])*x[mod(i - 1, 40)] - x[i] + F\n" \
    "step: 0.02\nduration: 0.5\nderivatives: {of: [x7], by: [F]}\n"                      \
    "events: {grown: {when: \"sum(x[i]^2, i, 0, 39) > 400\"}}\n"

/* The same steps, each by many plain iterations. */
static long double lorenz_96_x7(long double forcing)
{
    long double x[40], middle[40];
    for (int i = 0; i < 40; i++)
        x[i] = middle[i] = 4 * sinl(i * i);
    for (int step = 0; step < 25; step++) {
        for (int k = 0; k < 40 * 60; k++) {
            const int i = k % 40;
            const long double pull = middle[(i + 1) % 40] - middle[(i + 38) % 40];
            middle[i] = x[i] + 0.01L * (pull * middle[(i + 39) % 40] - middle[i] + forcing);
        }
        for (int i = 0; i < 40; i++)
            x[i] = 2 * middle[i] - x[i];
    }
    return x[7];
}

TEST(forty_states_have_their_derivatives_on_every_back_end)
{
    sheet s = run_study("", LORENZ_96);
    const long double slope = (lorenz_96_x7(8 + 1e-5L) - lorenz_96_x7(8 - 1e-5L)) / 2e-5L;
    assert_near(number(&s, 0, "grown_t"), 0.45486, 2e-3); /* by SciPy, to the error of the step */
    assert_near(number(&s, 0, "x7"), (double)lorenz_96_x7(8), 1e-12);
    assert_near(number(&s, 0, "dx7_dF"), (double)slope, 1e-9);
    for (const char *const *backend = backends + 1; *backend; backend++) {
        sheet other = run_study(*backend, LORENZ_96);
        assert_same_sheets(&s, &other);
        sheet_free(&other);
    }
    sheet_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_iteration_solves_the_midpoint_rule_to_rounding),
        cmocka_unit_test(a_tolerance_is_met_with_events_and_records),
        cmocka_unit_test(a_splitting_has_the_derivative_by_a_mass),
        cmocka_unit_test(forty_states_have_their_derivatives_on_every_back_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
