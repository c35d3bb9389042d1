/* What a tolerance promises, and the error that a summary gives, against exact motions. */
#include "output/summary.h"
#include "running.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define W                                                                                   \
    "{model: top, duration: 14, samples: 1000, values: {I1: 0.8, g: 9.81, l: 0.2, theta_0:" \
    " {uniform: [0.6, 1.2]}, psi_dot_0: {uniform: [4, 8]}, phi_dot_0: {uniform: [0, 0.5]}," \
    " theta_dot_0: {uniform: [-0.2, 0.2]}}, "

/* A spring, a runaway or a chaotic particle in two waves: one model, so one compilation. */
#define PARTICLE                                                                    \
    "{model: {coordinates: [x], parameters: {k: 0, drive: 0, cube: 0}, lagrangian:" \
    " x_dot^2/2 - k*x^2/2 + cube*x^3 + drive*(cos(x) + cos(x - t))}, "

static char warning[1024];

static void keep_warning(void *context, const char *message)
{
    (void)context;
    assert_string_equal(warning, "");
    snprintf(warning, sizeof warning, "%s", message);
}

static tt_summary *summarize(const char *choices, const char *yaml)
{
    tt_study *study = NULL;
    tt_summary *summary = NULL;
    tt_options *options = options_from(choices);
    warning[0] = '\0';
    tt_options_on_warning(options, keep_warning, NULL);
    assert_ok(tt_study_parse(yaml, &study, &test_error));
    assert_ok(tt_run(study, options, &summary, &test_error));
    tt_options_free(options);
    tt_study_free(study);
    return summary;
}

/* By rotation matrices, to share nothing with the pilot's own measure. */
typedef struct pose {
    double matrix[9], omega[3];
} pose;

static pose pose_of(const sheet *s, size_t row)
{
    const double cf = cos(number(s, row, "phi"));
    const double sf = sin(number(s, row, "phi"));
    const double ct = cos(number(s, row, "theta"));
    const double st = sin(number(s, row, "theta"));
    const double cp = cos(number(s, row, "psi"));
    const double sp = sin(number(s, row, "psi"));
    const double precession = number(s, row, "phi_dot");
    const double nutation = number(s, row, "theta_dot");
    return (pose){{cf * cp - sf * ct * sp, -cf * sp - sf * ct * cp, sf * st, sf * cp + cf * ct * sp,
                   cf * ct * cp - sf * sp, -cf * st, st * sp, st * cp, ct},
                  {precession * st * sp + nutation * cp, precession * st * cp - nutation * sp,
                   precession * ct + number(s, row, "psi_dot")}};
}

static double distance(const double *a, const double *b, size_t count)
{
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (a[i] - b[i]) * (a[i] - b[i]);
    return sqrt(squares);
}

static double top_error(const sheet *run, size_t row, const sheet *truth, size_t true_row)
{
    const pose a = pose_of(run, row);
    const pose b = pose_of(truth, true_row);
    assert_string_equal(cell(run, row, "status"), "ok");
    return fmax(distance(a.matrix, b.matrix, 9) / sqrt(2),
                distance(a.omega, b.omega, 3) / distance(b.omega, (double[3]){0}, 3));
}

static sheet run_exact_case(const sheet *exact, size_t row, bool turning)
{
    static const char *const inputs[] = {"I1",        "I3",          "m",        "g",
                                         "l",         "phi_0",       "theta_0",  "psi_0",
                                         "phi_dot_0", "theta_dot_0", "psi_dot_0"};
    tt_text values = {0};
    for (size_t i = 0; i < TT_COUNT(inputs); i++)
        tt_text_add(&values, "%s: %s, ", inputs[i], cell(exact, row, inputs[i]));
    const sheet run = run_study("", "{model: top, tolerance: 1e-8, duration: %s, values: {%s}, %s}",
                                cell(exact, row, "t"), values.data,
                                turning ? "record: [min(theta), max(theta)]" : "");
    tt_text_free(&values);
    return run;
}

