/* Tops that could give a quiet wrong answer: each must be right, or flagged. */
#include "oracle.h"
#include "running.h"

#include <math.h>
#include <string.h>

#define BODY "I1: 0.8, I3: 1, m: 1, g: 9.81, l: 0.2"

static const char *const precisions[] = {"precision=double", "precision=single"};

/* Returns how many members are ok, having checked each of them. */
static size_t check_against_oracle(const sheet *s, double tolerance)
{
    size_t ok = 0;
    double worst = 0;
    for (size_t row = 0; row < s->rows; row++) {
        if (strcmp(cell(s, row, "status"), "ok") != 0) {
            const bool no_float = fabs(number(s, row, "theta_0")) < 1e-38;
            if (!no_float || strcmp(cell(s, row, "status"), "invalid") != 0)
                assert_string_equal(cell(s, row, "status"), "unresolved");
            continue;
        }
        const top start = {0.8,
                           1,
                           1.962,
                           {0, number(s, row, "theta_0"), 0},
                           {number(s, row, "phi_dot_0"), number(s, row, "theta_dot_0"),
                            number(s, row, "psi_dot_0")}};
        const double angles[] = {number(s, row, "phi"), number(s, row, "theta"),
                                 number(s, row, "psi")};
        const double error = attitude_error(&start, number(s, row, "t"), angles);
        assert_near(error, 0, tolerance);
        worst = fmax(worst, error);
        ok++;
    }
    print_message("%zu of %zu ok, within %.1e rad\n", ok, s->rows, worst);
    return ok;
}

TEST(starts_on_and_beside_the_poles)
{
    for (size_t i = 0; i < TT_COUNT(precisions); i++) {
        sheet s =
            run_study(precisions[i],
                      "{model: top, step: 0.001, duration: 3, values: {" BODY ","
                      " theta_0: [0, 1e-300, 1e-160, 1e-20, 1e-8, -1e-8, 1e-4, pi - 1e-4, pi - "
                      "1e-8, 180 deg, 2*pi],"
                      " phi_dot_0: [0, 1], theta_dot_0: [0, 1e-8, 0.3], psi_dot_0: [0, 2, 5]}}");
        assert_true(check_against_oracle(&s, 1e-3) > s.rows / 4);
        sheet_free(&s);
    }
}

TEST(splitting_is_right_on_and_through_the_poles)
{
    for (size_t i = 0; i < TT_COUNT(precisions); i++) {
        sheet s = run_study(
            precisions[i],
            "{model: top, method: split4, step: 0.02, duration: 3, values: {" BODY ","
            " theta_0: [0, 1e-10, -1e-8, 1e-4, 1, pi - 1e-8, 180 deg, 2*pi, -2, 7],"
            " phi_dot_0: [0, 1], theta_dot_0: [0, 1e-8, 0.3, -4], psi_dot_0: [0, 2, -5]}}");
        assert_int_equal(check_against_oracle(&s, i == 0 ? 1e-7 : 1e-4), s.rows);
        sheet_free(&s);
    }
}

TEST(splitting_flags_a_tilt_whose_square_is_lost_unless_the_top_leaves)
{
    sheet s =
        run_study("", "{model: top, method: split8, step: 0.1, duration: 3, values: {" BODY ","
                      " theta_0: 1e-200, theta_dot_0: [0, 0.3, -0.3]}}");
    assert_string_equal(cell(&s, 0, "status"), "unresolved");
    assert_string_equal(cell(&s, 1, "status"), "ok");
    assert_near(number(&s, 1, "theta"), number(&s, 2, "theta"), 1e-14);
    sheet_free(&s);
}

static void check_sleep(const char *method)
{
    sheet s = run_study(
        "",
        "{model: top, method: %s, step: 0.01, duration: 2, values: {theta_0: [0, 180 deg],"
        " phi_0: 0.5, phi_dot_0: 1}}",
        method);
    for (size_t row = 0; row < 2; row++) {
        assert_string_equal(cell(&s, row, "status"), "ok");
        assert_same_bits(number(&s, row, "theta"), number(&s, row, "theta_0"));
        assert_same_bits(number(&s, row, "phi"), 0.5);
        assert_true(number(&s, row, "phi_dot") == 0 && number(&s, row, "theta_dot") == 0);
    }
    assert_near(number(&s, 0, "psi"), 12, 1e-13);
    assert_near(number(&s, 0, "energy"), 18 + 2, 1e-13);
    assert_near(number(&s, 1, "psi"), 8, 1e-13);
    assert_near(number(&s, 1, "energy"), 8 - 2, 1e-13);
    sheet_free(&s);
}

TEST(an_upright_top_sleeps)
{
    check_sleep("midpoint");
    check_sleep("split8");
}

/* So near a pole the motion is linear, and phi cannot depend on how near. The attitude alone would
 * not show an error in phi, since psi makes up for it. */
TEST(precession_is_right_beside_a_pole)
{
    for (size_t i = 0; i < TT_COUNT(precisions); i++) {
        sheet s = run_study(precisions[i], "{model: top, step: 0.001, duration: 14, values: {" BODY
                                           ", theta_0: [1e-4, 1e-8, pi - 1e-4, pi - 1e-8]}}");
        for (size_t row = 0; row < 4; row += 2) {
            assert_string_equal(cell(&s, row + 1, "status"), "ok");
            assert_near(number(&s, row + 1, "phi"), number(&s, row, "phi"), i == 0 ? 1e-6 : 1e-4);
        }
        sheet_free(&s);
    }
}

