/* The top against values computed at 40 digits. */
#include "running.h"

#include <math.h>
#include <string.h>

static const char *const states[] = {"phi", "theta", "psi", "phi_dot", "theta_dot", "psi_dot"};

/* Every top has turned by 14 s. To search for each peak in 1000 s would take half a minute. */
static sheet run_reference(const char *options, const char *method, const char *file, double step,
                           double duration)
{
    return run_study(options,
                     "{model: top, method: %s, step: %.17g, duration: %g, table: '%s',"
                     " ignore: [step, t, phi, theta, psi, phi_dot, theta_dot, psi_dot, theta_min,"
                     " theta_max], %s}",
                     method, step, duration, file,
                     duration < 1000 ? "record: [min(theta), max(theta)]" : "");
}

/* The toy gyroscope is ten times as fast as the other tops. */
static double pace_of(const sheet *wanted, size_t row)
{
    return strcmp(cell(wanted, row, "case"), "toy_gyroscope") == 0 ? 10 : 1;
}

/* Rates are in units of `pace`. */
static double paced_error(const sheet *got, const sheet *wanted, size_t row, double pace)
{
    assert_string_equal(cell(got, row, "status"), "ok");
    double worst = 0;
    for (size_t i = 0; i < TT_COUNT(states); i++) {
        const double gap = fabs(number(got, row, states[i]) - number(wanted, row, states[i]));
        worst = fmax(worst, strstr(states[i], "_dot") ? gap / pace : gap);
    }
    return worst;
}

static double state_error(const sheet *got, const sheet *wanted, size_t row)
{
    return paced_error(got, wanted, row, 1);
}

static void check_scheme(const char *options, double tolerance)
{
    sheet wanted = sheet_from_file(DATA "top_midpoint.csv");
    sheet got = run_reference(options, "midpoint", DATA "top_midpoint.csv", 0.01, 14);
    assert_int_equal(got.rows, 8);
    double worst = 0;
    for (size_t row = 0; row < got.rows; row++)
        worst = fmax(worst, state_error(&got, &wanted, row));
    print_message("%s: within %.1e\n", options, worst);
    assert_near(worst, 0, tolerance);
    sheet_free(&got);
    sheet_free(&wanted);
}

TEST(solves_the_discrete_equations_to_rounding)
{
    for (const char *const *backend = backends; *backend; backend++)
        check_scheme(*backend, 1e-12);
}

TEST(solves_them_in_single_precision)
{
    for (const char *const *backend = backends; *backend; backend++) {
        char options[64];
        snprintf(options, sizeof options, "%s precision=single", *backend);
        check_scheme(options, 1e-4);
    }
}

TEST(converges_at_order_two)
{
    sheet exact = sheet_from_file(DATA "top_exact.csv");
    sheet coarse = run_reference("", "midpoint", DATA "top_exact.csv", 2e-4, 14);
    sheet fine = run_reference("", "midpoint", DATA "top_exact.csv", 1e-4, 14);
    size_t checked = 0;
    for (size_t row = 0; row < exact.rows; row++) {
        if (number(&exact, row, "t") != 14)
            continue;
        const double order =
            log2(state_error(&coarse, &exact, row) / state_error(&fine, &exact, row));
        print_message("%s: order %.4f\n", cell(&exact, row, "case"), order);
        assert_near(order, 2, 0.01);
        assert_near(number(&fine, row, "theta_min"), number(&exact, row, "theta_min"), 1e-6);
        assert_near(number(&fine, row, "theta_max"), number(&exact, row, "theta_max"), 1e-6);
        checked++;
    }
    assert_int_equal(checked, 12);
    sheet_free(&exact);
    sheet_free(&coarse);
    sheet_free(&fine);
}

/* Returns the worst error of the rows at one time. Each top has steps and rates to match its pace.
 */
