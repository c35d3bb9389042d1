/* Switches inside a model, and the jump condition, against closed forms. */
#include "running.h"

#include <math.h>
#include <string.h>

#define BALL "body: {motion: free, mass: 1, inertia: [1, 1, 1]}"

/* For a duration of 3, where the method is exact. */
static const char *const plans[] = {"step: 3", "step: 0.3", "step: 0.03", "step: 0.003",
                                    "tolerance: 1e-9"};

TEST(a_step_in_the_potential_refracts_or_reflects)
{
    for (size_t plan = 0; plan < TT_COUNT(plans); plan++) {
        sheet s =
            run_study("",
                      "model: {coordinates: [x, y], parameters: {U: 0, c: 0}, "
                      "lagrangian: \"(x'^2 + y'^2)/2 - if(x > c*t, U, 0)\"}\n%s\nduration: 3\n"
                      "values: {c: [0, 0.25], U: [-1, 0.2, 0.6], x_0: -1, x_dot_0: 1, y_dot_0: 2}",
                      plans[plan]);
        for (size_t row = 0; row < s.rows; row++) {
            const double c = number(&s, row, "c");
            const double square = (1 - c) * (1 - c) - 2 * number(&s, row, "U");
            const double relative = square > 0 ? sqrt(square) : c - 1;
            assert_string_equal(cell(&s, row, "status"), "ok");
            assert_near(number(&s, row, "x_dot"), c + relative, 1e-12);
            assert_near(number(&s, row, "x"), 3 * c + relative * (3 - 1 / (1 - c)), 1e-12);
            assert_near(number(&s, row, "y"), 6, 1e-12);
        }
        sheet_free(&s);
    }
}

TEST(each_surface_of_a_corner_has_its_own_jump)
{
    for (size_t plan = 0; plan < TT_COUNT(plans); plan++) {
        sheet s =
            run_study("",
                      "model: {coordinates: [x, y], parameters: {U: 0}, start: {x_dot: 1, y_dot: "
                      "1}, lagrangian: "
                      "\"(x'^2 + y'^2)/2 - if(x > 1, U, 0) - if(y > 1, U, 0) - if(t > 1, 5, 0)"
                      " - if(2*x > 2, 9, 0) + if(4*x > 4, 9, 0)\"}\n%s\nduration: 3\nvalues: {U: "
                      "[0.1, 0.3, 0.7]}\n"
                      "events: {escape: {when: x > 1}}",
                      plans[plan]);
        for (size_t row = 0; row < s.rows; row++) {
            const double square = 1 - 2 * number(&s, row, "U");
            assert_near(number(&s, row, "x_dot"), square > 0 ? sqrt(square) : -1, 1e-12);
            assert_near(number(&s, row, "y_dot"), square > 0 ? sqrt(square) : -1, 1e-12);
            assert_near(number(&s, row, "escape_count"), square > 0, 0);
        }
        sheet_free(&s);
    }
}

TEST(a_momentum_may_have_a_kink_but_no_jump)
{
    const char *study = "model: {coordinates: [x], start: {x_dot: 1}, lagrangian: \"x'^2/2 - x + "
                        "%s\"}\nduration: 3";
    sheet s = run_study("", study, "1e-3*abs(x')");
    assert_string_equal(cell(&s, 0, "status"), "unresolved");
    assert_near(number(&s, 0, "t"), 1, 1e-9);
    sheet_free(&s);

    s = run_study("", study, "x'*abs(x')/4"); /* a mass of 1.5 going up, and 0.5 coming down */
    assert_string_equal(cell(&s, 0, "status"), "ok");
    assert_near(number(&s, 0, "x_dot"), -3, 1e-9);
    sheet_free(&s);
}

TEST(a_thin_wall_is_not_passed_through)
{
    for (size_t plan = 0; plan < TT_COUNT(plans); plan++) {
        sheet s = run_study("",
                            "model: {coordinates: [x], start: {x: -1.01, x_dot: 1}, lagrangian: "
                            "'x_dot^2/2 - if(abs(x) < 0.01, 100, 0)'}\n%s\nduration: 3",
                            plans[plan]);
        assert_near(number(&s, 0, "x"), -2.01, 1e-12);
        assert_near(number(&s, 0, "x_dot"), -1, 1e-12);
        sheet_free(&s);
    }
}

static sheet run_finely(const char *lagrangian, const char *rest)
{
    return run_study("", "{model: {coordinates: [x], lagrangian: '%s'}, method: gauss6, %s}",
                     lagrangian, rest);
}

TEST(a_jump_in_the_mass_keeps_the_energy_or_the_momentum)
{
    sheet s = run_finely("(1 + 3*(x > 1))*(1 + (t > 2))*x_dot^2/2",
                         "step: 0.7, duration: 3, values: {x_dot_0: 1}");
    assert_near(number(&s, 0, "x_dot"), 0.25, 1e-13);
    assert_near(number(&s, 0, "x"), 1.75, 1e-13);
    assert_near(number(&s, 0, "energy_error"), 0, 1e-13);
    sheet_free(&s);
}

TEST(the_energy_need_not_be_quadratic)
{
    sheet s = run_finely("-sqrt(1 - x_dot^2) - 0.2*sign(x)",
                         "step: 0.5, duration: 9, values: {x_0: -1, x_dot_0: [0.6, 0.8]}");
    assert_near(number(&s, 0, "x_dot"), -0.6, 1e-12);
    assert_near(number(&s, 1, "x_dot"), sqrt(1 - pow(5.0 / 3 - 0.4, -2)), 1e-12);
    sheet_free(&s);
}

