/* What a body's motion keeps, what it does not depend on, and when it is refused. */
#include "bodies.h"
#include "host/isa.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The shorter run must be long enough to meet nearly the worst error in energy. */
#define FEW_STEPS 1e5
#define MANY_STEPS 1e6
#define MOST_GROWTH 1.01

/* The first member is free of torque. The second is heavy, and too fast to be chaotic. */
static void nothing_drifts(void **method)
{
    static const char values[] =
        "Ixx: 0.6, Iyy: 0.8, Izz: 1, Ixy: 0.05, cg_z: [0, 0.2], theta_0: 0.9, "
        "omega_x_0: 0.2, omega_y_0: 0.3, omega_z_0: 6";
    sheet early = run_body("rigid_body", *method, FEW_STEPS / 100, FEW_STEPS, values);
    sheet late = run_body("rigid_body", *method, MANY_STEPS / 100, MANY_STEPS, values);
    for (size_t row = 0; row < 2; row++) {
        double q[4];
        read_state(&late, row, 4, q);
        assert_near(hypot(hypot(q[0], q[1]), hypot(q[2], q[3])), 1, 1e-15);
        assert_near(number(&late, row, "Lz"), number(&early, row, "Lz"), 1e-11);
        assert_near(number(&late, row, "energy_error"), 0,
                    MOST_GROWTH * number(&early, row, "energy_error") + 1e-11);
    }
    assert_near(number(&late, 0, "Lx"), number(&early, 0, "Lx"), 1e-11);
    assert_near(number(&late, 0, "Ly"), number(&early, 0, "Ly"), 1e-11);
    sheet_free(&early);
    sheet_free(&late);
}

/* The step is coarse, so the two agree only if the method itself knows nothing of the axes. */
static void turned_axes_give_the_same_motion(void **method)
{
    static const double turn[] = {0.1, 0.7, -0.5, 0.5};
    static const double moments[] = {0.6, 0.8, 1};
    double inertia[3][3] = {{0}};
    for (int k = 0; k < 3; k++) {
        double axis[3];
        rotate(turn, (double[]){k == 0, k == 1, k == 2}, axis);
        for (int j = 0; j < 9; j++)
            inertia[j / 3][j % 3] += moments[k] * axis[j / 3] * axis[j % 3];
    }
    double cg[3];
    double omega[3];
    rotate(turn, (double[]){0.1, 0, 0.2}, cg);
    rotate(turn, (double[]){1, -0.5, 2}, omega);
    char values[768];
    snprintf(values, sizeof values,
             "Ixx: %.17g, Iyy: %.17g, Izz: %.17g, Ixy: %.17g, Ixz: %.17g, Iyz: %.17g, cg_x: %.17g, "
             "cg_y: %.17g, cg_z: %.17g, omega_x_0: %.17g, omega_y_0: %.17g, omega_z_0: %.17g, "
             "qw_0: 0.1, qx_0: -0.7, qy_0: 0.5, qz_0: -0.5",
             inertia[0][0], inertia[1][1], inertia[2][2], inertia[0][1], inertia[0][2],
             inertia[1][2], cg[0], cg[1], cg[2], omega[0], omega[1], omega[2]);
    sheet turned = run_body("rigid_body", *method, 3, 30, values);
    sheet plain = run_body("rigid_body", *method, 3, 30,
                           "Ixx: 0.6, Iyy: 0.8, Izz: 1, cg_x: 0.1, cg_z: 0.2, omega_x_0: 1, "
                           "omega_y_0: -0.5, omega_z_0: 2");
    double a[7];
    double b[7];
    double cg_by_plain[3];
    double cg_by_turned[3];
    read_state(&plain, 0, 7, a);
    read_state(&turned, 0, 7, b);
    rotate(turn, a + 4, omega);
    rotate(a, (double[]){0.1, 0, 0.2}, cg_by_plain);
    rotate(b, cg, cg_by_turned);
    for (int k = 0; k < 3; k++) {
        assert_near(b[4 + k], omega[k], 1e-12);
        assert_near(cg_by_turned[k], cg_by_plain[k], 1e-12);
    }
    assert_near(number(&turned, 0, "Lx"), number(&plain, 0, "Lx"), 1e-12);
    sheet_free(&turned);
    sheet_free(&plain);
}