TEST(every_exact_top_is_met_with_its_turns_and_turning_angles)
{
    sheet exact = sheet_from_file(DATA "top_exact.csv");
    assert_int_equal(exact.rows, 36);
    for (size_t row = 0; row < exact.rows; row++) {
        /* Each top has turned by 14 s. */
        const bool turning = number(&exact, row, "t") == 14;
        sheet run = run_exact_case(&exact, row, turning);
        assert_near(top_error(&run, 0, &exact, row), 0, 1e-8);
        assert_near(number(&run, 0, "phi"), number(&exact, row, "phi"), 1e-5);
        assert_near(number(&run, 0, "psi"), number(&exact, row, "psi"), 1e-5);
        const double highest = number(&exact, row, "theta_max");
        if (turning) {
            assert_near(number(&run, 0, "theta_max"), highest, 1e-8 * highest);
            assert_near(number(&run, 0, "theta_min"), number(&exact, row, "theta_min"),
                        1e-8 * highest);
        }
        sheet_free(&run);
    }
    sheet_free(&exact);
}

TEST(nearly_all_of_w_meets_each_tolerance)
{
    sheet truth = run_study("", W "method: gauss8, step: 0.02}");
    for (int digits = 3; digits <= 10; digits++) {
        const double tolerance = pow(10, -digits);
        sheet run = run_study("", W "tolerance: 1e-%d}", digits);
        size_t met = 0;
        double worst = 0;
        for (size_t row = 0; row < run.rows; row++) {
            const double error = top_error(&run, row, &truth, row);
            met += error <= tolerance;
            worst = fmax(worst, error);
        }
        print_message("1e-%d: %zu of %zu meet it; the worst has %.2f of it\n", digits, met,
                      run.rows, worst / tolerance);
        assert_true(met >= 990);
        assert_true(worst < 10 * tolerance);
        assert_true(worst > tolerance / 1000); /* or the plan is wasteful */
        sheet_free(&run);
    }
    sheet_free(&truth);
}

TEST(the_plan_is_the_same_everywhere_and_is_stored)
{
    tt_summary *first = summarize("threads=1 output=r.nc", W "tolerance: 1e-4}");
    assert_string_equal(warning, "");
    assert_contains(first->text, "0.0001 is met");
    tt_summary *other = summarize("threads=2 precision=single", W "tolerance: 1e-4}");
    assert_string_equal(other->plan.method->name, first->plan.method->name);
    assert_int_equal(other->plan.steps, first->plan.steps);
    tt_summary *stored = NULL;
    assert_ok(tt_summary_load("r.nc", &stored, &test_error));
    assert_string_equal(stored->text, first->text);

    sheet run = run_study("", W "tolerance: 1e-4}");
    sheet replay = replay_study("", 777, 14, W "tolerance: 1e-4}");
    assert_same_rows(&run, 777, &replay, replay.rows - 1);
    sheet_free(&run);
    sheet_free(&replay);
    tt_summary_free(first);
    tt_summary_free(other);
    tt_summary_free(stored);
}

/* One member in 3000 is a million times as stiff as the others. */
TEST(the_pilot_finds_the_hardest_member_and_the_time_scale)
{
    tt_text table = {0};
    tt_text_add(&table, "k\nnan\n");
    for (int row = 1; row < 3000; row++)
        tt_text_add(&table, "%s\n", row == 2345 ? "1e24" : "1e18");
    write_file("k.csv", table.data);
    tt_text_free(&table);
    sheet run = run_study("", "{model: oscillator, duration: 1e-9, table: k.csv}");
    assert_string_equal(cell(&run, 0, "status"), "invalid");
    assert_near(number(&run, 2345, "x"), cos(1000), 1e-6);
    sheet_free(&run);
}

