/* What the examples' comments tell the reader to look for. */
#include "examples.h"

#include "support/units.h"

#include <math.h>

TEST(the_typed_top_is_the_built_in)
{
    sheet typed = run_example(EXAMPLES "top_lagrangian.yaml", NULL);
    sheet built_in = run_example(EXAMPLES "top_lagrangian.yaml", "top");
    assert_int_equal(typed.rows, 64 * 64);
    for (size_t row = 0; row < typed.rows; row++) {
        assert_near(number(&typed, row, "theta"), number(&built_in, row, "theta"), 1e-10);
        assert_near(number(&typed, row, "p_phi_std"), 0, 1e-12);
    }
    sheet_free(&typed);
    sheet_free(&built_in);
}

TEST(leapfrog_gains_phase_and_keeps_energy)
{
    const double h = 0.01;
    sheet s = run_example(EXAMPLES "oscillator_leapfrog.yaml", NULL);
    assert_near(number(&s, 0, "x"), cos(1000 * (2 / h) * asin(h / 2)), 1e-10);
    assert_near(number(&s, 0, "energy_error"), h * h / 8, 1e-7);
    sheet_free(&s);
}

TEST(a_weakly_driven_pendulum_forgets_its_start)
{
    const double drive = 0.01, damping = 0.5, frequency = 2.0 / 3;
    const double stiffness = 1 - frequency * frequency, loss = damping * frequency;
    const double response = drive / (stiffness * stiffness + loss * loss);
    sheet s = run_example(EXAMPLES "driven_pendulum.yaml", NULL);
    /* The linear response leaves out terms of the order of theta^3 / 8, which is 5e-7. */
    for (size_t row = 0; row < 4; row++) {
        assert_near(number(&s, row, "theta"), response * stiffness, 1e-6);
        assert_near(number(&s, row, "theta_dot"), response * loss * frequency, 1e-6);
    }
    sheet_free(&s);
}

TEST(only_pendulums_with_the_energy_flip)
{
    sheet s = run_example(EXAMPLES "flip_map.yaml", NULL);
    size_t flips = 0;
    for (size_t row = 0; row < s.rows; row++) {
        if (number(&s, row, "t") == 10)
            continue;
        flips++;
        assert_string_equal(cell(&s, row, "status"), "stopped");
        assert_true(2 * cos(number(&s, row, "a_0")) + cos(number(&s, row, "b_0")) < 1);
        assert_near(fmax(fabs(number(&s, row, "a")), fabs(number(&s, row, "b"))), TT_PI, 1e-9);
    }
    assert_true(flips > s.rows / 3);
    sheet_free(&s);
}

TEST(keplers_orbits_close)
{
    sheet s = run_example(EXAMPLES "kepler.yaml", NULL);
    assert_int_equal(s.rows, 5);
    for (size_t row = 0; row < s.rows; row++) {
        const double e = number(&s, row, "x_dot_0");
        assert_near(hypot(number(&s, row, "x") - 1, number(&s, row, "y")), 0, 1e-6);
        assert_near(number(&s, row, "r_min"), 1 - e, 1e-5);
        assert_near(number(&s, row, "r_max"), 1 + e, 1e-5);
        assert_near(number(&s, row, "angular_momentum"), sqrt(1 - e * e), 1e-12);
    }
    sheet_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_typed_top_is_the_built_in),
        scratch_test(leapfrog_gains_phase_and_keeps_energy),
        scratch_test(a_weakly_driven_pendulum_forgets_its_start),
        scratch_test(only_pendulums_with_the_energy_flip),
        scratch_test(keplers_orbits_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
