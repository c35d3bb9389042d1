/* The numbers of tt_converge, against closed forms. */
#include "running.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAPFROG "{model: oscillator, method: leapfrog, step: 0.01, duration: 1000}"

static char *told; /* the text of the last call */

static sheet converge(const char *options, const char *beside, const char *yaml)
{
    tt_study *study = NULL;
    assert_ok(tt_study_parse(yaml, &study, &test_error));
    tt_options *chosen = options_from(options);
    char *text = NULL;
    size_t size = 0;
    FILE *csv = open_memstream(&text, &size);
    tt_options_stream(chosen, csv);
    free(told);
    told = NULL;
    assert_ok(tt_converge(study, 0, beside, chosen, &told, NULL, &test_error));
    assert_int_equal(fclose(csv), 0);
    tt_options_free(chosen);
    tt_study_free(study);
    return sheet_from_text(text);
}

static bool says(const sheet *s, size_t row, const char *column, const char *word)
{
    return strcmp(cell(s, row, column), word) == 0;
}

static size_t count_rows(const sheet *s, const char *table, const char *verdict)
{
    size_t count = 0;
    for (size_t row = 0; row < s->rows; row++)
        count += says(s, row, "table", table) && says(s, row, "verdict", verdict);
    return count;
}

static size_t row_at_step(const sheet *s, double step)
{
    for (size_t row = 0; row < s->rows; row++)
        if (says(s, row, "table", "step") && fabs(number(s, row, "step") / step - 1) < 1e-9)
            return row;
    FAIL("there is no row at a step of %g", step);
}

/* Every order that is given is right, and there are at least so many. */
static void assert_orders(const sheet *s, double order, double tolerance, size_t least)
{
    size_t count = 0;
    for (size_t row = 0; row < s->rows; row++) {
        if (isnan(number(s, row, "order")))
            continue;
        assert_near(number(s, row, "order"), order, tolerance);
        count++;
    }
    assert_in_range(count, least, s->rows);
}

/* From x = 1 at rest, leapfrog gives x = cos(wt) and v = -sqrt(1 - h^2/4) sin(wt), where
 * sin(wh/2) = h/2. */
static double leapfrog_error(double h, double t)
{
    const double phase = 2 * asin(h / 2) / h * t;
    return fmax(fabs(cos(phase) - cos(t)), fabs(sqrt(1 - h * h / 4) * sin(phase) - sin(t)));
}

/* Each step of RK4 multiplies x - iv by the exponential's series, cut after the fourth power. */
static double rk4_energy_error(double h, double t)
{
    return -expm1(t / h * log1p(-pow(h, 6) / 72 + pow(h, 8) / 576)) / 2;
}

TEST(leapfrog_loses_phase_as_t_h_squared_and_keeps_its_energy)
{
    sheet s = converge("", NULL, LEAPFROG);
    assert_int_equal(count_rows(&s, "step", "clear"), 7);
    assert_int_equal(count_rows(&s, "time", "clear"), 12);
    for (size_t row = 2; row <= 7; row++) {
        const double h = number(&s, row, "step");
        const double order = log2(leapfrog_error(2 * h, 1000) / leapfrog_error(h, 1000));
        assert_near(number(&s, row, "order"), order, 1e-4);
    }
    for (size_t row = 1; row < s.rows; row++) {
        const double h = number(&s, row, "step");
        const double t = number(&s, row, "t");
        assert_near(number(&s, row, "error") / leapfrog_error(h, t), 1, 1e-3);
        if (t > 10)
            assert_near(number(&s, row, "energy_error") / (h * h / 8), 1, 0.01);
    }
    assert_near(number(&s, s.rows - 1, "error_exponent"), 1, 0.03);
    assert_near(number(&s, s.rows - 1, "energy_exponent"), 0, 0.001);
    sheet_free(&s);
}

TEST(rk4_loses_energy_in_proportion_to_time)
{
    sheet s =
        converge("", "rk4", "{model: oscillator, method: leapfrog, step: 0.1, duration: 200}");
    size_t checked = 0;
    for (size_t row = 0; row < s.rows; row++) {
        if (!says(&s, row, "method", "rk4"))
            continue;
        const double wanted = rk4_energy_error(number(&s, row, "step"), number(&s, row, "t"));
        assert_near(number(&s, row, "energy_error") / wanted, 1, 1e-3);
        checked++;
    }
    assert_in_range(checked, 7 + 10, s.rows);
    assert_near(number(&s, s.rows - 1, "energy_exponent"), 1, 0.001);
    sheet_free(&s);
}

/* Between the parts of two angular velocities that lie across the axis, in body axes. */
static double gap_across(const sheet *a, size_t a_row, const sheet *b, size_t b_row)
{
    const double complex first = number(a, a_row, "theta_dot") +
                                 I * number(a, a_row, "phi_dot") * sin(number(a, a_row, "theta"));
    const double complex second = number(b, b_row, "theta_dot") +
                                  I * number(b, b_row, "phi_dot") * sin(number(b, b_row, "theta"));
    return cabs(first * cexp(-I * number(a, a_row, "psi")) -
                second * cexp(-I * number(b, b_row, "psi")));
}

/* The second row of the file is the default top at 14 s. Its largest error is in the angular
 * velocity across the axis, whose greatest value follows from the energy at the lowest point. */
