/* What the split methods must get right besides the attitude: turns, rates, limits and bits. */
#include "host/isa.h"
#include "running.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BODY "I1: 0.8, I3: 1, m: 1, g: 9.81, l: 0.2"

static const char *const columns[] = {"phi",     "theta",  "psi",   "phi_dot", "theta_dot",
                                      "psi_dot", "energy", "p_phi", "p_psi"};

enum {
    ANGLES = 3
};

static bool is_ok(const sheet *s, size_t row)
{
    return strcmp(cell(s, row, "status"), "ok") == 0;
}

static void compare(const sheet *got, const sheet *wanted, size_t row, size_t count,
                    double tolerance)
{
    assert_true(is_ok(got, row) && is_ok(wanted, row));
    for (size_t i = 0; i < count; i++)
        assert_near(number(got, row, columns[i]), number(wanted, row, columns[i]), tolerance);
}

TEST(every_output_agrees_with_the_euler_angle_equations)
{
#define ANY_TILT                                                                                  \
    "{model: top, method: %s, step: %g, duration: 5, values: {" BODY ", phi_0: 1, psi_0: -2,"     \
    " theta_0: [0.7, -0.7, 2.5, 4, -2, 7], phi_dot_0: 0.3, theta_dot_0: [-0.2, 0.2], psi_dot_0: " \
    "[-5, 5]}}"
    sheet wanted = run_study("", ANY_TILT, "gauss8", 0.005);
    sheet got = run_study("", ANY_TILT, "split8", 0.05);
    for (size_t row = 0; row < got.rows; row++)
        compare(&got, &wanted, row, TT_COUNT(columns), 1e-10);
    sheet_free(&got);
    sheet_free(&wanted);
}

/* The midpoint method integrates phi and psi themselves, so it has no turns to count. */
TEST(long_steps_lose_no_turn_past_either_pole)
{
#define GRAZING                                                                                  \
    "{model: top, method: %s, step: %g, duration: 14, samples: 100, values: {" BODY ","          \
    " theta_0: [0.8, pi - 0.8], phi_dot_0: {uniform: [-4, 4]}, theta_dot_0: {uniform: [-3, 3]}," \
    " psi_dot_0: {uniform: [-3, 3]}}, record: [min(theta), max(theta)]}"
    sheet wanted = run_study("", GRAZING, "midpoint", 2.5e-5);
    sheet got = run_study("", GRAZING, "split8", 0.4);
    size_t upper = 0;
    size_t lower = 0;
    for (size_t row = 0; row < got.rows; row++) {
        if (!is_ok(&wanted, row))
            continue;
        compare(&got, &wanted, row, ANGLES, 0.02);
        upper += number(&wanted, row, "theta_min") < 0.1;
        lower += number(&wanted, row, "theta_max") > M_PI - 0.1;
    }
    print_message("%zu graze the upper pole and %zu the lower\n", upper, lower);
    assert_true(upper >= 5 && lower >= 5);
    sheet_free(&got);
    sheet_free(&wanted);
}

/* With no spin and no weight, the axis goes round a meridian at 1 rad/s. The slightest precession
 * decides on which side it passes the poles. */
TEST(each_pole_passed_turns_phi_by_pi)
{
    sheet s =
        run_study("", "{model: top, method: split8, step: 0.5, duration: 100, values: {g: 0,"
                      " theta_0: 1, theta_dot_0: 1, phi_dot_0: [1e-9, -1e-9, 1e-40, -1e-40, 0],"
                      " psi_dot_0: 0}}");
    const double passes = floor(101 / M_PI);
    for (size_t row = 0; row < s.rows; row++) {
        const double sense = number(&s, row, "phi_dot_0") < 0 ? -1 : 1;
        assert_near(number(&s, row, "theta"), acos(cos(101)), 1e-12);
        assert_near(number(&s, row, "phi"), sense * passes * M_PI, 1e-6);
        assert_near(number(&s, row, "psi"), 0, 1e-6);
    }
    sheet_free(&s);
}