static void a_tiny_quick_body_moves_as_its_twin(void **method)
{
    sheet twin =
        run_body("rigid_body", *method, 3, 30, "g: 10, cg_x: 0.1, omega_y_0: 1, omega_z_0: 2");
    sheet tiny = run_body(
        "rigid_body", *method, 3e-9, 30,
        "Ixx: 2e-40, Iyy: 3e-40, Izz: 4e-40, g: 10, cg_x: 1e-23, omega_y_0: 1e9, omega_z_0: 2e9");
    double q[4];
    read_state(&twin, 0, 4, q);
    assert_near(state_error(&tiny, q, 4), 0, 1e-13);
    sheet_free(&twin);
    sheet_free(&tiny);
}

static void check_second_is_unresolved(const char *method, const char *values)
{
    sheet s =
        run_study("", "{model: rigid_body, method: %s, step: 0.1, duration: 200, values: {%s}}",
                  method, values);
    assert_string_equal(cell(&s, 0, "status"), "ok");
    assert_string_equal(cell(&s, 1, "status"), "unresolved");
    sheet_free(&s);
}

static void a_step_too_coarse_is_unresolved(void **method)
{
    check_second_is_unresolved(*method, "omega_x_0: 1, omega_z_0: [5, 40]");
    check_second_is_unresolved(*method, "theta_0: 0.001, cg_z: [-1, -2000]");
}

/* The first member comes to rest where its energy is 0, which rounding must not be blamed for. */
TEST(damping_too_strong_is_unresolved)
{
    check_second_is_unresolved("lie8", "omega_x_0: 1, damping: [20, 70]");
    check_second_is_unresolved("lie4", "omega_x_0: 1, cg_x: 1, damping: [20, 70]");
}

/* Burn-outs fall in different steps, and some members are too coarse or impossible. */
#define ROCKETS                                                                                    \
    "{model: flight, method: lie4, step: 0.05, duration: 4, samples: %d, record: [max(alpha)], "   \
    "values: {burn_time: {uniform: [1, 3]}, wind_x: {normal: [0, 5]}, Ixy: {uniform: [0, 0.02]}, " \
    "m: {uniform: [-3, 30]}, vz_0: 20, omega_z_0: {uniform: [0, 30]}}}"
#define TOPS                                                                             \
    "{model: rigid_body, method: split8, step: 0.1, duration: 4, samples: %d, values: {" \
    "Ixx: {uniform: [0.5, 5]}, Ixy: [0, 0.1], cg_x: 0.1, omega_z_0: {uniform: [0, 30]}}}"

static void check_same(const char *options, const sheet *rockets, const sheet *tops)
{
    sheet got = run_study(options, ROCKETS, 300);
    assert_same_sheets(&got, rockets);
    sheet_free(&got);
    got = run_study(options, TOPS, 150);
    assert_same_sheets(&got, tops);
    sheet_free(&got);
}

TEST(the_same_bits_everywhere)
{
    sheet rockets = run_study("threads=1", ROCKETS, 300);
    sheet tops = run_study("threads=1", TOPS, 150);
    size_t sound = 0;
    for (size_t row = 0; row < rockets.rows; row++)
        sound += strcmp(cell(&rockets, row, "status"), "ok") == 0;
    assert_in_range(sound, 100, 270);

    for (const char *const *backend = backends; *backend; backend++)
        check_same(*backend, &rockets, &tops);
    setenv("TEETOTUM_ISA", tt_isa_name(TT_BASELINE), 1);
    check_same("threads=3", &rockets, &tops);
    unsetenv("TEETOTUM_ISA");
    for (uint64_t member = 0; member < 8; member++) {
        sheet path = replay_study("", member, 0.73, ROCKETS, 300);
        assert_same_rows(&path, path.rows - 1, &rockets, member);
        sheet_free(&path);
    }
    sheet_free(&rockets);
    sheet_free(&tops);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BY_METHOD(nothing_drifts, "lie2"),
        BY_METHOD(nothing_drifts, "split2"),
        BY_METHOD(turned_axes_give_the_same_motion, "lie2"),
        BY_METHOD(turned_axes_give_the_same_motion, "split2"),
        BY_BOTH_FAMILIES(a_tiny_quick_body_moves_as_its_twin),
        BY_BOTH_FAMILIES(a_step_too_coarse_is_unresolved),
        cmocka_unit_test(damping_too_strong_is_unresolved),
        cmocka_unit_test(the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
