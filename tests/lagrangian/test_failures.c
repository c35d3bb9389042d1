/* Generic methods know nothing of a model's poles or time scales, and must still be right or say
 * so. */
#include "models.h"
#include "running.h"
#include "top/oracle.h"

#include <math.h>
#include <string.h>

static void check_near_poles(const char *method, double step, const char *values)
{
    /* The built-in top has the generic kernels already compiled, all but the midpoint's. */
    const char *model = strcmp(method, "midpoint") == 0 ? TOP : "top";
    sheet s = run_study("",
                        "{model: %s, method: %s, step: %g, duration: 3, samples: 400,"
                        " values: {I1: 0.8, g: 9.81, l: 0.2, %s}}",
                        model, method, step, values);
    size_t ok = 0;
    double worst = 0;
    for (size_t row = 0; row < s.rows; row++) {
        if (strcmp(cell(&s, row, "status"), "ok") != 0)
            continue;
        const top start = {0.8,
                           1,
                           1.962,
                           {0, number(&s, row, "theta_0"), 0},
                           {number(&s, row, "phi_dot_0"), number(&s, row, "theta_dot_0"),
                            number(&s, row, "psi_dot_0")}};
        const double angles[] = {number(&s, row, "phi"), number(&s, row, "theta"),
                                 number(&s, row, "psi")};
        worst = fmax(worst, attitude_error(&start, 3, angles));
        ok++;
    }
    print_message("%s: %zu of %zu ok, within %.1e rad\n", method, ok, s.rows, worst);
    assert_near(worst, 0, 0.1);
    assert_true(ok > 100);
    sheet_free(&s);
}

TEST(tops_that_pass_near_a_pole)
{
    for (size_t m = 0; m < TT_COUNT(methods); m++)
        check_near_poles(methods[m].name, methods[m].order == 2 ? 0.01 : 0.04,
                         "theta_0: {uniform: [0.7, 0.9]}, phi_dot_0: {uniform: [2, 6]},"
                         " theta_dot_0: {uniform: [-1, 1]}, psi_dot_0: {uniform: [2, 3]}");
}

TEST(tops_that_start_where_the_mass_matrix_is_singular)
{
    for (size_t m = 1; m < TT_COUNT(methods); m++) {
        sheet s = run_study(
            "",
            "{model: top, method: %s, step: 0.01, duration: 1, values: {theta_0: [0, 1e-8, 0.01]}}",
            methods[m].name);
        assert_string_equal(cell(&s, 0, "status"), "unresolved");
        assert_string_equal(cell(&s, 1, "status"), "unresolved");
        assert_string_equal(cell(&s, 2, "status"), "ok");
        sheet_free(&s);
    }
}

TEST(too_much_stiffness_or_damping_is_unresolved)
{
    for (size_t m = 0; m < TT_COUNT(methods); m++) {
        sheet s = run_study("",
                            "{model: oscillator, method: %s, step: 0.1, duration: 1, values: {k: "
                            "[1, 1e4], c: [0, 200]}}",
                            methods[m].name);
        for (size_t row = 0; row < 4; row++)
            assert_string_equal(cell(&s, row, "status"), row == 0 ? "ok" : "unresolved");
        sheet_free(&s);
    }
    sheet s = run_study("", "{model: {coordinates: [x], parameters: {k: 1}, lagrangian: x_dot^2/2 "
                            "- k*x^2/2, start: {x: 1}},"
                            " method: leapfrog, step: 0.1, duration: 1, values: {k: [100, 410]}}");
    assert_string_equal(cell(&s, 0, "status"), "ok");
    assert_string_equal(cell(&s, 1, "status"), "unresolved");
    sheet_free(&s);
}

static void check_status(const char *options, const char *lagrangian, const char *rest,
                         const char *status)
{
    sheet s =
        run_study(options, "{model: {coordinates: [x], lagrangian: '%s'}, %s}", lagrangian, rest);
    assert_string_equal(cell(&s, 0, "status"), status);
    sheet_free(&s);
}

TEST(nonsense_is_never_ok)
{
    check_status("", "x_dot^2/2 - x - 1e8*min(x, 0)^2",
                 "method: leapfrog, step: 0.01, duration: 1.42, values: {x_0: 1}", "unresolved");
    check_status("", "1e6*x^2/2 - x_dot^2/2", "step: 0.01, duration: 1, values: {x_0: 1}",
                 "unresolved");
    check_status("precision=single", "x_dot^2/2 + 1e30/sqrt(1 + x^2)",
                 "step: 1e10, duration: 1e12, values: {x_0: 3e19}", "invalid");
}

