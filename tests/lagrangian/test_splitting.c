/* The splittings of separable Lagrangians. */
#include "models.h"
#include "running.h"

#include <math.h>

static const struct {
    const char *name;
    int order, steps;
} splittings[] = {{"split4", 4, 48}, {"split6", 6, 32}, {"split8", 8, 22}};

/* The error may fall faster than the order, since the schemes' leading terms have been made small.
 */
static void check_orders(const char *study, double duration, double x, double x_dot)
{
    for (size_t k = 0; k < TT_COUNT(splittings); k++) {
        double errors[2], energy_errors[2];
        for (int fine = 0; fine < 2; fine++) {
            sheet s =
                run_study("", "{%s, method: %s, step: %.17g, duration: %.17g}", study,
                          splittings[k].name, duration / (splittings[k].steps << fine), duration);
            assert_string_equal(cell(&s, 0, "status"), "ok");
            errors[fine] = hypot(number(&s, 0, "x") - x, number(&s, 0, "x_dot") - x_dot);
            energy_errors[fine] = number(&s, 0, "energy_error");
            sheet_free(&s);
        }
        print_message("%s: error %.1e, order %.2f, energy error %.1e\n", splittings[k].name,
                      errors[1], log2(errors[0] / errors[1]), energy_errors[1]);
        assert_true(log2(errors[0] / errors[1]) > splittings[k].order - 0.2);
        assert_true(errors[1] < 1e-6);
        assert_true(energy_errors[1] < 1e-6);
    }
}

/* An orbit of eccentricity 0.3, once round from its pericentre. */
TEST(kepler)
{
    check_orders("model: " KEPLER ", values: {x_0: 0.7, y_dot_0: sqrt(1.3/0.7)}", 2 * M_PI, 0.7, 0);
}

/* 2 x'' + 2 x = 2 cos 2t, from rest. Half the drive is in the Lagrangian, and half is a force. */
TEST(a_drive_in_time)
{
    check_orders(
        "model: {coordinates: [x], lagrangian: x_dot^2 - x^2 + x*cos(2*t), forces: {x: cos(2*t)}}",
        7, (cos(7) - cos(14)) / 3, (2 * sin(14) - sin(7)) / 3);
}

TEST(a_mass_matrix_with_eigenvalues_of_both_signs)
{
    check_orders(
        "model: {coordinates: [x, y], lagrangian: x_dot*y_dot - x*y}, values: {x_0: 1, y_dot_0: 2}",
        10, cos(10), -sin(10));
}

#define PENDULUMS                                                              \
    "{model: {coordinates: [x], lagrangian: x_dot^2/2 + cos(x)}, method: %s, " \
    "values: {x_0: {from: 0.5, to: 2.5, count: 9}}, step: %g, duration: %g}"

TEST(the_energy_does_not_drift_in_ten_million_steps)
{
    for (size_t k = 0; k < TT_COUNT(splittings); k++) {
        sheet early = run_study("", PENDULUMS, splittings[k].name, 0.5, 5e4);
        sheet late = run_study("", PENDULUMS, splittings[k].name, 0.5, 5e6);
        for (size_t row = 0; row < late.rows; row++)
            assert_true(number(&late, row, "energy_error") <
                        1.01 * number(&early, row, "energy_error") + 1e-12);
        sheet_free(&early);
        sheet_free(&late);
    }
}

TEST(the_same_bits_on_every_back_end)
{
    sheet wanted = run_study("", PENDULUMS, "split8", 0.5, 20.0);
    for (const char *const *options = backends; *options; options++) {
        sheet got = run_study(*options, PENDULUMS, "split8", 0.5, 20.0);
        assert_same_sheets(&got, &wanted);
        sheet_free(&got);
    }
    sheet_free(&wanted);
}

TEST(a_step_that_is_far_too_long_is_never_ok)
{
    for (size_t k = 0; k < TT_COUNT(splittings); k++) {
        sheet s = run_study(
            "",
            "{model: {coordinates: [x], parameters: {w: 1}, start: {x: 1}, lagrangian: x_dot^2 - "
            "w^2*x^2},"
            " method: %s, step: 1, duration: 50, values: {w: {from: 7, to: 100, count: 200}}}",
            splittings[k].name);
        for (size_t row = 0; row < s.rows; row++)
            assert_string_not_equal(cell(&s, row, "status"), "ok");
        sheet_free(&s);
    }
}

TEST(a_model_that_does_not_split_is_told_why)
{
    tt_study *study = NULL;
    uint64_t members = 0;
    tt_status status = tt_study_parse("{model: " CHARGE ", method: split8, step: 1, duration: 1}",
                                      &study, &test_error);
    if (status == TT_OK)
        status = tt_study_members(study, &members, &test_error);
    assert_int_equal(status, TT_INPUT_ERROR);
    assert_contains(test_error.message, "needs a constant mass matrix");
    tt_study_free(study);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kepler),
        cmocka_unit_test(a_drive_in_time),
        cmocka_unit_test(a_mass_matrix_with_eigenvalues_of_both_signs),
        cmocka_unit_test(the_energy_does_not_drift_in_ten_million_steps),
        cmocka_unit_test(the_same_bits_on_every_back_end),
        cmocka_unit_test(a_step_that_is_far_too_long_is_never_ok),
        cmocka_unit_test(a_model_that_does_not_split_is_told_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
