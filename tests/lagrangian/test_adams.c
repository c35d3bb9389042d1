/* The multistep method: its order, its start and restarts, its limits, and the pilot's use of it.
 */
#include "models.h"
#include "running.h"

#include <math.h>
#include <stdlib.h>

/* x'' + 0.2 x' + x = cos 2t, on its periodic orbit, with a state that sums x. */
#define PERIODIC                                                                         \
    "model: {coordinates: [x], lagrangian: x_dot^2/2 - x^2/2 + x*cos(2*t), forces: {x: " \
    "-0.2*x_dot},"                                                                       \
    " states: {sum: {rate: x}}}, values: {x_0: -3/9.16, x_dot_0: 0.8/9.16}, method: adams"

static double periodic_error(const sheet *s, size_t row)
{
    const double t = number(s, row, "t"), c = cos(2 * t), sine = sin(2 * t);
    return fmax(fabs(number(s, row, "x") - (0.4 * sine - 3 * c) / 9.16),
                fabs(number(s, row, "sum") - (0.2 * (1 - c) - 1.5 * sine) / 9.16));
}

TEST(it_has_order_twelve)
{
    double errors[2], energy_errors[2];
    for (int fine = 0; fine < 2; fine++) {
        sheet path = replay_study("", 0, 0.37, "{" PERIODIC ", step: %g, duration: 60}",
                                  fine ? 0.075 : 0.15);
        errors[fine] = 0;
        for (size_t row = 0; row < path.rows; row++)
            errors[fine] = fmax(errors[fine], periodic_error(&path, row));
        energy_errors[fine] = number(&path, path.rows - 1, "energy_error");
        sheet_free(&path);
    }
    print_message("error %.1e, order %.2f\n", errors[1], log2(errors[0] / errors[1]));
    assert_near(log2(errors[0] / errors[1]), 12, 0.5);
    assert_true(log2(energy_errors[0] / energy_errors[1]) > 11.5); /* the work has the order too */
}

#define SWINGS                                                                                    \
    "{model: " DOUBLE_PENDULUM ", duration: 20, values: {a_0: {from: 0.1, to: 0.6, count: 40}}, " \
    "record: [max(b)], events: {kick: {when: a < -0.2, set: {a_dot: a_dot + 0.05}}}, %s}"

TEST(it_starts_again_at_events_and_agrees_with_gauss)
{
    sheet wanted = run_study("", SWINGS, "method: gauss8, step: 0.04");
    sheet got = run_study("", SWINGS, "method: adams, step: 0.02");
    assert_true(number(&wanted, 39, "kick_count") > 1);
    for (size_t row = 0; row < got.rows; row++) {
        assert_near(number(&got, row, "a"), number(&wanted, row, "a"), 1e-11);
        assert_near(number(&got, row, "p_b"), number(&wanted, row, "p_b"), 1e-11);
        assert_near(number(&got, row, "b_max"), number(&wanted, row, "b_max"), 1e-11);
    }
    for (const char *const *options = backends; *options; options++) {
        sheet other = run_study(*options, SWINGS, "method: adams, step: 0.02");
        assert_same_sheets(&other, &got);
        sheet_free(&other);
    }
    sheet_free(&got);
    sheet_free(&wanted);
}

TEST(a_member_whose_steps_are_unstable_fails)
{
    sheet s = run_study(
        "",
        "{model: {coordinates: [x], parameters: {w: 1, c: 0}, lagrangian: x_dot^2/2 - w^2*x^2/2,"
        " forces: {x: -c*x_dot}, start: {x: 1}}, method: adams, step: 1, duration: 2000,"
        " values: {w: {from: 0.01, to: 3, count: 100}, c: [0, 0.5]}}");
    for (size_t row = 0; row < s.rows; row++) {
        const double w = number(&s, row, "w"), c = number(&s, row, "c");
        if (w > 0.8 || c > 0)
            assert_string_not_equal(cell(&s, row, "status"), "ok");
        else if (w < 0.3)
            assert_near(number(&s, row, "x"), cos(2000 * w), 1e-5);
    }
    sheet_free(&s);
}

#define MANY                                                                                      \
    "{model: " DOUBLE_PENDULUM ", duration: 100, tolerance: 1e-6, samples: 1e6, verify: sample, " \
    "values: {a_0: {uniform: [0.1, 0.6]}, b_0: {uniform: [0.1, 0.6]}}%s}"

static void assert_planned(const char *method, const char *more)
{
    char yaml[1024];
    char *json = NULL;
    tt_study *study = NULL;
    snprintf(yaml, sizeof yaml, MANY, more);
    assert_ok(tt_study_parse(yaml, &study, &test_error));
    assert_ok(tt_study_json(study, 0, NULL, &json, &test_error));
    assert_contains(json, method);
    free(json);
    tt_study_free(study);
}

TEST(the_pilot_takes_it_for_a_large_run_unless_told_not_to)
{
    assert_planned("\"method\": \"adams\"", "");
    assert_planned("\"method\": \"gauss8\"", ", method: variational");
}

TEST(its_estimates_are_not_too_low)
{
    const char *study = "{model: " DOUBLE_PENDULUM ", duration: 100, samples: 5000, %s,"
                        " values: {a_0: {uniform: [0.1, 0.6]}, b_0: {uniform: [0.1, 0.6]}}}";
    sheet truth = run_study("", study, "method: gauss8, step: 0.1");
    sheet s = run_study("", study, "method: adams, tolerance: {a: 1e-6, b_dot: 1e-6}");
    for (size_t row = 0; row < s.rows; row++) {
        assert_true(number(&s, row, "estimated_error") <= 1);
        assert_near(number(&s, row, "a"), number(&truth, row, "a"), 1e-6);
        assert_near(number(&s, row, "b_dot"), number(&truth, row, "b_dot"), 1e-6);
    }
    sheet_free(&s);
    sheet_free(&truth);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_has_order_twelve),
        cmocka_unit_test(it_starts_again_at_events_and_agrees_with_gauss),
        cmocka_unit_test(a_member_whose_steps_are_unstable_fails),
        cmocka_unit_test(the_pilot_takes_it_for_a_large_run_unless_told_not_to),
        cmocka_unit_test(its_estimates_are_not_too_low),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