TEST(awkward_models_are_no_failure)
{
    check_status("", "x_dot^2/2 - abs(x)^1.5", "step: 0.01, duration: 1", "ok");
    check_status("", "x_dot^2/2 - 1 + cos(x)", "step: 0.01, duration: 10, values: {x_0: 1e-8}",
                 "ok");
    check_status("", "x_dot^2/2 + if(t > 1, x, 0)", "step: 0.01, duration: 2, values: {x_0: 100}",
                 "ok");
    check_status("precision=single", "x_dot^2 - 1e-8*((3e-5/x)^12 - (3e-5/x)^6)",
                 "step: 0.001, duration: 1, values: {x_0: 4e-5}", "ok");
}

/* The sweeps stall at this damping. The roots of r^2 + 40 r + 39 are -1 and -39. */
TEST(newtons_method_takes_over_from_the_sweeps)
{
    sheet s = run_study(
        "", "{model: oscillator, method: gauss8, step: 0.1, duration: 2, values: {k: 39, c: 40}}");
    assert_string_equal(cell(&s, 0, "status"), "ok");
    assert_near(number(&s, 0, "x"), 39 * exp(-2) / 38, 1e-13);
    sheet_free(&s);
}

TEST(drag_at_rest_and_a_force_that_jumps_are_no_failure)
{
    static const char *const chosen[] = {"midpoint", "gauss4"};
    for (size_t m = 0; m < TT_COUNT(chosen); m++) {
        sheet s =
            run_study("",
                      "{model: {coordinates: [x, y], define: {speed: sqrt(x_dot^2 + y_dot^2)},"
                      " lagrangian: (x_dot^2 + y_dot^2)/2, forces: {x: -speed*x_dot, y: 'if(t > 1, "
                      "1, 0) - speed*y_dot'}},"
                      " method: %s, step: 0.01, duration: 3}",
                      chosen[m]);
        assert_string_equal(cell(&s, 0, "status"), "ok");
        assert_near(number(&s, 0, "y"), log(cosh(2)), 1e-4);
        assert_near(number(&s, 0, "x"), 0, 0);
        sheet_free(&s);
    }
}

/* Its force cancels to rounding, and its speed dies away to nothing. */
TEST(a_system_may_come_to_rest)
{
    static const char *const chosen[] = {"midpoint", "gauss4"};
    for (size_t m = 0; m < TT_COUNT(chosen); m++) {
        sheet s = run_study(
            "",
            "{model: {coordinates: [x], lagrangian: x_dot^2/2 - 3*(x - 3.27)^2/2 - 9.81*x,"
            " forces: {x: -x_dot}}, method: %s, step: 0.1, duration: 2000, values: {x_0: [1, 0.3, "
            "0]}}",
            chosen[m]);
        for (size_t row = 0; row < s.rows; row++) {
            assert_string_equal(cell(&s, row, "status"), "ok");
            assert_near(number(&s, row, "x"), 0, 1e-14);
        }
        sheet_free(&s);
    }
}

TEST(single_precision_works_and_flags_what_it_cannot_hold)
{
    for (size_t m = 0; m < TT_COUNT(methods); m++) {
        sheet s = run_study(
            "precision=single",
            "{model: oscillator, method: %s, step: 0.01, duration: 100, values: {m: [1, 1e-40]}}",
            methods[m].name);
        assert_string_equal(cell(&s, 0, "status"), "ok");
        assert_near(number(&s, 0, "x"), cos(100), methods[m].order == 2 ? 1e-3 : 2e-5);
        assert_string_equal(cell(&s, 1, "status"), "invalid");
        sheet_free(&s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tops_that_pass_near_a_pole),
        cmocka_unit_test(tops_that_start_where_the_mass_matrix_is_singular),
        cmocka_unit_test(too_much_stiffness_or_damping_is_unresolved),
        cmocka_unit_test(nonsense_is_never_ok),
        cmocka_unit_test(awkward_models_are_no_failure),
        cmocka_unit_test(newtons_method_takes_over_from_the_sweeps),
        cmocka_unit_test(drag_at_rest_and_a_force_that_jumps_are_no_failure),
        cmocka_unit_test(a_system_may_come_to_rest),
        cmocka_unit_test(single_precision_works_and_flags_what_it_cannot_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
