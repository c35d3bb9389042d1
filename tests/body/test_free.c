/* A free body with every kind of load at once, in a world that turns about a tilted axis. */
#include "bodies.h"

#include <math.h>

/* The model's axes are those of the reference, turned by `a` about x. */
#define MODEL                                                                                    \
    "{body: {motion: free, mass: 2, inertia: [[1, Ixy, Ixz], [Ixy, Iyy, Iyz], [Ixz, Iyz, 3.5 - " \
    "Iyy]]}, "                                                                                   \
    "parameters: {k: 0.2, burn: 1.2345, a: 0}, frame: {rotation: [0.3, -0.4, 0.7]}, "            \
    "define: {c: cos(a), s: sin(a), Ixy: 0.1*c - 0.05*s, Ixz: -0.1*s - 0.05*c, "                 \
    "Iyy: 1.5*c^2 + 0.4*c*s + 2*s^2, Iyz: 0.5*c*s + 0.2*(c^2 - s^2), "                           \
    "ex: 'body(1, 0, 0)', ey: 'body(0, c, -s)', ez: 'body(0, s, c)', arm: 0.1*ex - 0.3*ez, "     \
    "pw: qw*cos(a/2) + qx*sin(a/2), px: qx*cos(a/2) - qw*sin(a/2), "                             \
    "air: 'velocity + cross(omega, arm) - world(1, 0, 0.2*x)'}, "                                \
    "potential: '3*z + 0.3*x*y*cos(t) + 0.8*dot(world(0, 1, 0), 0.2*ex + ez) + 0.5*px*pw*z', "   \
    "loads: [{force: -k*norm(air)*air, at: arm}, "                                               \
    "{force: 'if(t < burn, ey + 3*ez, 0)', at: 'world(0.1, 0.2, 0)'}, "                          \
    "{torque: 'world(0.1, 0, 0) - k*omega'}]}"
#define START \
    "yaw_0: 0.3, pitch_0: -0.7, omega_x_0: 1, x_0: 1, y_0: 2, z_0: -1, vx_0: 0.5, vz_0: 1, "
#define PLAIN START "roll_0: 1.1, omega_y_0: -0.5, omega_z_0: 2"
#define STUDY(values) \
    "{model: " MODEL ", method: lie6, step: 0.02, duration: 4, values: {" values "}}"

/* At t = 4, from Euler's and Newton's equations with Coriolis and centrifugal terms. By SciPy's
 * DOP853 at a tolerance of 1e-13, restarted at burn-out. */
static const double with_drag[] = {
    -0.726940535282, -0.673718417183, 0.055333756601,  -0.120826850877, 1.412973391668,
    0.260260460453,  1.225326441154,  -1.256953445331, -4.002157882948, -3.811055162432,
    -3.457300671801, -1.001664514524, -1.271352389869};
static const double without_drag[] = {
    -0.377264842507, -0.643157019069, -0.098981065907, -0.658956019794, 1.659836001925,
    0.782053285667,  1.273844746690,  -4.612588065560, -3.051383864154, -2.722868863435,
    -5.582833386565, 1.899271476477,  0.237344650316};

static void check_against(const double *wanted, const char *method, const char *values)
{
    sheet s = run_body(MODEL, method, 4, 400, values);
    assert_near(state_error(&s, wanted, 13), 0, 1e-10);
    assert_near(number(&s, 0, "energy_error"), 0, 1e-10);
    sheet_free(&s);
}

TEST(both_families_meet_the_reference)
{
    check_against(with_drag, "lie6", PLAIN);
    check_against(without_drag, "split6", PLAIN ", k: 0");
}

/* The step is coarse, so the two agree only if the method itself knows nothing of the axes. */
TEST(turned_axes_give_the_same_motion)
{
    sheet plain = run_body(MODEL, "lie6", 4, 40, PLAIN);
    sheet turned =
        run_body(MODEL, "lie6", 4, 40,
                 START "a: acos(0.8), roll_0: 1.1 + acos(0.8), omega_y_0: 0.8, omega_z_0: 1.9");
    double p[13];
    read_state(&plain, 0, 13, p);
    const double c = sqrt(0.9), s = sqrt(0.1); /* of half the turn */
    const double wanted[] = {c * p[0] - s * p[1],
                             c * p[1] + s * p[0],
                             c * p[2] + s * p[3],
                             c * p[3] - s * p[2],
                             p[4],
                             0.8 * p[5] + 0.6 * p[6],
                             0.8 * p[6] - 0.6 * p[5],
                             p[7],
                             p[8],
                             p[9],
                             p[10],
                             p[11],
                             p[12]};
    assert_near(state_error(&turned, wanted, 13), 0, 1e-12);
    sheet_free(&plain);
    sheet_free(&turned);
}

/* 1800 substeps, each rounded to 1e-7 of values near 4. */
TEST(single_precision_meets_it_to_its_rounding)
{
    sheet s = run_study("precision=single", STUDY(PLAIN));
    assert_string_equal(cell(&s, 0, "status"), "ok");
    assert_near(state_error(&s, with_drag, 13), 0, 1e-4);
    sheet_free(&s);
}

TEST(the_same_bits_on_every_back_end)
{
    static const char study[] = STUDY(PLAIN ", burn: [0.51, 1.2345, 2], k: [0, 0.2]");
    sheet wanted = run_study("threads=1", "%s", study);
    for (const char *const *backend = backends; *backend; backend++) {
        sheet got = run_study(*backend, "%s", study);
        assert_same_sheets(&got, &wanted);
        sheet_free(&got);
    }
    sheet_free(&wanted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_families_meet_the_reference),
        cmocka_unit_test(turned_axes_give_the_same_motion),
        cmocka_unit_test(single_precision_meets_it_to_its_rounding),
        cmocka_unit_test(the_same_bits_on_every_back_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
