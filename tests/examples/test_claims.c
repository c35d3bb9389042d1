/* What the examples' comments tell the reader to look for. */
#include "examples.h"

#include "support/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

TEST(the_section_has_its_crossings_and_its_energy)
{
    sheet members = run_example(EXAMPLES "henon_heiles_section.yaml", NULL);
    sheet s = sheet_from_file("r.section.csv");
    assert_int_equal(s.rows, 500 * members.rows);
    for (size_t row = 0; row < s.rows; row++) {
        const double y = number(&s, row, "y");
        const double speed = hypot(number(&s, row, "x_dot"), number(&s, row, "y_dot"));
        assert_near(number(&s, row, "x"), 0, 1e-12);
        assert_near((speed * speed + y * y) / 2 - y * y * y / 3, 1.0 / 8, 1e-9);
    }
    sheet_free(&s);
    sheet_free(&members);
}

TEST(only_particles_above_the_saddles_escape)
{
    sheet s = run_example(EXAMPLES "escape_basins.yaml", NULL);
    size_t left = 0, right = 0;
    for (size_t row = 0; row < s.rows; row++) {
        left += strcmp(cell(&s, row, "stopped_by"), "left") == 0;
        right += strcmp(cell(&s, row, "stopped_by"), "right") == 0;
        if (hypot(number(&s, row, "x_dot_0"), number(&s, row, "y_dot_0")) < sqrt(1.0 / 3))
            assert_string_equal(cell(&s, row, "stopped_by"), "none");
    }
    assert_true(left > s.rows / 8);
    assert_near((double)left / (double)right, 1, 1e-3); /* the grid is its own mirror image */
    sheet_free(&s);
}

TEST(the_ball_rests_just_before_its_zeno_time)
{
    const double zeno = sqrt(2 / 9.81) * (1 + 0.8) / (1 - 0.8);
    sheet s = run_example(EXAMPLES "bouncing_ball.yaml", NULL);
    assert_string_equal(cell(&s, 0, "status"), "ok");
    assert_same_bits(number(&s, 0, "z"), 0);
    /* The flights that were left, after a last impact at that speed. */
    const double left = 2 * -number(&s, 0, "bounce_z_dot") / 9.81 * 0.8 / (1 - 0.8);
    assert_near(number(&s, 0, "rest_t") + left, zeno, 1e-8);
    sheet_free(&s);
}

/* It slips in a circle about x = 0.5, from (1, 0.2) to (0, 0.2), and then rides 1 m at 0.2 m/s. */
TEST(the_block_sticks_and_slips_in_a_cycle)
{
    const double period = 5 + TT_PI + 2 * atan2(0.2, 0.5);
    sheet s = run_example(EXAMPLES "stick_slip.yaml", NULL);
    assert_near(number(&s, 0, "breaks_count"), 4, 0);
    assert_near(number(&s, 0, "breaks_t"), 5 + 3 * period, 1e-5);
    sheet_free(&s);
}

/* Garcia and others found the first doubling of the period at a slope of 0.0151. */
TEST(the_walker_limps_on_a_steeper_slope)
{
    sheet members = run_example(EXAMPLES "walker.yaml", NULL);
    sheet s = sheet_from_file("r.settled.csv");
    size_t checked = 0;
    for (size_t row = 1; row < s.rows; row++) {
        const double slope = number(&members, (size_t)number(&s, row, "member"), "slope");
        const double limp = fabs(number(&s, row, "omega") - number(&s, row - 1, "omega"));
        if (number(&s, row, "occurrence") != 100 || slope > 0.017 || fabs(slope - 0.0151) < 4e-4)
            continue;
        assert_true(slope < 0.0151 ? limp < 1e-6 : limp > 1e-4);
        checked++;
    }
    assert_true(checked > 400);
    sheet_free(&s);
    sheet_free(&members);
}

TEST(a_controller_needs_gain_and_a_short_period)
{
    sheet s = run_example(EXAMPLES "sampled_controller.yaml", NULL);
    for (size_t row = 0; row < s.rows; row++) {
        const double gain = number(&s, row, "gain"), period = number(&s, row, "period");
        if (gain < 9 || (gain > 60 && period > 0.3))
            assert_string_not_equal(cell(&s, row, "stopped_by"), "upright");
        if (gain > 15 && gain < 40 && period < 0.1)
            assert_string_equal(cell(&s, row, "stopped_by"), "upright");
    }
    sheet_free(&s);
}

/* The figures are from an independent integration. */
TEST(the_chain_returns_to_its_first_mode)
{
    const double first = 0.074713277544;
    char *study = read_file(EXAMPLES "fput.yaml");
    *strstr(study, "duration:") = '\0';
    const char *records = "record: {least: min(E1), back: max(E1*(t > 5000))}";
    sheet early = run_study("", "%s%s\nduration: 1000", study, records);
    sheet late = run_study("", "%s%s\nduration: 11000", study, records);
    assert_near(number(&early, 0, "q16"), 0.399936006901, 1e-8);
    assert_near(number(&early, 0, "E1") / first, 0.723364217485, 1e-8);
    assert_near(number(&late, 0, "least") / first, 0.085636631689, 1e-8);
    assert_near(number(&late, 0, "back") / first, 0.980712898256, 1e-8);
    sheet_free(&early);
    sheet_free(&late);
    free(study);
}

/* The figures are from SciPy's DOP853 at a relative tolerance of 3e-14. */
TEST(the_planets_are_where_another_integrator_puts_them)
{
    sheet s = run_example(EXAMPLES "outer_solar_system.yaml", NULL);
    assert_near(number(&s, 0, "x2"), 2.611079570431, 1e-8);
    assert_near(number(&s, 0, "z2"), -2.244720677823, 1e-8);
    assert_near(number(&s, 0, "x6"), 36.566950698822, 1e-8);
    assert_near(number(&s, 0, "y6"), -13.767684401260, 1e-8);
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
        scratch_test(the_section_has_its_crossings_and_its_energy),
        scratch_test(only_particles_above_the_saddles_escape),
        scratch_test(the_ball_rests_just_before_its_zeno_time),
        scratch_test(the_block_sticks_and_slips_in_a_cycle),
        scratch_test(the_walker_limps_on_a_steeper_slope),
        scratch_test(a_controller_needs_gain_and_a_short_period),
        scratch_test(the_chain_returns_to_its_first_mode),
        scratch_test(the_planets_are_where_another_integrator_puts_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
