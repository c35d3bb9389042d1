/* What the comments of the examples with rigid bodies tell the reader to look for. */
#include "examples.h"

#include "support/units.h"

#include <math.h>

TEST(a_top_sleeps_only_above_its_critical_spin)
{
    const double perturbation = 0.1 * TT_PI / 180;
    sheet s = run_example(EXAMPLES "sleeping_top.yaml", NULL);
    size_t asleep = 0, fallen = 0;
    for (size_t row = 0; row < s.rows; row++) {
        const double ratio = pow(number(&s, row, "psi_dot_0"), 2) / (8 * number(&s, row, "l"));
        const double reach = number(&s, row, "theta_max");
        assert_string_equal(cell(&s, row, "status"), "ok");
        /* Both forms are for a vanishing perturbation, and fail at the border. */
        if (ratio > 1.2) {
            assert_near(reach / perturbation, 1 / sqrt(1 - 1 / ratio), 1e-3);
            asleep++;
        } else if (ratio < 0.8) {
            assert_near(cos(reach), 2 * ratio - 1, 1e-4);
            fallen++;
        }
    }
    assert_true(asleep > s.rows / 4 && fallen > s.rows / 4);
    sheet_free(&s);
}

/* The complete elliptic integral K, from the complementary modulus. */
static double quarter_period(double complement)
{
    double a = 1, b = complement;
    for (int i = 0; i < 10; i++) {
        const double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return TT_PI / (2 * a);
}

TEST(a_racket_flips_when_jacobi_says)
{
    const double a = 2, b = 3, c = 4, spin = 5;
    sheet s = run_example(EXAMPLES "tennis_racket.yaml", NULL);
    assert_int_equal(s.rows, 9);
    for (size_t row = 0; row < s.rows; row++) {
        const double wobble = number(&s, row, "omega_x_0");
        const double excess = a * (c - a) * wobble * wobble + b * (c - b) * spin * spin;
        const double rate = sqrt((b - a) * excess / (a * b * c));
        assert_string_equal(cell(&s, row, "status"), "stopped");
        assert_near(number(&s, row, "t"),
                    quarter_period(wobble / sqrt(excess / (a * (c - a)))) / rate, 1e-6);
    }
    assert_near(number(&s, 0, "t") - number(&s, 2, "t"), 1.3, 0.01);
    sheet_free(&s);
}

TEST(a_satellite_swings_or_tumbles)
{
    const double libration = 0.0011 * sqrt(3.0 * (100 - 10) / 105);
    sheet s = run_example(EXAMPLES "gravity_gradient.yaml", NULL);
    assert_int_equal(s.rows, 16);
    for (size_t row = 0; row < s.rows; row++) {
        const double kick = number(&s, row, "omega_y_0") / libration;
        assert_string_equal(cell(&s, row, "status"), kick < 1 ? "ok" : "stopped");
        assert_near(number(&s, row, "swing_max"), asin(fmin(kick, 1)), 1e-6);
    }
    sheet_free(&s);
}

TEST(a_puck_goes_straight_over_the_ground)
{
    const double turn = TT_PI / 3, rim = 3, carried = turn * rim;
    sheet s = run_example(EXAMPLES "merry_go_round.yaml", NULL);
    assert_int_equal(s.rows, 10);
    for (size_t row = 0; row < s.rows; row++) {
        const double v = number(&s, row, "vx_0");
        const double t = -2 * rim * v / (v * v + carried * carried);
        const double x = rim + v * t, y = carried * t;
        assert_near(number(&s, row, "t"), t, 1e-9);
        assert_near(number(&s, row, "x"), x * cos(turn * t) + y * sin(turn * t), 1e-9);
        assert_near(number(&s, row, "y"), y * cos(turn * t) - x * sin(turn * t), 1e-9);
        assert_near(number(&s, row, "r_min"), rim * carried / hypot(v, carried), 1e-7);
        assert_true(number(&s, row, "y") > 0);
    }
    sheet_free(&s);
}

TEST(a_rocket_lands_upwind)
{
    sheet s = run_example(EXAMPLES "sounding_rocket.yaml", NULL);
    double both = 0, winds = 0, drifts = 0;
    for (size_t row = 0; row < s.rows; row++) {
        const double wind = number(&s, row, "wind_y"), drift = number(&s, row, "y");
        assert_string_equal(cell(&s, row, "status"), "stopped");
        assert_near(number(&s, row, "z"), 0, 1e-6);
        assert_true(number(&s, row, "z_max") > 1000);
        both += wind * drift;
        winds += wind * wind;
        drifts += drift * drift;
    }
    assert_true(both / sqrt(winds * drifts) < -0.7);
    sheet_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_top_sleeps_only_above_its_critical_spin),
        scratch_test(a_racket_flips_when_jacobi_says),
        scratch_test(a_satellite_swings_or_tumbles),
        scratch_test(a_puck_goes_straight_over_the_ground),
        scratch_test(a_rocket_lands_upwind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