TEST(a_given_method_is_kept)
{
    tt_summary *s = summarize("", "{model: oscillator, method: leapfrog, duration: 10}");
    assert_string_equal(s->plan.method->name, "trapezoid");
    assert_near(s->statistics[1].mean, cos(10), 1e-6);
    assert_true(fabs(s->statistics[1].mean - cos(10)) > 1e-8);
    tt_summary_free(s);
}

TEST(a_typed_model_meets_it_beside_a_member_that_blows_up)
{
    sheet run = run_study("", PARTICLE "tolerance: 1e-9, duration: 20,"
                                       " values: {x_0: 1, cube: [0, 5], k: [1, 9]}}");
    assert_near(number(&run, 0, "x"), cos(20), 1e-9);
    assert_near(number(&run, 1, "x_dot"), -3 * sin(60), 3e-9);
    assert_string_not_equal(cell(&run, 2, "status"), "ok");
    sheet_free(&run);
}

#define KICKED                                                                       \
    "{model: {coordinates: [x], parameters: {on: 1e9, A: 0}, lagrangian: x_dot^2/2," \
    " forces: {x: 'if(t > on, 1, 0) + A*exp(-((t - 37.5)/0.02)^2)'}}, "

/* Steps that were all powers of two would miss the first, and agree on the second's wrong time. */
TEST(a_brief_push_and_a_jump_are_not_stepped_over)
{
    sheet run = run_study("", KICKED "duration: 100, values: {A: 10}}");
    assert_near(number(&run, 0, "x_dot"), 0.2 * sqrt(M_PI), 1e-6);
    sheet_free(&run);

    run = run_study("", KICKED "duration: 10, tolerance: 1e-13, values: {on: 5.005}}");
    assert_near(number(&run, 0, "x"), 4.995 * 4.995 / 2, 1e-12);
    sheet_free(&run);

    run = run_study("", KICKED "duration: 10, method: gauss8, step: 0.1, values: {on: 4.003}}");
    assert_near(number(&run, 0, "x"), 5.997 * 5.997 / 2, 1e-12);
    sheet_free(&run);
}

TEST(a_stop_on_a_grid_and_a_damped_body_meet_it)
{
    sheet run = run_study("", "{model: oscillator, tolerance: 1e-9, duration: 100, stop: x < 0,"
                              " values: {k: {from: 1, to: 400, count: 200}}}");
    for (size_t row = 0; row < run.rows; row++)
        assert_near(number(&run, row, "t") * sqrt(number(&run, row, "k")) / M_PI_2, 1, 1e-9);
    sheet_free(&run);
    run = run_study("", "{model: rigid_body, duration: 10, values: {damping: 0.01, omega_x_0: 1}}");
    assert_near(number(&run, 0, "omega_x"), exp(-0.05), 1e-6);
    sheet_free(&run);
}

TEST(members_that_fail_are_not_said_to_meet_it)
{
    tt_summary *s = summarize("", "{model: oscillator, duration: 10, values: {k: [1, 1e12]}}");
    assert_contains(s->text, "but NOT by the 1 that failed");
    tt_summary_free(s);
    s = summarize("precision=single",
                  "{model: oscillator, duration: 1, values: {k: 1e40, m: 1e40}}");
    assert_contains(s->text, "could not be checked");
    tt_summary_free(s);
}

/* The axis passes 0.078 rad from the pole, where phi_dot has a spike narrower than a step. */
TEST(the_mean_of_a_tops_rate_holds_near_a_pole)
{
#define PASSING                                                                     \
    "{model: top, method: %s, step: %g, duration: 14, record: {drift: 'mean(%s)'}," \
    " values: {phi_0: 2, theta_0: 1, theta_dot_0: 1, psi_dot_0: 0.1}}"
    sheet coarse = run_study("", PASSING, "split8", 0.1, "phi_dot");
    sheet summed = run_study("", PASSING, "gauss8", 1e-3, "phi_dot + 1");
    assert_near(number(&coarse, 0, "drift"), number(&summed, 0, "drift") - 1, 1e-8);
    sheet_free(&coarse);
    sheet_free(&summed);
}

