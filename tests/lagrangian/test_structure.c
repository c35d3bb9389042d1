/* What a variational step keeps exactly, and what the compiler must not change. */
#include "models.h"
#include "running.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const phase[4] = {"a", "b", "p_a", "p_b"};

/* Starts displaced by +-d along each of a, b, p_a and p_b in turn. */
static void write_starts(double d)
{
    FILE *table = fopen("starts.csv", "w");
    if (!table)
        FAIL("cannot write the table");
    fputs("a_0,b_0,a_dot_0,b_dot_0\n", table);
    for (int row = 0; row < 8; row++) {
        double z[4] = {1, -0.5, 0.7, -0.4};
        z[row / 2] += row % 2 ? -d : d;
        const double c = cos(z[0] - z[1]);
        fprintf(table, "%.17g,%.17g,%.17g,%.17g\n", z[0], z[1], (z[2] - c * z[3]) / (2 - c * c),
                (2 * z[3] - c * z[2]) / (2 - c * c));
    }
    assert_int_equal(fclose(table), 0);
}

TEST(the_step_is_symplectic)
{
    const double d = 1e-5;
    write_starts(d);
    for (size_t m = 0; m < TT_COUNT(methods); m++) {
        sheet s = run_study("",
                            "{model: " DOUBLE_PENDULUM
                            ", method: %s, step: 0.3, duration: 0.3, table: starts.csv}",
                            methods[m].name);
        double columns[4][4];
        for (size_t i = 0; i < 16; i++)
            columns[i / 4][i % 4] =
                (number(&s, i / 4 * 2, phase[i % 4]) - number(&s, i / 4 * 2 + 1, phase[i % 4])) /
                (2 * d);
        for (size_t i = 0; i < 4; i++) {
            for (size_t j = i + 1; j < 4; j++) {
                const double *u = columns[i];
                const double *v = columns[j];
                assert_near(u[0] * v[2] - u[2] * v[0] + u[1] * v[3] - u[3] * v[1], j == i + 2,
                            1e-9);
            }
        }
        assert_true(fabs(columns[2][0]) > 0.1); /* it did move */
        sheet_free(&s);
    }
}

/* Without gravity the sum of the momenta is conserved, though neither coordinate is cyclic. */
TEST(momenta_of_symmetries_hold_to_rounding)
{
    for (size_t m = 0; m < TT_COUNT(methods); m++) {
        sheet top =
            run_study("", "{model: top, method: %s, step: 0.01, duration: 200}", methods[m].name);
        const double theta = number(&top, 0, "theta");
        const double omega = number(&top, 0, "psi_dot") + number(&top, 0, "phi_dot") * cos(theta);
        assert_near(omega, 5, 1e-14);
        assert_near(2 * number(&top, 0, "phi_dot") * pow(sin(theta), 2) + omega * cos(theta),
                    5 * cos(42 * M_PI / 180), 1e-14);
        sheet_free(&top);

        sheet free =
            run_study("",
                      "{model: " DOUBLE_PENDULUM
                      ", method: %s, step: 0.05, duration: 200, values: {g: 0, a_dot_0: 1}}",
                      methods[m].name);
        assert_near(number(&free, 0, "p_a") + number(&free, 0, "p_b"), 3, 1e-12);
        sheet_free(&free);
    }
}

#define WORKLOAD                                                                               \
    "step: 0.01, duration: 14, samples: 300, values: {I1: 0.8, g: 9.81, l: 0.2,"               \
    " theta_0: {uniform: [0.6, 1.2]}, psi_dot_0: {uniform: [4, 8]}, phi_dot_0: {uniform: [0, " \
    "0.5]},"                                                                                   \
    " theta_dot_0: {uniform: [-0.2, 0.2]}}"

TEST(the_typed_top_is_the_built_in_one)
{
    static const char *const columns[] = {"phi",       "theta",   "psi",   "phi_dot",
                                          "theta_dot", "psi_dot", "energy"};
    sheet typed = run_study("", "{model: " TOP ", " WORKLOAD "}");
    sheet built_in = run_study("", "{model: top, " WORKLOAD "}");
    double worst = 0;
    for (size_t row = 0; row < typed.rows; row++) {
        assert_string_equal(cell(&typed, row, "status"), "ok");
        for (size_t i = 0; i < TT_COUNT(columns); i++)
            worst = fmax(
                worst, fabs(number(&typed, row, columns[i]) - number(&built_in, row, columns[i])));
    }
    print_message("within %.1e\n", worst);
    assert_near(worst, 0, 1e-10);
    sheet_free(&typed);
    sheet_free(&built_in);
}

/* Members need different numbers of iterations, some get Newton's method, and some fail. */
static void check_same_bits_everywhere(const char *model, const char *method, const char *values)
{
    char study[1024];
    snprintf(study, sizeof study, "model: %s\nmethod: %s\nstep: 0.1\nduration: 3\nvalues: {%s}\n",
             model, method, values);
    sheet wanted = run_study("threads=1", "%ssamples: 200", study);
    size_t ok = 0;
    for (size_t row = 0; row < wanted.rows; row++)
        ok += strcmp(cell(&wanted, row, "status"), "ok") == 0;
    assert_true(ok > 20 && ok < 195);
    for (const char *const *backend = backends; *backend; backend++) {
        sheet got = run_study(*backend, "%ssamples: 200", study);
        assert_same_sheets(&got, &wanted);
        sheet_free(&got);
    }
    setenv("TEETOTUM_ISA", "baseline", 1); /* where each member is alone in its pack */
    sheet got = run_study("threads=2", "%ssamples: 200", study);
    unsetenv("TEETOTUM_ISA");
    assert_same_sheets(&got, &wanted);
    sheet_free(&got);
    sheet_free(&wanted);
}

TEST(the_same_bits_for_threads_and_back_ends)
{
    check_same_bits_everywhere(DOUBLE_PENDULUM, "midpoint",
                               "g: {uniform: [0, 100]}, a_0: {uniform: [0, 2]}");
    check_same_bits_everywhere(DOUBLE_PENDULUM, "gauss6",
                               "g: {uniform: [0, 500]}, a_0: {uniform: [0, 1]}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_step_is_symplectic),
        cmocka_unit_test(momenta_of_symmetries_hold_to_rounding),
        cmocka_unit_test(the_typed_top_is_the_built_in_one),
        cmocka_unit_test(the_same_bits_for_threads_and_back_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
