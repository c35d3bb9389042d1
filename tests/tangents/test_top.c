/* The top's hand-written kernels, with long steps. An argument asks for all of them, also
 * through an event and on every back end. */
#include "support/text.h"
#include "tangents/differences.h"

#include <math.h>

#define DERIVATIVES                                                                       \
    "derivatives:\n  of: [phi, theta, psi, phi_dot, theta_dot, psi_dot, energy, p_psi]\n" \
    "  by: [I1, I3, m, g, l, phi_0, theta_0, psi_0, phi_dot_0, theta_dot_0, psi_dot_0]\n"

static const struct {
    const char *name;
    double step;
} methods[] = {
    {"midpoint", 0.05}, {"split8", 0.9}, {"split2", 0.5}, {"split4", 1}, {"split6", 0.9}};
static size_t method_count = 2;

static void check(size_t method, const char *more, double theta)
{
    tt_text study = {0};
    tt_text_add(&study, "model: top\nmethod: %s\nstep: %g\nduration: %g\n%s", methods[method].name,
                methods[method].step, 20.3 * methods[method].step, more);
    check_differences((differencing){study.data,
                                     (const char *[]){"phi", "theta", "psi", "phi_dot", "theta_dot",
                                                      "psi_dot", "energy", "p_psi", NULL},
                                     (nominal[]){{"I1", 1.9},
                                                 {"I3", 1.1},
                                                 {"m", 0.9},
                                                 {"g", 1.2},
                                                 {"l", 0.7},
                                                 {"phi_0", 0.3},
                                                 {"theta_0", theta},
                                                 {"psi_0", -1},
                                                 {"phi_dot_0", 0.4},
                                                 {"theta_dot_0", 0.3},
                                                 {"psi_dot_0", 4.5},
                                                 {0}},
                                     .tolerance = 1e-9, .compares_bits = true});
    tt_text_free(&study);
}

TEST(on_each_side_of_each_pole)
{
    for (size_t method = 0; method < method_count; method++)
        for (int quadrant = 0; quadrant < 4; quadrant++)
            check(method, "", 0.8 + 1.55 * quadrant);
}

TEST(through_an_event)
{
    for (size_t method = 0; method < method_count; method++)
        check(method, "events: {tap: {when: t > 0.42, set: {phi_dot: phi_dot + l*theta/8}}}", 0.8);
}

/* A small tilt z obeys z'' - i a z' = G z. From rest, |z|^2 grows by the factor below. */
TEST(a_top_that_is_nearly_or_quite_asleep)
{
    const double a = 2.5, nod = sqrt(a * a - 4), t = 2;
    const double growth = hypot(cos(nod * t / 2), a / nod * sin(nod * t / 2));
    for (size_t method = 0; method < method_count; method++) {
        sheet s = run_study("",
                            "model: top\nmethod: %s\nstep: 0.001\nduration: 2\n" DERIVATIVES
                            "values: {theta_0: [1e-9, -1e-40, 0]}",
                            methods[method].name);
        for (size_t row = 0; row < 3; row++) {
            assert_string_equal(cell(&s, row, "status"), "ok");
            assert_near(number(&s, row, "dphi_dpsi_dot_0") + number(&s, row, "dpsi_dpsi_dot_0"), t,
                        1e-9);
            assert_near(number(&s, row, "dtheta_dI3"), 0, 1e-8);
            assert_near(number(&s, row, "denergy_dl"), 1, 1e-9);
        }
        assert_near(number(&s, 0, "dtheta_dtheta_0"), growth, 1e-5);
        assert_near(number(&s, 1, "dtheta_dtheta_0"), growth, 1e-5);
        assert_true(isnan(number(&s, 2, "dtheta_dtheta_0")));
        assert_true(isnan(number(&s, 2, "dphi_dtheta_dot_0")));
        assert_near(number(&s, 2, "dphi_dphi_dot_0"), 0, 1e-12);
        assert_near(number(&s, 2, "dpsi_dot_dphi_dot_0"), 1, 1e-12);
        sheet_free(&s);
    }
}

TEST(every_back_end_gives_the_same_bits)
{
    for (size_t method = 0; method < method_count; method++) {
        sheet first = {0};
        for (const char *const *backend = backends; *backend; backend++) {
            sheet s =
                run_study(*backend, "model: top\nmethod: %s\nstep: 0.05\nduration: 2\n" DERIVATIVES,
                          methods[method].name);
            if (backend == backends) {
                first = s;
                continue;
            }
            assert_same_sheets(&first, &s);
            sheet_free(&s);
        }
        sheet_free(&first);
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    method_count = argc > 1 ? TT_COUNT(methods) : method_count;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_each_side_of_each_pole),
        cmocka_unit_test(a_top_that_is_nearly_or_quite_asleep),
    };
    const struct CMUnitTest more[] = {cmocka_unit_test(through_an_event),
                                      cmocka_unit_test(every_back_end_gives_the_same_bits)};
    return cmocka_run_group_tests(tests, NULL, NULL) +
           (argc > 1 ? cmocka_run_group_tests(more, NULL, NULL) : 0);
}
