/* Derivatives through events, switches and stops, and those of records. */
#include "tangents/differences.h"

#define STEPS "method: gauss6\nstep: 0.05\n"

TEST(through_impacts_timers_and_a_stop)
{
    check_differences((differencing){
        STEPS "duration: 9\nmodel:\n  coordinates: [x]\n  lagrangian: m*x'^2/2 - 2*x^2\n"
              "  parameters: {m: 1, e: 1, wall: 0, period: 1}\n  forces: {x: u}\n"
              "  states: {u: {start: 0.1}}\n"
              "events:\n  hit: {when: x < wall + t/100, set: {x_dot: -e*x_dot}, keep: [x_dot]}\n"
              "  control: {every: period, set: {u: u/2 - x/4 + top_count/10}}\n"
              "  top: {when: x_dot < 0, delay: e/8, keep: [x, energy]}\n"
              "stop: t > 5 and x < 0.4 and x_dot < 0\n"
              "record: {high: max(x), low: min(x_dot), average: mean(x_dot^3), spread: std(x)}",
        (const char *[]){"t", "x", "x_dot", "u", "hit_t", "hit_x_dot", "hit_count", "top_t",
                         "top_x", "top_energy", "control_t", "high", "low", "average", "spread",
                         NULL},
        (nominal[]){{"m", 1.1},
                    {"e", 0.9},
                    {"wall", -0.3},
                    {"period", 1.3},
                    {"x_0", 0.8},
                    {"x_dot_0", 0.5},
                    {"u_0", 0.1},
                    {0}},
        .tolerance = 1e-7, .compares_bits = true});
}

/* It is refracted at one step in the potential and reflected at another, and feels dry friction. */
TEST(through_switches)
{
    check_differences((differencing){
        STEPS
        "duration: 6\nmodel:\n  coordinates: [x, y]\n  parameters: {step: 1, mu: 1, edge: 0}\n"
        "  lagrangian: (x'^2 + y'^2 - x^2 - 2*y^2)/2 - if(x + y/3 < edge, step, 0) - if(y < -0.3, "
        "9, 0)\n"
        "  forces: {x: -mu*sign(x')}\nvalues: {y_0: 0.6}\n"
        "record: {near: min(abs(x - 0.1) + y/5), share: mean(x > edge)}",
        (const char *[]){"x", "y", "x_dot", "y_dot", "near", "share", NULL},
        (nominal[]){
            {"step", 0.1}, {"mu", 0.02}, {"edge", 0.2}, {"x_0", 1.5}, {"y_dot_0", 0.1}, {0}},
        .tolerance = 1e-7, .perturbation = 2e-5});
}

/* The switch is crossed at once and at no speed, so its time varies without bound. */
TEST(a_kink_that_is_left_from_rest_changes_nothing)
{
    sheet s = run_study("", "%s",
                        STEPS "duration: 2\nderivatives: {}\nmodel: {coordinates: [x], "
                              "lagrangian: \"x'^2/2 + x\", forces: {x: \"-max(x, 0)^2/1e20\"}}");
    assert_near(number(&s, 0, "dx_dx_0"), 1, 1e-12);
    assert_near(number(&s, 0, "dx_dx_dot_0"), 2, 1e-12);
    assert_near(number(&s, 0, "dx_dot_dx_0"), 0, 1e-12);
    sheet_free(&s);
}

/* Each rate has an infinite slope at the start, where nothing has varied yet. */
TEST(a_cusp_at_the_start_spoils_nothing)
{
    check_differences(
        (differencing){"method: rk8\nstep: 0.1\nduration: 1\nmodel:\n  parameters: {a: 1, p: 1}\n"
                       "  states: {x: {rate: sqrt(a*t) + t^p}, h: {rate: a - sqrt(h)/4}}",
                       (const char *[]){"x", "h", NULL},
                       (nominal[]){{"a", 2}, {"p", 1.5}, {"x_0", 0.5}, {0}}, .tolerance = 1e-9});
}

/* The end, the start and the discard all move, and in the second study time runs backward. */
TEST(derived_values_and_times_follow)
{
    static const char *const durations[] = {"3*pi/w", "-3*pi/w"};
    for (size_t k = 0; k < TT_COUNT(durations); k++) {
        char study[512];
        snprintf(study, sizeof study,
                 STEPS "model: {coordinates: [x], parameters: {w: 1}, lagrangian: \"x'^2/2 + "
                       "cos(x) + x*cos(w*t)\"}\n"
                       "values: {x_dot_0: sqrt(2*(E + cos(x_0)))}\nduration: %s\nstart_time: "
                       "t0\ndiscard: 1.1/w\n"
                       "record: [max(x), min(x), mean(x)]\nevents: {kick: {every: 2/w, set: "
                       "{x_dot: x_dot/2}}}",
                 durations[k]);
        check_differences((differencing){
            study, (const char *[]){"t", "x", "x_dot", "x_max", "x_min", "x_mean", "kick_t", NULL},
            (nominal[]){{"E", 0.2}, {"w", 1.7}, {"x_0", 0.5}, {"t0", 0.3}, {0}},
            .tolerance = 1e-7});
    }
}

/* x' = a x grows at the rate a(t), whose mean after t = 2 is all that counts. */
TEST(exponents_begin_after_the_discard)
{
    sheet s = run_study(
        "", "%s",
        STEPS "model: {states: {x: {rate: t*x}}}\nduration: 5\ndiscard: 2.01\nlyapunov: 1");
    assert_near(number(&s, 0, "lyapunov_1"), (2.01 + 5) / 2, 1e-8);
    sheet_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(through_impacts_timers_and_a_stop),
        cmocka_unit_test(through_switches),
        cmocka_unit_test(a_kink_that_is_left_from_rest_changes_nothing),
        cmocka_unit_test(a_cusp_at_the_start_spoils_nothing),
        cmocka_unit_test(derived_values_and_times_follow),
        cmocka_unit_test(exponents_begin_after_the_discard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