static double check_exact_rows(const char *options, const char *method, double step, double time,
                               double turning_tolerance)
{
    sheet exact = sheet_from_file(DATA "top_exact.csv");
    sheet slow = run_reference(options, method, DATA "top_exact.csv", step, time);
    sheet fast = run_reference(options, method, DATA "top_exact.csv", step / 10, time);
    double worst = 0;
    size_t checked = 0;
    for (size_t row = 0; row < exact.rows; row++) {
        if (number(&exact, row, "t") != time)
            continue;
        const sheet *got = pace_of(&exact, row) > 1 ? &fast : &slow;
        worst = fmax(worst, paced_error(got, &exact, row, pace_of(&exact, row)));
        static const char *const turning[] = {"theta_min", "theta_max"};
        for (size_t i = 0; i < TT_COUNT(turning) && time == 14; i++)
            assert_near(number(got, row, turning[i]), number(&exact, row, turning[i]),
                        turning_tolerance);
        checked++;
    }
    assert_int_equal(checked, 12);
    print_message("%s, step %g to %g s: within %.1e\n", method, step, time, worst);
    sheet_free(&exact);
    sheet_free(&slow);
    sheet_free(&fast);
    return worst;
}

/* At 1000 s it is rounding that limits the unstable sleeping top, so more steps do no better. */
TEST(splitting_meets_every_exact_row_with_its_whole_turns)
{
    assert_near(check_exact_rows("", "split8", 0.05, 1, 1e-9), 0, 1e-8);
    assert_near(check_exact_rows("", "split8", 0.05, 14, 1e-9), 0, 1e-8);
    assert_near(check_exact_rows("", "split8", 0.1, 1000, 1e-9), 0, 1e-8);
    assert_near(check_exact_rows("", "split6", 0.025, 14, 1e-9), 0, 1e-8);
    assert_near(check_exact_rows("", "split4", 0.005, 14, 1e-9), 0, 1e-8);
}

/* The record must survive hundreds of peaks that tie with it but for rounding. */
TEST(turning_angles_hold_over_a_long_run)
{
    sheet exact = sheet_from_file(DATA "top_exact.csv");
    sheet got = run_study("", "{model: top, method: split8, step: 0.1, duration: 1000,"
                              " record: [min(theta), max(theta)]}");
    assert_string_equal(cell(&exact, 2, "case"), "notebook");
    assert_near(number(&got, 0, "theta_min"), number(&exact, 2, "theta_min"), 1e-9);
    assert_near(number(&got, 0, "theta_max"), number(&exact, 2, "theta_max"), 1e-9);
    sheet_free(&got);
    sheet_free(&exact);
}

TEST(splitting_meets_them_in_single_precision)
{
    assert_near(check_exact_rows("precision=single", "split4", 0.05, 1, 0), 0, 1e-4);
}

/* Rounding alone moves the top that grazes a pole by 2e-11, so split8's steps must be long. */
TEST(each_splitting_reaches_its_order)
{
    static const struct {
        const char *method;
        double order, step;
    } cases[] = {{"split2", 2, 0.01}, {"split4", 4, 0.05}, {"split6", 6, 0.1}, {"split8", 8, 0.28}};
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        const double coarse = check_exact_rows("", cases[i].method, cases[i].step, 14, 0.01);
        const double fine = check_exact_rows("", cases[i].method, cases[i].step / 2, 14, 0.01);
        assert_near(log2(coarse / fine), cases[i].order, 0.05 * cases[i].order);
    }
}

TEST(starts_with_the_energy_and_momentum_of_beckmans_notebook)
{
    sheet path = replay_study("", 0, 1, "{model: top, step: 0.01, duration: 1}");
    assert_near(number(&path, 0, "energy"), 13.98628965, 1e-8);
    assert_near(number(&path, 0, "p_phi"), 3.715724127, 1e-9);
    sheet_free(&path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solves_the_discrete_equations_to_rounding),
        cmocka_unit_test(solves_them_in_single_precision),
        cmocka_unit_test(converges_at_order_two),
        cmocka_unit_test(splitting_meets_every_exact_row_with_its_whole_turns),
        cmocka_unit_test(turning_angles_hold_over_a_long_run),
        cmocka_unit_test(splitting_meets_them_in_single_precision),
        cmocka_unit_test(each_splitting_reaches_its_order),
        cmocka_unit_test(starts_with_the_energy_and_momentum_of_beckmans_notebook),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
