/* The numbers of tt_linearize, against closed forms and Monte Carlo. */
#include "running.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static char *told; /* these three are of the last call */
static sheet found;
static tt_member_status ending;

static void linearize(uint64_t member, const char *yaml)
{
    tt_study *study = NULL;
    assert_ok(tt_study_parse(yaml, &study, &test_error));
    tt_options *options = options_from("");
    char *text = NULL;
    size_t size = 0;
    FILE *csv = open_memstream(&text, &size);
    tt_options_stream(options, csv);
    if (told)
        sheet_free(&found);
    free(told);
    told = NULL;
    assert_ok(tt_linearize(study, member, options, &told, &ending, &test_error));
    assert_int_equal(fclose(csv), 0);
    tt_options_free(options);
    tt_study_free(study);
    found = sheet_from_text(text);
}

/* Of the first such row, which must have the verdict. */
static double value(const char *table, const char *name, const char *by, const char *verdict)
{
    for (size_t row = 0; row < found.rows; row++) {
        if (strcmp(cell(&found, row, "table"), table) == 0 &&
            strcmp(cell(&found, row, "name"), name) == 0 &&
            strcmp(cell(&found, row, "by"), by) == 0) {
            assert_string_equal(cell(&found, row, "verdict"), verdict);
            return number(&found, row, "value");
        }
    }
    FAIL("no %s of %s by %s in\n%s", table, name, by, told);
}

#define OSCILLATOR "model: oscillator\nmethod: gauss6\nstep: 0.05\nduration: 3\n"

/* x = x_0 cos(t sqrt(k / m)) */
TEST(the_oscillator_matches_its_closed_form)
{
    linearize(4000, OSCILLATOR
              "samples: 4000\ncorrelations: [[k, x_0, 0.6]]\n"
              "values: {m: [9, 1], k: {uniform: [3.999, 4.001]}, x_0: {normal: [2, 1e-4]}}");
    const double by_k = -1.5 * sin(6);
    assert_near(value("sensitivity", "x", "k", "ok"), by_k, 1e-8);
    assert_near(value("sensitivity", "x", "m", "ok"), -4 * by_k, 1e-8);
    assert_near(value("sensitivity", "x", "x_0", "ok"), cos(6), 1e-8);
    assert_near(value("perturbation", "x", "x_dot_0", "ok"), sin(0.1) / 2, 1e-8);
    const double a = by_k * 0.002 / sqrt(12);
    const double b = cos(6) * 1e-4;
    assert_near(value("deviation", "x", "", "agrees"), sqrt(a * a + b * b + 1.2 * a * b), 1e-11);
    assert_contains(told, "agrees with Monte Carlo");
}

TEST(a_top_agrees_with_monte_carlo_only_for_small_dispersions)
{
    linearize(
        0,
        "{model: top, method: split4, step: 0.02, duration: 4, samples: 2000, record: max(theta), "
        "values: {psi_dot_0: {normal: [5, 1e-3]}, m: {triangular: [0.999, 1, 1.002]}}}");
    assert_contains(told, "agrees with Monte Carlo");
    value("growth", "unsteady", "m", "ok");
    linearize(0, OSCILLATOR "samples: 1e6\nvalues: {m: {normal: [1, 0.4]}}");
    assert_contains(told, "disagrees with Monte Carlo");
    assert_contains(told, "16384 of 1000000");
    assert_near(value("members", "invalid", "", ""), 16384 * 0.00621, 40);
    assert_int_equal(ending, TT_MEMBER_INVALID);
}

/* Its tilt grows at sqrt(m g l / I1 - (I3 spin / 2 I1)^2). */
TEST(a_top_that_sleeps_exactly_on_the_pole_is_seen_to_wake)
{
    linearize(0, "{model: top, method: split4, step: 0.02, duration: 10, record: max(theta),"
                 " values: {theta_0: 0, psi_dot_0: 2}}");
    assert_near(value("growth", "exponential", "theta_0", "ok"), sqrt(0.75), 1e-3);
}

#define RACKET "model: rigid_body\nduration: 12\nvalues: {Ixx: 2, Iyy: 3, Izz: 4, omega_y_0: 5"

/* The motion amplifies a perturbation by e^21. */
TEST(the_middle_axis_rate_is_found)
{
    const double rate = 5 / sqrt(8);
    linearize(0,
              RACKET ", omega_x_0: {normal: [0, 1e-3]}}\nsamples: 200\nmethod: split6\nstep: 0.04");
    assert_near(value("growth", "exponential", "omega_x_0", "ok"), rate, 1e-4);
    assert_near(value("growth", "exponential", "omega_z_0", "ok"), rate, 1e-4);
    assert_near(value("sensitivity", "omega_x", "omega_x_0", "ok") / cosh(12 * rate), 1, 1e-5);
    value("deviation", "omega_x", "", "differs");
    linearize(0, RACKET "}\nmethod: split2\nstep: 0.25");
    value("sensitivity", "omega_x", "omega_x_0", "step");
}