/* p_phi equals p_psi, which lets a top reach the upper pole, when phi_dot_0 is near 2.6. */
TEST(passes_near_a_pole)
{
    sheet s = run_study("", "{model: top, step: 0.01, duration: 3, samples: 400, values: {" BODY ","
                            " theta_0: {uniform: [0.7, 0.9]}, phi_dot_0: {uniform: [2, 6]},"
                            " theta_dot_0: {uniform: [-1, 1]}, psi_dot_0: {uniform: [2, 3]}}}");
    const size_t ok = check_against_oracle(&s, 0.1);
    assert_true(ok > 100 && ok < 380);
    sheet_free(&s);
}

TEST(any_tilt_is_a_valid_start)
{
    sheet s = run_study(
        "",
        "{model: top, step: 0.001, duration: 2, values: {" BODY ","
        " theta_0: [-0.7, 2.5, 4, -2, 7], phi_dot_0: [0.3], theta_dot_0: [0.2], psi_dot_0: [5]}}");
    assert_int_equal(check_against_oracle(&s, 1e-4), 5);
    for (size_t row = 0; row < s.rows; row++)
        assert_near(number(&s, row, "theta"), number(&s, row, "theta_0"), 0.3);
    sheet_free(&s);
}

TEST(a_coarse_step_is_unresolved_and_overflow_is_diverged)
{
    sheet s = run_study(
        "", "{model: top, step: 0.01, duration: 1, values: {psi_dot_0: [5, 500, 1e200]}}");
    assert_string_equal(cell(&s, 0, "status"), "ok");
    assert_string_equal(cell(&s, 1, "status"), "unresolved");
    assert_string_equal(cell(&s, 2, "status"), "diverged");
    assert_same_bits(number(&s, 1, "t"), 0);
    sheet_free(&s);
}

TEST(a_failed_member_reports_its_last_good_state)
{
    const char *study = "{model: top, step: 0.01, duration: %s, record: [max(theta), mean(theta)],"
                        " values: {psi_dot_0: 0}}";
    char yaml[256];
    snprintf(yaml, sizeof yaml, study, "14");
    sheet fallen = run_study("", "%s", yaml);
    assert_string_equal(cell(&fallen, 0, "status"), "unresolved");
    snprintf(yaml, sizeof yaml, study, cell(&fallen, 0, "t"));
    sheet until_then = run_study("", "%s", yaml);
    assert_string_equal(cell(&until_then, 0, "status"), "ok");
    static const char *const columns[] = {"theta", "theta_dot", "theta_max", "theta_mean"};
    for (size_t i = 0; i < TT_COUNT(columns); i++)
        assert_near(number(&fallen, 0, columns[i]), number(&until_then, 0, columns[i]), 1e-13);
    sheet_free(&fallen);
    sheet_free(&until_then);
}

TEST(nanoseconds_give_the_same_angles)
{
    static const char *const angles[] = {"phi", "theta", "psi"};
    for (size_t i = 0; i < TT_COUNT(precisions); i++) {
        sheet slow =
            run_study(precisions[i],
                      "{model: top, step: 0.01, duration: 14, values: {" BODY ", phi_dot_0: 0.3}}");
        sheet fast = run_study(
            precisions[i],
            "{model: top, step: 1e-11, duration: 14e-9, values: {I1: 0.8e-27,"
            " I3: 1e-27, m: 1e-9, g: 9.81e9, l: 0.2e-9, phi_dot_0: 0.3e9, psi_dot_0: 5e9}}");
        assert_string_equal(cell(&fast, 0, "status"), "ok");
        for (size_t k = 0; k < TT_COUNT(angles); k++)
            assert_near(number(&fast, 0, angles[k]), number(&slow, 0, angles[k]),
                        i == 0 ? 1e-12 : 1e-4);
        sheet_free(&slow);
        sheet_free(&fast);
    }
}

TEST(what_single_precision_cannot_hold_is_invalid)
{
    sheet s = run_study("precision=single",
                        "{model: top, step: 0.01, duration: 1, values: {I1: 2e-30, I3: 1e-30,"
                        " g: 1e-20, l: 1e10, m: [1e-20, 1e-50, 1e50]}}");
    for (size_t row = 0; row < s.rows; row++)
        assert_string_equal(cell(&s, row, "status"), "invalid");
    sheet_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(starts_on_and_beside_the_poles),
        cmocka_unit_test(splitting_is_right_on_and_through_the_poles),
        cmocka_unit_test(splitting_flags_a_tilt_whose_square_is_lost_unless_the_top_leaves),
        cmocka_unit_test(an_upright_top_sleeps),
        cmocka_unit_test(precession_is_right_beside_a_pole),
        cmocka_unit_test(passes_near_a_pole),
        cmocka_unit_test(any_tilt_is_a_valid_start),
        cmocka_unit_test(a_coarse_step_is_unresolved_and_overflow_is_diverged),
        cmocka_unit_test(a_failed_member_reports_its_last_good_state),
        cmocka_unit_test(nanoseconds_give_the_same_angles),
        cmocka_unit_test(what_single_precision_cannot_hold_is_invalid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
