/* `stop`, against the oscillator's closed form x = cos t. */
#include "running.h"

#include <math.h>
#include <string.h>

#define OSCILLATOR "model: oscillator\nduration: 10\n"
#define FINE OSCILLATOR "method: gauss8\nstep: 0.25\n"

static const struct {
    const char *name;
    int order;
    double step;
} methods[] = {{"midpoint", 2, 0.02},
               {"trapezoid", 2, 0.02},
               {"gauss4", 4, 0.125},
               {"gauss6", 6, 0.5},
               {"gauss8", 8, 1}};

static void assert_stops_at(const char *study, const char *condition, double time)
{
    sheet s = run_study("", "%sstop: %s", study, condition);
    assert_string_equal(cell(&s, 0, "status"), "stopped");
    assert_near(number(&s, 0, "t"), time, 1e-10);
    sheet_free(&s);
}

/* Members start at many heights, so that they cross at every fraction of a step. */
static double worst_crossing(const char *method, double step)
{
    sheet s = run_study("",
                        OSCILLATOR "method: %s\nstep: %g\nstop: x > 1 and t > 4\n"
                                   "values: {x_0: {from: 1.2, to: 4, count: 70}}",
                        method, step);
    double worst = 0;
    for (size_t row = 0; row < s.rows; row++) {
        assert_string_equal(cell(&s, row, "status"), "stopped");
        assert_near(number(&s, row, "x"), 1, 1e-13);
        const double exact = 2 * M_PI - acos(1 / number(&s, row, "x_0"));
        worst = fmax(worst, fabs(number(&s, row, "t") - exact));
    }
    sheet_free(&s);
    return worst;
}

TEST(crossings_have_the_methods_order)
{
    for (size_t i = 0; i < TT_COUNT(methods); i++) {
        const double coarse = worst_crossing(methods[i].name, methods[i].step);
        const double fine = worst_crossing(methods[i].name, methods[i].step / 2);
        assert_near(log2(coarse / fine), methods[i].order, 0.2);
    }
}

TEST(conditions_mean_what_they_say)
{
    assert_stops_at(FINE, "x < 0", M_PI / 2);
    assert_stops_at(FINE, "not x >= 0.5", M_PI / 3);
    assert_stops_at(FINE, "x < -0.5 or x_dot < -0.5", M_PI / 6);
    assert_stops_at(FINE, "not (x > -0.5 or x_dot < 0)", M_PI);
    assert_stops_at(FINE, "t > 2.6*k/m", 2.6);
    assert_stops_at(FINE, "t > 2.5", 2.5);
    assert_stops_at(FINE, "t > 9.99", 9.99);
    assert_stops_at(FINE, "atan2(-x_dot, x) > 2*x_0", 2);
    assert_stops_at(FINE, "max(-x - 0.5, 0) > 0", 2 * M_PI / 3);
    assert_stops_at(FINE, "if(t < 3, x > 2, x > 0)", 3 * M_PI / 2);
    assert_stops_at(FINE, "if(x < 0, 1, 0) > 0.5", M_PI / 2);
}

TEST(only_a_condition_that_holds_at_the_start_stops_there)
{
    assert_stops_at(FINE, "x > 0", 0);
    assert_stops_at(FINE, "x_dot >= 0", 0);
    assert_stops_at(FINE, "x_dot < 0", 0);
    assert_stops_at(FINE, "x_dot > 0", M_PI);
    assert_stops_at(FINE "values: {x_0: 0, x_dot_0: 1}\n", "x < 0", M_PI);

    sheet s = run_study("", FINE "stop: x > 0\nrecord: [min(x), mean(x), std(x)]");
    assert_same_bits(number(&s, 0, "t"), 0);
    assert_same_bits(number(&s, 0, "x_min"), 1);
    assert_same_bits(number(&s, 0, "x_mean"), 1);
    assert_same_bits(number(&s, 0, "x_std"), 0);
    sheet_free(&s);
}

TEST(a_condition_that_holds_only_within_a_step_fires)
{
    assert_stops_at(FINE, "abs(x) < 1e-4", acos(1e-4));
    assert_stops_at(FINE, "abs(x) < 1e-11", M_PI / 2);
    assert_stops_at(FINE, "x > 0.3 and 1000*x < 300.001", acos(0.300001));
    assert_stops_at(FINE "values: {x_dot_0: 0.125}\n", "abs(x - 0.97) < 1e-11",
                    atan(0.125) + acos(0.97 / hypot(1, 0.125)));
    assert_stops_at(FINE, "x < -0.9999", acos(-0.9999));
    assert_stops_at(FINE, "abs(x - 0.3) < 1e-6 or energy > 0.5 + 1e-9", acos(0.300001));
    assert_stops_at(FINE, "abs(t - 0.01) < 1e-6", 0.01 - 1e-6);
    assert_stops_at(FINE, "abs(t - 9.99) < 1e-6", 9.99 - 1e-6);
}

/* With steps this long, x often meets the window and turns round within one. */
TEST(the_first_pass_through_a_window_is_the_one_found)
{
    static const char *const windows[] = {"abs(x + 1.05) < 1e-9", "(x + 1.05)^2 < 1e-14",
                                          "x > -1.05 and x < -1.05 + 1e-9"};
    for (size_t i = 0; i < TT_COUNT(windows); i++) {
        sheet s = run_study("",
                            OSCILLATOR "method: gauss8\nstep: 1\nstop: %s\n"
                                       "values: {x_dot_0: {from: 0.33, to: 1.5, count: 200}}",
                            windows[i]);
        for (size_t row = 0; row < s.rows; row++) {
            const double v = number(&s, row, "x_dot_0");
            assert_near(number(&s, row, "t"), atan(v) + acos(-1.05 / hypot(1, v)), 1e-5);
        }
        sheet_free(&s);
    }
}