TEST(what_cannot_be_met_is_said)
{
    static const struct {
        const char *choices, *study, *cause, *reached;
    } cases[] = {
        {"", PARTICLE "duration: 2000, values: {drive: 0.3, x_0: 3, x_dot_0: 0.5}}", "chaos",
         "too large to estimate"},
        {"", "{model: top, tolerance: 1e-18, duration: 14}", "rounding", "about"},
        {"precision=single", W "tolerance: 1e-9}", "single precision", "about"},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        tt_summary *s = summarize(cases[i].choices, cases[i].study);
        assert_contains(warning, cases[i].cause);
        assert_contains(warning, cases[i].reached);
        assert_contains(s->text, "is NOT met");
        assert_false(s->accuracy.cut_short);
        tt_summary_free(s);
    }
}

/* Midpoint's phase lags by t h^2 / 12. The second run is long enough to use coarser steps. */
TEST(a_fixed_step_has_its_error_estimated)
{
    static const char *const studies[] = {"{model: oscillator, step: 0.01, duration: 11}",
                                          "{model: oscillator, step: 1e-3, duration: 344}"};
    for (size_t i = 0; i < TT_COUNT(studies); i++) {
        tt_summary *s = summarize("", studies[i]);
        const double t = s->plan.duration;
        const double error =
            fmax(fabs(s->statistics[1].mean - cos(t)), fabs(s->statistics[2].mean + sin(t)));
        assert_near(s->accuracy.largest, error, 0.1 * error);
        tt_summary_free(s);
    }
    tt_summary *s = summarize("", "{model: oscillator, step: 0.1, duration: 5000}");
    assert_contains(s->text, "too large to estimate");
    tt_summary_free(s);
}

TEST(a_very_long_run_is_followed_part_of_the_way)
{
    tt_summary *s =
        summarize("", "{model: oscillator, method: leapfrog, step: 1e-3, duration: 1e4}");
    const double lag = s->accuracy.until * 1e-6 / 24;
    assert_true(s->accuracy.until > 0 && s->accuracy.until < 1e4);
    assert_near(s->accuracy.largest, 0.85 * lag, 0.16 * lag); /* by where in its swing it is */
    assert_contains(s->text, "That is at t =");
    tt_summary_free(s);
}

static int cancel(void *context, double done, double total)
{
    (void)total;
    *(double *)context = done;
    return 1;
}

TEST(the_pilot_can_be_interrupted)
{
    tt_study *study = NULL;
    tt_options *options = options_from("");
    double done = -1;
    tt_options_on_progress(options, cancel, &done);
    assert_ok(tt_study_parse("{model: top, duration: 1e6}", &study, &test_error));
    assert_fails(tt_run(study, options, NULL, &test_error), TT_CANCELLED, "interrupted");
    assert_same_bits(done, 0.0);
    tt_options_free(options);
    tt_study_free(study);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_exact_top_is_met_with_its_turns_and_turning_angles),
        cmocka_unit_test(nearly_all_of_w_meets_each_tolerance),
        scratch_test(the_plan_is_the_same_everywhere_and_is_stored),
        scratch_test(the_pilot_finds_the_hardest_member_and_the_time_scale),
        cmocka_unit_test(a_given_method_is_kept),
        cmocka_unit_test(a_typed_model_meets_it_beside_a_member_that_blows_up),
        cmocka_unit_test(a_brief_push_and_a_jump_are_not_stepped_over),
        cmocka_unit_test(a_stop_on_a_grid_and_a_damped_body_meet_it),
        cmocka_unit_test(members_that_fail_are_not_said_to_meet_it),
        cmocka_unit_test(the_mean_of_a_tops_rate_holds_near_a_pole),
        cmocka_unit_test(what_cannot_be_met_is_said),
        cmocka_unit_test(a_fixed_step_has_its_error_estimated),
        cmocka_unit_test(a_very_long_run_is_followed_part_of_the_way),
        cmocka_unit_test(the_pilot_can_be_interrupted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