TEST(a_member_at_rest_on_a_kink_stays_there)
{
    sheet s = run_finely("x_dot^2/2 - abs(x)", "step: 0.7, duration: 6, values: {x_0: [0, 0.5]}");
    assert_string_equal(cell(&s, 0, "status"), "ok");
    assert_same_bits(number(&s, 0, "x"), 0);
    assert_near(number(&s, 1, "x"), -0.5, 1e-12);
    sheet_free(&s);
}

/* Hertz's contact lasts 2.943275 times the depth over the speed. */
TEST(a_branch_need_have_no_value_beyond_its_switch)
{
    static const char *const forms[] = {"x_dot^2/2 - if(x < 0, (-x)^2.5, 0)/2",
                                        "x_dot^2/2 - max(-x, 0)^2.5/2 + 0*if(x > 9, log(x), 0)"};
    for (size_t i = 0; i < TT_COUNT(forms); i++) {
        sheet s = run_finely(forms[i], "step: 0.003, duration: 5, values: {x_0: 1, x_dot_0: -1}");
        assert_near(number(&s, 0, "x_dot"), 1, 1e-7);
        assert_near(number(&s, 0, "x"), 4 - 2.943275, 1e-6);
        sheet_free(&s);
    }
}

TEST(a_pulse_is_met_at_any_step)
{
    static const char *const fine[] = {"tolerance: 1e-9", "method: gauss8\nstep: 0.25",
                                       "method: gauss8\nstep: 0.01"};
    for (size_t plan = 0; plan < TT_COUNT(fine); plan++) {
        sheet s = run_study("",
                            "model: {coordinates: [x], lagrangian: x'^2/2 - x^2/2, forces: {x: "
                            "\"-x' + if(t > 0.606 and t < 0.606 + 0.1, 1, 0)\"}}\n"
                            "%s\nduration: 10\nrecord: [max(x)]",
                            fine[plan]);
        assert_near(number(&s, 0, "x_max"), 0.054606544, 1e-9);
        sheet_free(&s);
    }
}

TEST(a_bodys_load_may_switch_with_its_velocity)
{
    for (size_t plan = 0; plan < TT_COUNT(plans); plan++) {
        sheet s =
            run_study("",
                      "model: {" BALL ", loads: [{force: 'world(0, 0, if(vz < 0, -7, -9.81))'}]}\n"
                      "%s\nduration: 3\nsamples: 200\nvalues: {vz_0: {uniform: [5, 6]}}",
                      plans[plan]);
        for (size_t row = 0; row < s.rows; row++) {
            const double rise = number(&s, row, "vz_0") / 9.81;
            assert_string_equal(cell(&s, row, "status"), "ok");
            assert_near(number(&s, row, "z"), 9.81 * rise * rise / 2 - 3.5 * pow(3 - rise, 2),
                        1e-11);
        }
        sheet_free(&s);
    }
}

TEST(a_body_does_not_pass_a_jump_in_its_potential)
{
    tt_summary *summary = summarize_study(
        "", "{model: {" BALL ", parameters: {U: 0}, potential: 'if(x > 1, U + (x - 1)^2, 0)'}, "
            "step: 0.01, duration: 2, values: {vx_0: 1, U: [0, 0.01]}}");
    assert_contains(tt_summary_text(summary), "1 ok, 1 unresolved");
    assert_contains(tt_summary_text(summary), "member 1: the member has met a jump");
    tt_summary_free(summary);
}

/* In the inertial frame it is at rest, and then is given a speed along the world's z axis. */
TEST(a_body_restarts_in_a_turning_world)
{
    sheet s = run_study("", "{model: {" BALL ", frame: {rotation: [0, 0, 0.7]}}, step: 0.1, "
                            "duration: 3, values: {x_0: 2, vy_0: -1.4, omega_z_0: -0.7}, "
                            "events: {kick: {when: vx < -1, set: {vz: 1}}}}");
    assert_near(number(&s, 0, "kick_t"), asin(1 / 1.4) / 0.7, 1e-12);
    assert_near(number(&s, 0, "x"), 2 * cos(2.1), 1e-12);
    assert_near(number(&s, 0, "qz"), -sin(1.05), 1e-12);
    assert_near(number(&s, 0, "z"), 3 - number(&s, 0, "kick_t"), 1e-12);
    sheet_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_step_in_the_potential_refracts_or_reflects),
        scratch_test(each_surface_of_a_corner_has_its_own_jump),
        scratch_test(a_momentum_may_have_a_kink_but_no_jump),
        scratch_test(a_thin_wall_is_not_passed_through),
        scratch_test(a_jump_in_the_mass_keeps_the_energy_or_the_momentum),
        scratch_test(the_energy_need_not_be_quadratic),
        scratch_test(a_member_at_rest_on_a_kink_stays_there),
        scratch_test(a_branch_need_have_no_value_beyond_its_switch),
        scratch_test(a_pulse_is_met_at_any_step),
        scratch_test(a_bodys_load_may_switch_with_its_velocity),
        scratch_test(a_body_does_not_pass_a_jump_in_its_potential),
        scratch_test(a_body_restarts_in_a_turning_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
