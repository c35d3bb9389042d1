/* Loads, potentials and records that jump or kink in time, against closed forms. */
#include "bodies.h"

#include <math.h>
#include <string.h>

#define BALL "body: {motion: free, mass: 1, inertia: [1, 1, 1]}"

#define PULSES                                                                               \
    "{" BALL ", parameters: {tc: 1.0137, w: 1}, loads: [{force: 'world("                     \
    "if(abs(t - tc) < w, 100, 0), max(0, 1 - abs(t - tc)/w), min(t, tc) + abs(t - 2*tc))', " \
    "torque: 'world(max(0, if(sin(t) > 0, 5, 0) - 0.1*t), 0, 0)'}]}"

/* One spring is a potential that is switched on, and the other is a load. */
#define SPRINGS                                                            \
    "{" BALL ", parameters: {k: 0, on_at: -1, c: 0, ramp: 0, couple: 0}, " \
    "potential: 'if(t > on_at, k, 0)*x^2/2 - ramp*t*y + couple*qx*qw', "   \
    "loads: [{force: -c*position}]}"

/* The narrowest has all three of its switches in one step. Between switches the forces are lines,
 * which order 4 follows exactly. */
TEST(pulses_are_located)
{
    const double tc = 1.0137;
    sheet s = run_body(PULSES, "lie4", 3, 300, "w: [0.002, 0.005, 0.25]");
    for (size_t row = 0; row < s.rows; row++) {
        const double w = number(&s, row, "w");
        assert_near(number(&s, row, "vx"), 200 * w, 1e-12);
        assert_near(number(&s, row, "x"), 200 * w * (3 - tc), 1e-12);
        assert_near(number(&s, row, "vy"), w, 1e-12);
        assert_near(number(&s, row, "y"), w * (3 - tc), 1e-12);
        assert_near(number(&s, row, "vz"),
                    tc * (3 - tc / 2) + (pow(2 * tc, 2) + pow(3 - 2 * tc, 2)) / 2, 1e-12);
    }
    sheet_free(&s);
}

/* The gap's slope is constant, but it is no line. Its jump at 0 may cost that jump times a step. */
TEST(a_jump_that_is_not_located_keeps_its_value)
{
    sheet s = run_body(PULSES, "lie4", 3, 300, "w: 1");
    assert_near(number(&s, 0, "omega_x"), 5 * 3 - 0.1 * 3 * 3 / 2, 5 * 0.01);
    sheet_free(&s);
}

/* At the start, inside a step, on a step, and at the very end. */
TEST(a_jump_in_the_potential_counts_as_work)
{
    sheet s = run_body(SPRINGS, "split4", 3, 300, "k: 4, x_0: 1, on_at: [0, 1.0137, 2, 3]");
    for (size_t row = 0; row < s.rows; row++) {
        assert_near(number(&s, row, "x"), cos(2 * (3 - number(&s, row, "on_at"))), 1e-9);
        assert_near(number(&s, row, "energy_error"), 0, 1e-9);
    }
    sheet_free(&s);
}

TEST(a_potential_may_depend_on_time)
{
    sheet s = run_body(SPRINGS, "split4", 3, 300, "ramp: 2");
    assert_near(number(&s, 0, "vy"), 9, 1e-12);
    assert_near(number(&s, 0, "y"), 9, 1e-12);
    assert_near(number(&s, 0, "energy"), 9.0 * 9 / 2 - 2 * 3 * 9, 1e-11);
    assert_near(number(&s, 0, "energy_error"), 0, 1e-8);
    sheet_free(&s);
}

static void linear_momentum_is_kept(void **method)
{
    sheet s =
        run_body(SPRINGS, *method, 1000, 1e4, "couple: 1, omega_y_0: 2, vx_0: 0.3, vz_0: -0.7");
    assert_same_bits(number(&s, 0, "vx"), 0.3);
    assert_same_bits(number(&s, 0, "vz"), -0.7);
    assert_near(number(&s, 0, "z"), -700, 1e-12);
    sheet_free(&s);
}

/* The true motion stays within 1 of the origin. */
static void check_stiff_spring(const char *method, const char *stiffness, int on_at)
{
    sheet s = run_study("",
                        "{model: " SPRINGS ", method: %s, step: 0.1, duration: 5, values: {x_0: 1, "
                        "on_at: %d, %s: {from: 10, to: 1e5, count: 4000, spacing: log}}}",
                        method, on_at, stiffness);
    assert_string_equal(cell(&s, 0, "status"), "ok");
    assert_string_not_equal(cell(&s, s.rows - 1, "status"), "ok");
    for (size_t row = 0; row < s.rows; row++)
        if (strcmp(cell(&s, row, "status"), "ok") == 0)
            assert_near(number(&s, row, "x"), 0, 2);
    sheet_free(&s);
}

static void a_body_that_blows_up_is_not_ok(void **method)
{
    check_stiff_spring(*method, "c", -1);
    check_stiff_spring(*method, "k", -1);
    check_stiff_spring(*method, "k", 1);
}

#define ROUGH                                                                                     \
    "observe: {push: 'if(t < 2, 10, 0)', rest: 'max(0, 1.0137 - t)'}}, step: 0.01, duration: 3, " \
    "record: [max(push), min(push), min(rest)]}"

TEST(an_extreme_does_not_overshoot_a_jump_or_a_kink)
{
    static const char *const studies[] = {
        "{model: {" BALL ", " ROUGH,
        "{model: {coordinates: [x], lagrangian: x_dot^2/2, " ROUGH,
    };
    for (size_t i = 0; i < TT_COUNT(studies); i++) {
        sheet s = run_study("", "%s", studies[i]);
        assert_near(number(&s, 0, "push_max"), 10, 0);
        assert_near(number(&s, 0, "push_min"), 0, 0);
        assert_near(number(&s, 0, "rest_min"), 0, 0);
        sheet_free(&s);
    }
}

/* With no air the forces are constant, and order 2 is exact. */
TEST(the_top_speed_is_at_burn_out)
{
    sheet s = run_study("", "{model: flight, step: 0.1, duration: 4, record: [max(vz)], "
                            "values: {density: 0, g: 10, burn_time: [2.0137, 2.05, 3]}}");
    for (size_t row = 0; row < s.rows; row++)
        assert_near(number(&s, row, "vz_max"), 65 * number(&s, row, "burn_time"), 1e-10);
    sheet_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pulses_are_located),
        cmocka_unit_test(a_jump_that_is_not_located_keeps_its_value),
        cmocka_unit_test(a_jump_in_the_potential_counts_as_work),
        cmocka_unit_test(a_potential_may_depend_on_time),
        BY_METHOD(linear_momentum_is_kept, "lie2"),
        BY_METHOD(linear_momentum_is_kept, "split4"),
        BY_METHOD(a_body_that_blows_up_is_not_ok, "lie2"),
        BY_METHOD(a_body_that_blows_up_is_not_ok, "split4"),
        cmocka_unit_test(an_extreme_does_not_overshoot_a_jump_or_a_kink),
        cmocka_unit_test(the_top_speed_is_at_burn_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
