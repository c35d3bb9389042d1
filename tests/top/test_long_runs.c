/* What must not wear away over many steps. */
#include "running.h"

#include <math.h>

/* Sanitizers look for faults of memory, which a tenth of the steps shows as well. */
#define LONG_RUN 1e6

/* Over 1e6 steps. `rounding` is how well the momenta hold. */
static void check_conservation(const char *method, double step, double rounding)
{
    const double duration = LONG_RUN * step;
    sheet path =
        replay_study("", 0, duration / 2e4, "{model: top, method: %s, step: %g, duration: %g}",
                     method, step, duration);
    const double p_psi = 5;
    const double p_phi = 5 * cos(42 * M_PI / 180);
    double worst_momentum = 0;
    double energy_error[10] = {0};
    for (size_t row = 0; row < path.rows; row++) {
        const double theta = number(&path, row, "theta");
        const double phi_dot = number(&path, row, "phi_dot");
        const double omega = number(&path, row, "psi_dot") + phi_dot * cos(theta);
        const double swing = phi_dot * sin(theta);
        worst_momentum = fmax(worst_momentum, fabs(omega - p_psi));
        worst_momentum =
            fmax(worst_momentum, fabs(2 * swing * sin(theta) + omega * cos(theta) - p_phi));

        worst_momentum = fmax(worst_momentum, fabs(number(&path, row, "p_psi") - p_psi));

        const double energy = pow(number(&path, row, "theta_dot"), 2) + swing * swing +
                              omega * omega / 2 + 2 * cos(theta);
        assert_near(number(&path, row, "energy"), energy, rounding);
        double *tenth = &energy_error[10 * row / path.rows];
        *tenth = fmax(*tenth, fabs(energy - number(&path, 0, "energy")));
    }
    print_message("momenta within %.1e; energy error %.4e at first and %.4e at last\n",
                  worst_momentum, energy_error[0], energy_error[9]);
    assert_near(worst_momentum, 0, rounding);
    assert_true(energy_error[0] > 0 && energy_error[9] <= 1.01 * energy_error[0]);
    assert_near(number(&path, path.rows - 1, "energy_error") / energy_error[0], 1, 0.01);
    sheet_free(&path);
}

TEST(momenta_hold_and_energy_does_not_drift)
{
    check_conservation("midpoint", 0.01, 1e-13);
    check_conservation("split2", 0.1, 1e-11);
    check_conservation("split4", 0.25, 1e-11);
}

static void compare_precisions(const char *study, double tolerance)
{
    sheet full = run_study("", "%s", study);
    sheet single = run_study("precision=single", "%s", study);
    assert_string_equal(cell(&single, 0, "status"), "ok");
    static const char *const angles[] = {"phi", "theta", "psi"};
    for (size_t i = 0; i < TT_COUNT(angles); i++)
        assert_near(number(&single, 0, angles[i]), number(&full, 0, angles[i]), tolerance);
    sheet_free(&full);
    sheet_free(&single);
}

/* psi reaches 4700 rad, where one bit of a float is 5e-4. A plain sum is out by several radians. */
TEST(single_precision_keeps_growing_angles)
{
    compare_precisions("{model: top, step: 0.01, duration: 1000}", 2e-3);
    compare_precisions("{model: top, method: split4, step: 0.25, duration: 1000}", 2e-3);
}

TEST(single_precision_keeps_large_start_angles)
{
    compare_precisions(
        "{model: top, method: split4, step: 0.1, duration: 1, values: {phi_0: 1000000.123,"
        " theta_0: 2000*pi + 0.7, psi_0: -1e7 - 0.4}}",
        1e-5);
    compare_precisions("{model: top, step: 0.01, duration: 1, values: {phi_0: 1000000.123,"
                       " theta_0: 2000*pi + 0.7, psi_0: -1e7 - 0.4}}",
                       1e-5);
}

/* Each step moves theta by less than its last bit. */
TEST(single_precision_keeps_tiny_steps)
{
    compare_precisions("{model: top, step: 1e-7, duration: 0.01, values: {theta_dot_0: 0.1}}",
                       1e-7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(momenta_hold_and_energy_does_not_drift),
        cmocka_unit_test(single_precision_keeps_growing_angles),
        cmocka_unit_test(single_precision_keeps_large_start_angles),
        cmocka_unit_test(single_precision_keeps_tiny_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
