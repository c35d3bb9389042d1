/* Bodies from a study to its results. */
#include "running.h"

#include <math.h>
#include <string.h>

#define RIGID "model: rigid_body\nmethod: lie4\nstep: 0.01\nduration: 1\n"
#define SPINNING RIGID "values: {cg_z: 0.1, omega_x_0: 1, omega_z_0: 2, "

static const char *const state_names[] = {"qw", "qx", "qy", "qz", "omega_x", "omega_y", "omega_z",
                                          "x",  "y",  "z",  "vx", "vy",      "vz"};

enum {
    PIVOT_STATES = 7,
    STATES = TT_COUNT(state_names)
};

TEST(three_ways_give_the_same_attitude)
{
    const double phi = 0.3, theta = 0.8, psi = -1.1;
    const double w = cos(theta / 2) * cos((phi + psi) / 2),
                 x = sin(theta / 2) * cos((phi - psi) / 2);
    const double y = sin(theta / 2) * sin((phi - psi) / 2),
                 z = cos(theta / 2) * sin((phi + psi) / 2);
    sheet runs[] = {
        run_study("", SPINNING "qw_0: %.17g, qx_0: %.17g, qy_0: %.17g, qz_0: %.17g}", w, x, y, z),
        run_study("", SPINNING "phi_0: %g, theta_0: %g, psi_0: %g}", phi, theta, psi),
        run_study("", SPINNING "yaw_0: %.17g, pitch_0: %.17g, roll_0: %.17g}",
                  atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)), asin(2 * (w * y - x * z)),
                  atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y))),
    };
    for (size_t way = TT_COUNT(runs); way-- > 0;) {
        for (size_t i = 0; i < PIVOT_STATES; i++)
            assert_near(number(&runs[way], 0, state_names[i]), number(&runs[0], 0, state_names[i]),
                        1e-12);
        sheet_free(&runs[way]);
    }
}

TEST(the_default_plan_keeps_the_damping)
{
    sheet s =
        run_study("", "{model: rigid_body, duration: 10, values: {damping: 0.01, omega_x_0: 1}}");
    assert_near(number(&s, 0, "omega_x"), exp(-0.01 * 10 / 2), 1e-6);
    sheet_free(&s);
}

TEST(an_impossible_draw_marks_only_its_member)
{
    sheet s = run_study("", SPINNING "Izz: {uniform: [-1, 7]}, qw_0: {uniform: [0.998, 1.002]}}\n"
                                     "samples: 200\n");
    size_t sound = 0, last = 0;
    for (size_t row = 0; row < s.rows; row++) {
        const bool possible =
            fabs(number(&s, row, "Izz") - 3) <= 2 && fabs(number(&s, row, "qw_0") - 1) <= 1e-3;
        assert_string_equal(cell(&s, row, "status"), possible ? "ok" : "invalid");
        sound += possible;
        last = possible ? row : last;
    }
    assert_in_range(sound, 25, 75);
    sheet alone =
        run_study("", SPINNING "Izz: %s, qw_0: %s}", cell(&s, last, "Izz"), cell(&s, last, "qw_0"));
    for (size_t i = 0; i < PIVOT_STATES; i++)
        assert_same_bits(number(&s, last, state_names[i]), number(&alone, 0, state_names[i]));
    sheet_free(&alone);
    sheet_free(&s);
}

/* Leaves r.nc. */
static tt_summary *store(const char *yaml)
{
    tt_study *study = NULL;
    tt_summary *summary = NULL;
    tt_options *options = options_from("output=r.nc force=true");
    write_file("study.yaml", yaml);
    assert_ok(tt_study_load("study.yaml", &study, &test_error));
    assert_ok(tt_run(study, options, &summary, &test_error));
    tt_options_free(options);
    tt_study_free(study);
    return summary;
}

TEST(the_summary_has_one_attitude_and_a_remedy)
{
    tt_summary *summary = store(SPINNING "Izz: [4, 9], pitch_0: 1}");
    const char *text = tt_summary_text(summary);
    assert_contains(text, "roll_0");
    assert_null(strstr(text, "qw_0"));
    assert_null(strstr(text, "theta_0"));
    assert_contains(text, "quaternion");
    assert_contains(text, "inertia");
    tt_summary *stored = NULL;
    assert_ok(tt_summary_load("r.nc", &stored, &test_error));
    assert_string_equal(tt_summary_text(stored), text);
    tt_summary_free(stored);
    tt_summary_free(summary);
}

TEST(a_stored_body_replays)
{
    static const char *const studies[] = {
        SPINNING "theta_0: [0.5, 1]}\nrecord: {fastest: max(norm(omega))}",
        "model:\n  body: {motion: free, mass: 2, inertia: [[2, 0.1, 0], [0.1, 3, 0], [0, 0, 4]]}\n"
        "  frame: {rotation: [0, 0.1, 1]}\n  potential: z\n  start: {theta: 1, vx: 1}\n"
        "  loads: [{force: -velocity, at: 'body(0, 0, 1)'}]\n"
        "step: 0.01\nduration: 1\nvalues: {yaw_0: [0.5, 1]}\n",
    };
    for (size_t i = 0; i < TT_COUNT(studies); i++) {
        sheet members = run_study("", "%s", studies[i]);
        tt_summary_free(store(studies[i]));
        assert_replay_ends_as("r.nc", &members, 1);
        sheet_free(&members);
    }
}