TEST(a_stop_moves_with_its_inputs)
{
    linearize(0, OSCILLATOR "stop: x < 0.5");
    assert_near(value("sensitivity", "t", "x_0", "ok"), 1 / sqrt(3), 1e-7);
    assert_near(value("sensitivity", "x", "x_0", "zero"), 0, 1e-9);
}

/* A bond in SI units, whose inputs are all far below 1. */
TEST(the_units_do_not_matter)
{
    const double k = 2300, m = 1.16e-26, t = 1e-13, w = sqrt(k / m);
    linearize(0, "{model: oscillator, tolerance: 1e-9, duration: 1e-13, samples: 200, values: {k: "
                 "{normal: [2300, 1]},"
                 " m: {normal: [1.16e-26, 1e-29]}, x_0: {normal: [3e-12, 1e-14]}}}");
    assert_near(value("sensitivity", "x", "m", "ok") / (3e-12 * sin(w * t) * w * t / (2 * m)), 1,
                1e-7);
}

/* x = x_0 cos t - c x_0 (t cos t - sin t) / 2, to first order in c. */
TEST(an_input_at_the_end_of_its_range_has_its_one_side)
{
    linearize(0, OSCILLATOR "values: {c: [0, 1]}");
    assert_near(value("sensitivity", "x", "c", "ok"), (sin(3) - 3 * cos(3)) / 2, 1e-9);
}

/* It always ends an eighth of a period on, where x_dot is -sqrt(k/2). */
TEST(a_derived_duration_moves_with_its_inputs)
{
    linearize(0,
              "{model: oscillator, method: gauss6, duration: 2.25*pi/sqrt(k), step: pi/sqrt(k)/40,"
              " samples: 200, values: {k: {normal: [4, 0.004]}}}");
    assert_near(value("nominal", "t", "", "ok"), 1.125 * M_PI, 1e-14);
    assert_near(value("sensitivity", "x_dot", "k", "ok"), -1 / sqrt(32), 1e-9);
}

TEST(unreliable_derivatives_are_marked)
{
    linearize(0, OSCILLATOR "record: {a: max(abs(x_0 - 1)), b: max(x_0 > 1)}\nvalues: {x_0: "
                            "{normal: [1, 0.1]}, c: [0, 1]}");
    value("sensitivity", "a", "x_0", "kink");
    value("sensitivity", "b", "x_0", "unsettled");
    value("deviation", "a", "", "not_predicted");
    linearize(0, OSCILLATOR "stop: x_dot < -0.9999999");
    value("sensitivity", "t", "x_0", "edge");
    linearize(0,
              "{model: rigid_body, method: split2, step: 0.05, duration: 150, "
              "values: {cg_x: 0.5, cg_y: 0.3, cg_z: 1, omega_x_0: 1, omega_y_0: 1, omega_z_0: 1}}");
    value("sensitivity", "omega_x", "omega_x_0", "unsettled");
    linearize(0, OSCILLATOR "values: {m: {normal: [-1, 1]}}");
    assert_contains(told, "nothing to linearize");
}

TEST(a_built_in_model_needs_no_compiler)
{
    const char *study = "{model: oscillator, step: 0.05, duration: 3, record: {r: max(x_dot^2)}, "
                        "stop: x < -0.5, values: {k: {normal: [2, 0.1]}, c: 0.1}}";
    setenv("TEETOTUM_INTERPRET", "0", 1); /* so that every kernel is compiled now */
    linearize(0, study);
    sheet wanted = found;
    free(told);
    told = NULL;
    unsetenv("TEETOTUM_INTERPRET");
    setenv("TEETOTUM_CACHE", "empty", 1);
    setenv("TEETOTUM_CC", "/no/compiler", 1);
    linearize(0, study);
    assert_true(value("sensitivity", "t", "k", "ok") < 0);
    assert_int_equal(found.rows, wanted.rows);
    for (size_t i = 0; i < (found.rows + 1) * found.columns; i++)
        assert_string_equal(found.cells[i], wanted.cells[i]);
    sheet_free(&wanted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_oscillator_matches_its_closed_form),
        cmocka_unit_test(a_top_agrees_with_monte_carlo_only_for_small_dispersions),
        cmocka_unit_test(a_top_that_sleeps_exactly_on_the_pole_is_seen_to_wake),
        cmocka_unit_test(the_middle_axis_rate_is_found),
        cmocka_unit_test(a_stop_moves_with_its_inputs),
        cmocka_unit_test(the_units_do_not_matter),
        cmocka_unit_test(an_input_at_the_end_of_its_range_has_its_one_side),
        cmocka_unit_test(a_derived_duration_moves_with_its_inputs),
        cmocka_unit_test(unreliable_derivatives_are_marked),
        scratch_test(
            a_built_in_model_needs_no_compiler), /* last, since it takes the compiler away */
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
