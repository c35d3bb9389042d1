/* Derivatives and exponents against values that were found by other programs, or are published. */
#include "running.h"

#include <math.h>

/* The edges of the first tongues, where the trace over a period is 2 or -2, and two other points.
 * The motion rests, so only the tangents can tell an adaptive method how to step. */
TEST(mathieu_traces)
{
    static const double traces[] = {2, -2, -2, 2, 2, -4.396667734799, 1.026621086290};
    sheet s =
        run_study("", "%s",
                  "model: {coordinates: [x], parameters: {a: 0}, lagrangian: \"(x'^2 - (a - "
                  "2*cos(2*t))*x^2)/2\"}\n"
                  "values: {a: [-0.455138604107, -0.110248816992, 1.859108072514, 3.917024772998, "
                  "4.371300982735, 1, 3]}\n"
                  "duration: pi\nstep: {local_tolerance: 1e-11, longest: pi}\nderivatives: {}");
    for (size_t k = 0; k < TT_COUNT(traces); k++)
        assert_near(number(&s, k, "dx_dx_0") + number(&s, k, "dx_dot_dx_dot_0"), traces[k], 1e-9);
    sheet_free(&s);
}

/* One stride from its fixed point, which ends after the strike. */
TEST(the_walkers_multipliers)
{
    sheet s = run_study(
        "", "%s",
        "model:\n  coordinates: [theta, phi]\n  lagrangian: (theta'^2 + phi'^2)/2\n"
        "  forces: {theta: sin(theta - 0.009), phi: sin(theta - 0.009) + (theta'^2 - cos(theta - "
        "0.009))*sin(phi)}\n"
        "values: {theta_0: 0.200310900544, theta_dot_0: -0.199832473005, phi_0: 2*theta_0,\n"
        "         phi_dot_0: theta_dot_0*(1 - cos(2*theta_0))}\n"
        "events: {strike: {when: phi > 2*theta and theta < -0.05, stop: true,\n"
        "                  set: {theta: -theta, theta_dot: theta_dot*cos(2*theta)}}}\n"
        "duration: 5\nmethod: rk8\ntolerance: 1e-10\nderivatives: {of: [theta, theta_dot]}");
    const double a = number(&s, 0, "dtheta_dtheta_0"), b = number(&s, 0, "dtheta_dtheta_dot_0");
    const double c = number(&s, 0, "dtheta_dot_dtheta_0"),
                 d = number(&s, 0, "dtheta_dot_dtheta_dot_0");
    assert_near(number(&s, 0, "t"), 3.882463752851, 1e-9);
    assert_near((a + d) / 2, -0.1900998411, 1e-9);
    assert_near(sqrt(a * d - b * c - (a + d) * (a + d) / 4), 0.5575987767, 1e-9);
    sheet_free(&s);
}

/* Free fall is exact at any step. */
TEST(the_ball_by_its_restitution)
{
    sheet s = run_study("", "%s",
                        "model: {coordinates: [x], parameters: {e: 0.8}, lagrangian: \"x'^2/2 - "
                        "9.81*x\", start: {x: 1},\n"
                        "        events: {bounce: {when: x < 0, set: {x_dot: -e*x_dot}}}}\n"
                        "duration: 2\nstep: 0.1\nderivatives: {of: x, by: e}");
    assert_near(number(&s, 0, "dx_de"), 2.499324113317, 1e-11);
    sheet_free(&s);
}

/* Over 1000 s the first exponent scatters by 0.005, so the mean of 16 does by a quarter of that. */
TEST(the_lorenz_spectrum)
{
    enum {
        MEMBERS = 16
    };
    static const double published[] = {0.9054, 0, -14.5720};
    static const char *const names[] = {"lyapunov_1", "lyapunov_2", "lyapunov_3"};
    sheet s =
        run_study("",
                  "model: {states: {x: {rate: 10*(y - x)}, y: {start: -7, rate: x*(28 - z) - y},\n"
                  "                 z: {start: 20, rate: x*y - 8/3*z}}}\n"
                  "values: {x_0: {from: -6, to: -4, count: %d}}\n"
                  "duration: 1000\nmethod: rk8\nstep: 0.025\nlyapunov: all",
                  MEMBERS);
    double means[3] = {0};
    for (size_t row = 0; row < MEMBERS; row++) {
        double sum = 0;
        for (size_t k = 0; k < 3; k++) {
            sum += number(&s, row, names[k]);
            means[k] += number(&s, row, names[k]) / MEMBERS;
        }
        assert_near(sum, -41.0 / 3, 1e-6);
    }
    for (size_t k = 0; k < 3; k++)
        assert_near(means[k], published[k], 0.004);
    sheet_free(&s);
}

/* Henon and Heiles at the energy 1/8: a regular orbit, and a chaotic one. */
TEST(a_hamiltonian_spectrum_pairs_up)
{
    sheet s = run_study("", "%s",
                        "model: {coordinates: [x, y], lagrangian: \"(x'^2 + y'^2 - x^2 - y^2)/2 - "
                        "x^2*y + y^3/3\"}\n"
                        "values: {y_0: [0.1, -0.25], x_dot_0: sqrt(1/4 - y_0^2 + 2/3*y_0^3)}\n"
                        "duration: 20000\nmethod: split6\nstep: 0.5\nlyapunov: all");
    for (size_t row = 0; row < 2; row++) {
        assert_near(number(&s, row, "lyapunov_1") + number(&s, row, "lyapunov_4"), 0, 2e-4);
        assert_near(number(&s, row, "lyapunov_2") + number(&s, row, "lyapunov_3"), 0, 2e-4);
    }
    assert_near(number(&s, 0, "lyapunov_1"), 0, 1e-3);
    assert_near(number(&s, 1, "lyapunov_1"), 0.045, 0.02);
    assert_near(number(&s, 1, "megno") / (number(&s, 1, "lyapunov_1") * 20000 / 2), 1, 0.3);
    sheet_free(&s);
}

/* Neighbouring swings of a pendulum part in proportion to the time. */
TEST(megno_tends_to_2_on_a_regular_orbit)
{
    sheet s =
        run_study("", "%s",
                  "{model: {coordinates: [x], lagrangian: \"x'^2/2 + cos(x)\"}, values: {x_0: 2.5},"
                  " duration: 10000, method: split6, step: 0.5, lyapunov: 1}");
    assert_near(number(&s, 0, "megno"), 2, 0.01);
    sheet_free(&s);
}

/* Each impact shrinks areas by the square of its restitution. */
TEST(exponents_count_impacts)
{
    sheet s = run_study("", "%s",
                        "{model: oscillator, duration: 30, method: gauss6, step: 0.05, lyapunov: "
                        "2, values: {x_0: 1},"
                        " events: {wall: {when: x < 0, set: {x_dot: -0.8*x_dot}}}}");
    assert_near(number(&s, 0, "lyapunov_1") + number(&s, 0, "lyapunov_2"),
                2 * log(0.8) * number(&s, 0, "wall_count") / 30, 1e-12);
    sheet_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mathieu_traces),
        cmocka_unit_test(the_walkers_multipliers),
        cmocka_unit_test(the_ball_by_its_restitution),
        cmocka_unit_test(the_lorenz_spectrum),
        cmocka_unit_test(a_hamiltonian_spectrum_pairs_up),
        cmocka_unit_test(megno_tends_to_2_on_a_regular_orbit),
        cmocka_unit_test(exponents_count_impacts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