TEST(a_near_miss_is_told_from_a_graze)
{
    for (size_t i = 0; i < TT_COUNT(methods); i++) {
        const double gap = methods[i].order == 2 ? 1e-5 : 1e-7;
        sheet s = run_study("",
                            OSCILLATOR "method: %s\nstep: %g\nstop: x < -1\n"
                                       "values: {k: {from: 1, to: 2, count: 20},"
                                       " x_0: [1 - %g, 1 + %g]}",
                            methods[i].name, methods[i].step / 4, gap, gap);
        for (size_t row = 0; row < s.rows; row++) {
            assert_string_equal(cell(&s, row, "status"), row % 2 ? "stopped" : "ok");
            assert_near(number(&s, row, "t"), row % 2 ? M_PI / sqrt(number(&s, row, "k")) : 10,
                        5e-3);
        }
        sheet_free(&s);
    }
}

TEST(a_condition_with_no_value_is_a_failure_unless_it_has_held)
{
    sheet s = run_study("", FINE "stop: sqrt(x) > 2");
    assert_string_equal(cell(&s, 0, "status"), "diverged");
    assert_same_bits(number(&s, 0, "t"), 1.5);
    sheet_free(&s);
    assert_stops_at(FINE, "sqrt(x) < 0.1", acos(0.01));
}

/* Without the stop, this top is unresolved as it nears the pole. */
TEST(a_crossing_before_a_failure_in_the_same_step_counts)
{
    const char *study = "model: top\nstep: 0.01\nduration: 2\n"
                        "values: {g: 0, psi_dot_0: 0, theta_0: 1, theta_dot_0: -1}\n";
    sheet s = run_study("", "%s", study);
    assert_string_equal(cell(&s, 0, "status"), "unresolved");
    const double last_good = number(&s, 0, "t");
    sheet_free(&s);

    char condition[64];
    snprintf(condition, sizeof condition, "theta < 1 - %.17g", last_good + 0.002);
    assert_stops_at(study, condition, last_good + 0.002);
    s = run_study("", "%sstop: theta < 1e-3", study);
    assert_string_equal(cell(&s, 0, "status"), "unresolved");
    assert_same_bits(number(&s, 0, "t"), last_good);
    sheet_free(&s);
}

TEST(single_precision_stops_too)
{
    for (const char *const *backend = backends; *backend; backend++) {
        char options[64];
        snprintf(options, sizeof options, "%s precision=single", *backend);
        sheet s = run_study(options, FINE "stop: abs(x) < 1e-3\nrecord: [min(x_dot), mean(x)]\n"
                                          "values: {k: {from: 0.1, to: 2, count: 150}}");
        for (size_t row = 0; row < s.rows; row++) {
            const double rate = sqrt(number(&s, row, "k"));
            assert_near(number(&s, row, "t") * rate, acos(1e-3), 1e-5);
            assert_near(number(&s, row, "x_dot_min") / rate, -1, 1e-5);
            assert_near(number(&s, row, "x_mean"), 1 / acos(1e-3), 1e-5);
        }
        sheet_free(&s);
    }
}

TEST(trajectories_and_replays_end_at_the_crossing)
{
    const char *study = FINE "stop: x < 0\nsave: {every: 0.04}\nvalues: {x_0: [1, -1]}";
    sheet ends = run_study("output=r.csv", "%s", study);
    sheet path = replay_study("", 0, 0, "%s", study);
    assert_int_equal(path.rows, 41);
    assert_near(number(&path, 39, "t"), 1.56, 1e-15);
    assert_same_rows(&path, 40, &ends, 0);

    sheet saved = sheet_from_file("r.trajectory.csv");
    size_t known[2] = {0};
    for (size_t row = 0; row < saved.rows; row++)
        known[strcmp(cell(&saved, row, "member"), "1") == 0] +=
            isnan(number(&saved, row, "x")) ? 0U : 1U;
    assert_int_equal(known[0], 40);
    assert_int_equal(known[1], 1);
    assert_string_equal(cell(&saved, 39, "x"), cell(&path, 39, "x"));
    sheet_free(&ends);
    sheet_free(&path);
    sheet_free(&saved);
}

/* The run would take hours if it went on to the duration. */
TEST(a_run_is_over_when_its_members_are)
{
    sheet s = run_study("", "{model: oscillator, step: 0.01, duration: 1e10, stop: x < 0}");
    assert_near(number(&s, 0, "t"), M_PI / 2, 1e-4);
    sheet_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crossings_have_the_methods_order),
        cmocka_unit_test(conditions_mean_what_they_say),
        cmocka_unit_test(only_a_condition_that_holds_at_the_start_stops_there),
        cmocka_unit_test(a_condition_that_holds_only_within_a_step_fires),
        cmocka_unit_test(the_first_pass_through_a_window_is_the_one_found),
        cmocka_unit_test(a_near_miss_is_told_from_a_graze),
        cmocka_unit_test(a_condition_with_no_value_is_a_failure_unless_it_has_held),
        cmocka_unit_test(a_crossing_before_a_failure_in_the_same_step_counts),
        cmocka_unit_test(single_precision_stops_too),
        scratch_test(trajectories_and_replays_end_at_the_crossing),
        cmocka_unit_test(a_run_is_over_when_its_members_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