TEST(a_pendulum_swings_over_the_top_from_a_pole)
{
    sheet path = replay_study("", 0, 0.03,
                              "{model: top, method: split8, step: 0.1, duration: 9,"
                              " values: {theta_0: 0, theta_dot_0: 1, psi_dot_0: 0}}");
    assert_same_bits(number(&path, 0, "theta_dot"), 1);
    size_t passes = 0;
    for (size_t row = 1; row < path.rows; row++) {
        const double theta = number(&path, row, "theta");
        const double theta_dot = number(&path, row, "theta_dot");
        assert_true(theta >= 0 && theta <= M_PI);
        assert_near(theta_dot * theta_dot + 2 * cos(theta), 3, 1e-11);
        const bool passed = theta_dot * number(&path, row - 1, "theta_dot") < 0;
        const double jump = number(&path, row, "psi") - number(&path, row - 1, "psi");
        passes += passed;
        assert_near(number(&path, row, "phi"), (double)passes * M_PI, 1e-12);
        assert_near(fabs(jump), passed ? M_PI : 0, 1e-12);
    }
    assert_true(passes >= 4);
    sheet_free(&path);
}

/* So near a pole the motion is linear, and phi cannot depend on how near. */
TEST(precession_is_right_beside_a_pole)
{
    sheet s = run_study("", "{model: top, method: split8, step: 0.1, duration: 14, values: {" BODY
                            ", theta_0: [1e-6, 1e-100]}}");
    assert_near(number(&s, 1, "phi"), number(&s, 0, "phi"), 1e-9);
    assert_near(number(&s, 1, "phi_dot"), number(&s, 0, "phi_dot"), 1e-9);
    assert_near(number(&s, 1, "theta") * 1e100, number(&s, 0, "theta") * 1e6, 1e-9);
    sheet_free(&s);
}

TEST(a_coarse_step_is_unresolved_and_overflow_is_diverged)
{
    static const char *const statuses[] = {"ok", "unresolved", "unresolved", "diverged", "invalid"};
    write_file("tops.csv", "psi_dot_0,g,I1\n5,1,2\n500,1,2\n0,1e3,2\n1e200,1,2\n5,1,-2\n");
    for (int order = 2; order <= 8; order += 2) {
        sheet s = run_study(
            "", "{model: top, method: split%d, step: 0.1, duration: 1, table: tops.csv}", order);
        for (size_t row = 0; row < TT_COUNT(statuses); row++)
            assert_string_equal(cell(&s, row, "status"), statuses[row]);
        sheet_free(&s);
    }
}

static sheet run_mixed(const char *options, int order)
{
    return run_study(
        options,
        "{model: top, method: split%d, step: 0.2, duration: 8, samples: 70,"
        " record: [max(theta), mean(phi_dot)], values: {theta_0: [0, 1, 3],"
        " I1: {uniform: [-0.1, 2]}, theta_dot_0: {normal: [0, 1]}, psi_dot_0: {uniform: [-8, 8]}}}",
        order);
}

static void check_bits(const char *options, int order, const sheet *wanted)
{
    sheet got = run_mixed(options, order);
    assert_same_sheets(&got, wanted);
    sheet_free(&got);
}

/* split6 has every kind of stage. */
TEST(the_same_bits_everywhere)
{
    sheet wanted = run_mixed("threads=1", 6);
    size_t ok = 0;
    for (size_t row = 0; row < wanted.rows; row++)
        ok += is_ok(&wanted, row);
    assert_true(ok > wanted.rows / 2 && ok < wanted.rows);

    check_bits("threads=3", 6, &wanted);
    for (const char *const *backend = backends; *backend; backend++)
        check_bits(*backend, 6, &wanted);
    for (tt_isa isa = TT_BASELINE; isa < TT_ISAS; isa++) {
        setenv("TEETOTUM_ISA", tt_isa_name(isa), 1);
        if (tt_isa_available(isa))
            check_bits("", 6, &wanted);
    }
    unsetenv("TEETOTUM_ISA");
    sheet_free(&wanted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_output_agrees_with_the_euler_angle_equations),
        cmocka_unit_test(long_steps_lose_no_turn_past_either_pole),
        cmocka_unit_test(each_pole_passed_turns_phi_by_pi),
        cmocka_unit_test(a_pendulum_swings_over_the_top_from_a_pole),
        cmocka_unit_test(precession_is_right_beside_a_pole),
        scratch_test(a_coarse_step_is_unresolved_and_overflow_is_diverged),
        cmocka_unit_test(the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
