/* Bodies against published figures and closed forms. */
#include "bodies.h"

#include <math.h>

/* NASA/TM-2015-218675, check case 2, simulation 1. */
static void the_tumbling_brick(void **method)
{
    static const double degrees[] = {12.6183907757, -17.3974747618, 31.1195888868};
    sheet s = run_body("rigid_body", *method, 30, 300,
                       "Ixx: 0.00189422, Iyy: 0.006211019, Izz: 0.007194665, omega_x_0: 10 deg, "
                       "omega_y_0: 20 deg, omega_z_0: 30 deg");
    for (int k = 0; k < 3; k++)
        assert_near(number(&s, 0, state_names[4 + k]) * 180 / M_PI, degrees[k], 1e-9);
    sheet_free(&s);
}

/* Hairer and Vilmart (2006), from their program DMV10. */
static void the_free_body_of_hairer_and_vilmart(void **method)
{
    static const double wanted[] = {-0.736061364161, -0.570786951240,      -0.299388571831,
                                    -0.206839086105, 1.765962508518 / 0.6, -0.695464197033 / 0.8,
                                    0.779554981482};
    sheet s = run_body("rigid_body", *method, 10, 1000,
                       "Ixx: 0.6, Iyy: 0.8, Izz: 1, omega_x_0: 3, omega_y_0: 0.5, omega_z_0: -0.9");
    assert_near(state_error(&s, wanted, 7), 0, 3e-12);
    sheet_free(&s);
}

/* The threshold, sqrt(4 I1 m g l)/I3, is 4 rad/s. */
static void an_upright_top_is_stable_only_if_fast(void **method)
{
    sheet s =
        run_study("",
                  "{model: rigid_body, method: %s, step: 0.05, duration: 100, "
                  "record: {tilt: max(2*sqrt(qx^2 + qy^2))}, values: {Ixx: 2, Iyy: 2, Izz: 1, "
                  "g: 1, cg_z: 2, theta_0: [1e-6, 0], omega_z_0: [3.95, 4.05]}}",
                  (char *)*method);
    assert_true(number(&s, 0, "tilt") > 0.3);
    assert_near(number(&s, 1, "tilt"), 1e-6 / sqrt(1 - 16 / (4.05 * 4.05)), 1e-12);
    assert_near(number(&s, 2, "tilt"), 0, 0);
    assert_near(number(&s, 3, "tilt"), 0, 0);
    sheet_free(&s);
}

static void spin_about_the_middle_axis_is_unstable(void **method)
{
    const double rate = 2 * sqrt((4.0 - 3) * (3 - 2) / (2 * 4));
    sheet s = run_body("rigid_body", *method, 20, 400,
                       "Ixx: 3, Iyy: 4, Izz: 2, omega_x_0: 2, omega_y_0: 1e-13");
    assert_near(number(&s, 0, "omega_y") / (1e-13 * cosh(rate * 20)), 1, 1e-9);
    sheet_free(&s);
}

/* |(p + i q)^2 - m g l/I3 (up_x + i up_y)|, with `up` the vertical in body axes. */
static double kovalevskayas_invariant(const double *y)
{
    double up[3];
    rotate((double[]){y[0], -y[1], -y[2], -y[3]}, (double[]){0, 0, 1}, up);
    return hypot(y[4] * y[4] - y[5] * y[5] - 1.5 * up[0], 2 * y[4] * y[5] - 1.5 * up[1]);
}

static void kovalevskayas_top_has_a_fourth_invariant(void **method)
{
    sheet s = run_body("rigid_body", *method, 100, 4000,
                       "Ixx: 2, Iyy: 2, Izz: 1, g: 1, cg_x: 1.5, qw_0: 0.8, qx_0: 0.6, "
                       "omega_x_0: 1, omega_y_0: -0.5, omega_z_0: 2");
    double end[7];
    read_state(&s, 0, 7, end);
    assert_near(kovalevskayas_invariant(end),
                kovalevskayas_invariant((double[]){0.8, 0.6, 0, 0, 1, -0.5, 2}), 1e-11);
    sheet_free(&s);
}

static void check_top(const char *method, const sheet *tops, size_t row)
{
    const double theta = number(tops, row, "theta_0");
    const double psi = number(tops, row, "psi_0");
    const double nod = number(tops, row, "theta_dot_0");
    const double swing = number(tops, row, "phi_dot_0");
    char values[512];
    snprintf(values, sizeof values,
             "Ixx: %s, Iyy: %s, Izz: %s, m: %s, g: %s, cg_z: %s, phi_0: %s, theta_0: %.17g, "
             "psi_0: %.17g, omega_x_0: %.17g, omega_y_0: %.17g, omega_z_0: %.17g",
             cell(tops, row, "I1"), cell(tops, row, "I1"), cell(tops, row, "I3"),
             cell(tops, row, "m"), cell(tops, row, "g"), cell(tops, row, "l"),
             cell(tops, row, "phi_0"), theta, psi, swing * sin(theta) * sin(psi) + nod * cos(psi),
             swing * sin(theta) * cos(psi) - nod * sin(psi),
             number(tops, row, "psi_dot_0") + swing * cos(theta));
    sheet s = run_body("rigid_body", method, 14, 28000, values);

    const double half = number(tops, row, "theta") / 2;
    const double sum = (number(tops, row, "phi") + number(tops, row, "psi")) / 2;
    const double difference = (number(tops, row, "phi") - number(tops, row, "psi")) / 2;
    const double wanted[] = {cos(half) * cos(sum), sin(half) * cos(difference),
                             sin(half) * sin(difference), cos(half) * sin(sum)};
    assert_near(state_error(&s, wanted, 4), 0, 1e-9);
    sheet_free(&s);
}

static void a_symmetric_body_is_the_top(void **method)
{
    sheet tops = sheet_from_file(DATA "top_exact.csv");
    size_t checked = 0;
    for (size_t row = 0; row < tops.rows; row++)
        if (number(&tops, row, "t") == 14) {
            check_top(*method, &tops, row);
            checked++;
        }
    assert_int_equal(checked, 12);
    sheet_free(&tops);
}

/* It starts at (3, 0, 0) with a velocity of (-1, 0, 0.5) in the world, so (-1, 3 W, 0.5) in space.
 */
TEST(a_free_particle_in_a_turning_world)
{
    const double w = 0.7;
    const double t = 5;
    const double x = 3 - t;
    const double y = 3 * w * t;
    const double back[] = {cos(w * t / 2), 0, 0, -sin(w * t / 2)};
    double wanted[13] = {1};
    rotate(back, (double[]){x, y, 0.5 * t}, wanted + 7);
    rotate(back, (double[]){-1 + w * y, 3 * w - w * x, 0.5}, wanted + 10);
    sheet s = run_body(PUCK, "split6", t, 100, "W: 0.7, x_0: 3, vx_0: -1, vz_0: 0.5");
    assert_near(state_error(&s, wanted, 13), 0, 1e-12);
    assert_near(number(&s, 0, "energy_error"), 0, 1e-11);
    sheet_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BY_BOTH_FAMILIES(the_tumbling_brick),
        BY_BOTH_FAMILIES(the_free_body_of_hairer_and_vilmart),
        BY_BOTH_FAMILIES(an_upright_top_is_stable_only_if_fast),
        BY_BOTH_FAMILIES(spin_about_the_middle_axis_is_unstable),
        BY_BOTH_FAMILIES(kovalevskayas_top_has_a_fourth_invariant),
        BY_BOTH_FAMILIES(a_symmetric_body_is_the_top),
        cmocka_unit_test(a_free_particle_in_a_turning_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