/* ---- The model `flight`, as its manual states it, in body axes and by Runge-Kutta ---- */

/* `sign` is 1 from body axes to the world's, and -1 the other way. */
static void rotate(const double *q, double sign, double *v)
{
    double twice[3];
    for (int i = 0; i < 3; i++)
        twice[i] = 2 * (q[1 + (i + 1) % 3] * v[(i + 2) % 3] - q[1 + (i + 2) % 3] * v[(i + 1) % 3]);
    for (int i = 0; i < 3; i++)
        v[i] += sign * q[0] * twice[i] + q[1 + (i + 1) % 3] * twice[(i + 2) % 3] -
                q[1 + (i + 2) % 3] * twice[(i + 1) % 3];
}

static void flight_rates(const double *s, double thrust, double *rates)
{
    const double *q = s, *w = s + 4, z = s[9], d = 0.15, inertia[] = {10, 10.02, 0.06};
    double air[] = {s[10] - 3 - 0.01 * z, s[11] + 2 - 0.02 * z, s[12]};
    rotate(q, -1, air);
    const double flow =
        1.225 * exp(-z / 8500) / 2 * hypot(hypot(air[0], air[1]), air[2]) * M_PI * d * d / 4;
    const double jet[] = {thrust * sin(0.002), thrust * cos(0.002) * sin(0.003),
                          thrust * cos(0.002) * cos(0.003)};
    const double normal[] = {-flow * 10 * air[0], -flow * 10 * air[1], 0};
    const double torque[] = {1.2 * jet[1] + 0.3 * normal[1] - flow * d * d / 2 * 600 * w[0],
                             -1.2 * jet[0] - 0.3 * normal[0] - flow * d * d / 2 * 600 * w[1],
                             -flow * d * d / 2 * 5 * w[2]};
    rates[0] = -(q[1] * w[0] + q[2] * w[1] + q[3] * w[2]) / 2;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        rates[1 + i] = (q[0] * w[i] + q[1 + j] * w[k] - q[1 + k] * w[j]) / 2;
        rates[4 + i] = (torque[i] + (inertia[j] - inertia[k]) * w[j] * w[k]) / inertia[i];
        rates[7 + i] = s[10 + i];
        rates[10 + i] = (jet[i] + normal[i] - flow * 0.45 * air[i]) / 20;
    }
    rotate(q, 1, rates + 10);
    rates[12] -= 9.80665;
}

static void fly(double *s, double thrust, double duration)
{
    static const double reach[] = {0, 0.5, 0.5, 1}, weight[] = {1, 2, 2, 1};
    const int steps = 20000;
    const double h = duration / steps;
    for (int step = 0; step < steps; step++) {
        double rates[STATES] = {0}, sum[STATES] = {0}, at[STATES];
        for (int stage = 0; stage < 4; stage++) {
            for (int i = 0; i < STATES; i++)
                at[i] = s[i] + reach[stage] * h * rates[i];
            flight_rates(at, thrust, rates);
            for (int i = 0; i < STATES; i++)
                sum[i] += weight[stage] * rates[i];
        }
        for (int i = 0; i < STATES; i++)
            s[i] += h * sum[i] / 6;
    }
}

TEST(flight_is_what_its_manual_says)
{
    double wanted[STATES] = {cos(0.1), 0, sin(0.1), 0, 0, 0, 4};
    fly(wanted, 1500, 2.3456);
    fly(wanted, 0, 5 - 2.3456);
    sheet s = run_study("", "model: flight\nmethod: lie6\nstep: 0.005\nduration: 5\n"
                            "values: {Iyy: 10.02, burn_time: 2.3456, misalign_x: 0.002, "
                            "misalign_y: 0.003, wind_x: 3, wind_y: -2, shear_x: 0.01, "
                            "shear_y: 0.02, pitch_0: 0.2, omega_z_0: 4}");
    for (size_t i = 0; i < STATES; i++)
        assert_near(number(&s, 0, state_names[i]), wanted[i], 1e-8);
    sheet_free(&s);
}

TEST(a_body_at_rest_in_still_air_stays_so)
{
    sheet s = run_study("", "model: flight\nstep: 0.1\nduration: 1\nvalues: {thrust: 0, g: 0}");
    assert_string_equal(cell(&s, 0, "status"), "ok");
    for (size_t i = 0; i < STATES; i++)
        assert_near(number(&s, 0, state_names[i]), i == 0, 1e-15);
    assert_near(number(&s, 0, "alpha"), 0, 0);
    sheet_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_ways_give_the_same_attitude),
        cmocka_unit_test(the_default_plan_keeps_the_damping),
        cmocka_unit_test(an_impossible_draw_marks_only_its_member),
        scratch_test(the_summary_has_one_attitude_and_a_remedy),
        scratch_test(a_stored_body_replays),
        cmocka_unit_test(flight_is_what_its_manual_says),
        cmocka_unit_test(a_body_at_rest_in_still_air_stays_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