TEST(the_tops_error_is_its_distance_from_the_exact_motion)
{
    sheet exact = sheet_from_file(DATA "top_exact.csv");
    const double start = number(&exact, 1, "theta_0");
    const double fastest = sqrt(2 * (cos(start) - cos(number(&exact, 1, "theta_max"))));
    for (const char *const *backend = backends; *backend; backend++) {
        sheet s = converge(*backend, NULL, "{model: top, step: 0.01, duration: 14}");
        assert_orders(&s, 2, 0.05, 6);
        assert_near(number(&s, 0, "floor"), 0, 1e-12);
        for (int halvings = 0; halvings <= 4; halvings += 4) {
            const double step = ldexp(0.01, -halvings);
            sheet got = run_study("", "{model: top, step: %.17g, duration: 14}", step);
            const double gap = gap_across(&got, 0, &exact, 1);
            const size_t row = row_at_step(&s, step);
            assert_string_equal(cell(&s, row, "quantity"), "omega");
            assert_near(number(&s, row, "error") * fastest / gap, 1, 1e-3);
            assert_string_equal(cell(&s, row, "energy_error"), cell(&got, 0, "energy_error"));
            sheet_free(&got);
        }
        sheet_free(&s);
    }
    sheet_free(&exact);
}

TEST(rounding_gives_no_order_and_no_growth)
{
    sheet s = converge("", NULL, "{model: oscillator, method: gauss8, step: 0.5, duration: 20}");
    assert_orders(&s, 8, 0.2, 3);
    assert_in_range(count_rows(&s, "step", "floor"), 2, 3);
    assert_true(isnan(number(&s, s.rows - 1, "energy_exponent"))); /* it conserves this energy */
    sheet_free(&s);

    s = converge("precision=single", NULL,
                 "{model: oscillator, method: gauss4, step: 0.2, duration: 20}");
    assert_orders(&s, 4, 0.15, 2);
    assert_in_range(count_rows(&s, "step", "floor"), 2, 4);
    assert_true(isnan(number(&s, s.rows - 1, "energy_exponent")));
    sheet_free(&s);
}

/* At theta = 60 deg and phi_dot = 1, steady precession needs I3 psi_dot = m g l + (I1 - I3) / 2. */
TEST(a_quantity_that_stays_zero_does_not_swamp_the_rest)
{
    sheet s = converge("", NULL,
                       "{model: top, step: 0.01, duration: 14,"
                       " values: {theta_0: 60 deg, phi_dot_0: 1, psi_dot_0: 2.5}}");
    assert_int_equal(count_rows(&s, "step", "floor"), 7);
    for (size_t row = 1; row < s.rows; row++)
        assert_near(number(&s, row, "error"), 0, 1e-12);
    sheet_free(&s);

    s = converge("", NULL, "{model: oscillator, step: 0.1, duration: 1, values: {x_0: 0}}");
    assert_same_bits(number(&s, row_at_step(&s, 0.1), "error"), 0);
    sheet_free(&s);
}

TEST(a_small_motion_is_measured_on_its_own_scale)
{
    sheet s = converge("", NULL,
                       "{model: oscillator, method: leapfrog, step: 1e-11, duration: 2e-8,"
                       " values: {x_0: 1e-30, k: 1e18}}");
    assert_near(number(&s, row_at_step(&s, 1e-11), "error") / leapfrog_error(0.01, 20), 1, 1e-3);
    sheet_free(&s);
}

TEST(a_stop_is_compared_by_its_time)
{
    sheet s = converge(
        "", NULL, "{model: oscillator, method: midpoint, step: 0.01, duration: 100, stop: x < 0}");
    const double crossing = acos(0);
    assert_near(number(&s, 0, "t"), crossing, 1e-12);
    const size_t row = row_at_step(&s, 0.01);
    assert_string_equal(cell(&s, row, "status"), "stopped");
    assert_near(number(&s, row, "time_error"), number(&s, row, "t") - crossing, 1e-12);
    assert_near(number(&s, row, "error") / (0.01 * 0.01 / 12), 1, 0.02);
    assert_orders(&s, 2, 0.05, 6);
    assert_near(number(&s, s.rows - 1, "t"), crossing, 0.03);
    sheet_free(&s);
}

TEST(chaos_is_not_given_an_error)
{
    sheet s = converge("", NULL,
                       "model:\n  coordinates: [a, b]\n  start: {a: 2.5, b: 2}\n  lagrangian:"
                       " a_dot^2 + b_dot^2/2 + a_dot*b_dot*cos(a - b) + 20*cos(a) + 10*cos(b)\n"
                       "step: 0.01\nduration: 25\n");
    assert_int_equal(count_rows(&s, "step", "lost") + count_rows(&s, "step", "failed"), 7);
    assert_string_equal(cell(&s, row_at_step(&s, 0.01), "verdict"), "lost");
    for (size_t row = 1; row <= 7; row++)
        assert_true(isnan(number(&s, row, "error")) && isnan(number(&s, row, "order")));
    assert_in_range(count_rows(&s, "time", "clear"), 5, 10);
    assert_contains(told, "chaos");
    sheet_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leapfrog_loses_phase_as_t_h_squared_and_keeps_its_energy),
        cmocka_unit_test(rk4_loses_energy_in_proportion_to_time),
        cmocka_unit_test(the_tops_error_is_its_distance_from_the_exact_motion),
        cmocka_unit_test(rounding_gives_no_order_and_no_growth),
        cmocka_unit_test(a_quantity_that_stays_zero_does_not_swamp_the_rest),
        cmocka_unit_test(a_small_motion_is_measured_on_its_own_scale),
        cmocka_unit_test(a_stop_is_compared_by_its_time),
        cmocka_unit_test(chaos_is_not_given_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
