/* The keys `verify` and `tolerance`, what they add to a result, and its bits everywhere. */
#include "host/isa.h"
#include "output/summary.h"
#include "running.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Frequencies over two decades, so that members need very different steps. */
#define SPRINGS                                                                                \
    "{model: oscillator, duration: 9, values: {k: {from: 0.01, to: 100, count: 150, spacing: " \
    "log}}, "
#define WATCHED SPRINGS "method: rk8, record: [max(x_dot), std(x)], stop: x > 0.99 and t > 4}"

static double spring_error(const sheet *s, size_t row)
{
    return fabs(number(s, row, "x") - cos(9 * sqrt(number(s, row, "k"))));
}

static void check_same(const char *options, const sheet *wanted)
{
    sheet got = run_study(options, WATCHED);
    assert_same_sheets(&got, wanted);
    sheet_free(&got);
}

TEST(adaptive_members_have_the_same_bits_everywhere)
{
    sheet wanted = run_study("threads=1", WATCHED);
    assert_true(number(&wanted, 149, "steps_tried") > 5 * number(&wanted, 0, "steps_tried"));
    check_same("threads=3", &wanted);
#ifndef __SANITIZE_ADDRESS__
    for (const char *const *backend = backends; *backend; backend++)
        check_same(*backend, &wanted);
    for (tt_isa isa = TT_BASELINE; isa < TT_ISAS; isa++) {
        setenv("TEETOTUM_ISA", tt_isa_name(isa), 1);
        if (tt_isa_available(isa))
            check_same("", &wanted);
    }
    unsetenv("TEETOTUM_ISA");
#endif

    tt_summary_free(summarize_study("output=r.nc", WATCHED));
    for (uint64_t member = 0; member < wanted.rows; member += 37) {
        sheet path = replay_study("", member, 0.13, WATCHED);
        assert_same_rows(&path, path.rows - 1, &wanted, member);
        sheet_free(&path);
        assert_replay_ends_as("r.nc", &wanted, member);
    }
    sheet_free(&wanted);
}

TEST(a_replay_between_adaptive_steps_is_on_the_motion)
{
    sheet path = replay_study("", 149, 0.037, SPRINGS "method: rk8, tolerance: 1e-9}");
    assert_int_equal(path.rows, 245);
    for (size_t row = 0; row < path.rows; row++)
        assert_near(number(&path, row, "x"), cos(10 * number(&path, row, "t")), 1e-9);
    sheet_free(&path);
}

TEST(with_a_step_verifying_changes_no_result_and_gives_the_true_error)
{
    sheet plain = run_study("", SPRINGS "step: 0.002}");
    sheet verified = run_study("", SPRINGS "step: 0.002, verify: each}");
    assert_int_equal(verified.columns, plain.columns + 2);
    for (size_t row = 0; row < plain.rows; row++) {
        assert_string_equal(cell(&verified, row, "x_dot"), cell(&plain, row, "x_dot"));
        const double w = sqrt(number(&plain, row, "k"));
        const double fastest = 9 * w < M_PI_2 ? w * sin(9 * w) : w;
        const double error = fmax(spring_error(&plain, row),
                                  fabs(number(&plain, row, "x_dot") + w * sin(9 * w)) / fastest);
        assert_near(number(&verified, row, "estimated_error"), error, 0.1 * error);
    }
    sheet_free(&plain);
    sheet_free(&verified);
}

TEST(bounds_are_absolute_and_hold_only_their_outputs)
{
    sheet loose = run_study("", SPRINGS "tolerance: {x: 1e-3}}");
    sheet tight = run_study("", SPRINGS "tolerance: {x: 1e-10, energy: 1}}");
    for (size_t row = 0; row < loose.rows; row++) {
        assert_true(spring_error(&loose, row) <= 1e-3 && spring_error(&tight, row) <= 1e-10);
        assert_true(number(&tight, row, "estimated_error") <= 1);
    }
    assert_true(number(&tight, 149, "steps_tried") > 3 * number(&loose, 149, "steps_tried"));
    sheet_free(&loose);

    tt_summary *made = summarize_study("output=r.nc", SPRINGS "tolerance: {x: 1e-10, energy: 1}}");
    tt_summary *stored = NULL;
    assert_ok(tt_summary_load("r.nc", &stored, &test_error));
    assert_string_equal(stored->text, made->text);
    assert_contains(made->text, "{x: 1e-10, energy: 1} is met by each");
    assert_replay_ends_as("r.nc", &tight, 140);
    sheet_free(&tight);
    tt_summary_free(made);
    tt_summary_free(stored);
}

TEST(the_summary_says_which_method_and_which_check)
{
    tt_summary *s = summarize_study("", SPRINGS "verify: sample, method: rk8}");
    assert_contains(s->text, "rk8 (not variational)");
    assert_contains(s->text, "only a sample");
    assert_int_equal(s->design->column_count, s->design->output_count);
    tt_summary_free(s);

    s = summarize_study("", SPRINGS "method: variational}");
    assert_false(s->plan.method->adaptive);
    assert_null(strstr(s->text, "rk8"));
    assert_contains(s->json, "\"unmet\": 0");
    tt_summary_free(s);
}

/* Rounding alone moves the phase of the fastest members by more than this. */
TEST(members_that_cannot_meet_it_are_counted_and_keep_their_place)
{
    sheet rows = run_study("", SPRINGS "method: rk8, tolerance: 2e-15}");
    tt_summary *s = summarize_study("", SPRINGS "method: rk8, tolerance: 2e-15}");
    size_t unmet = 0;
    size_t first = 0;
    for (size_t row = rows.rows; row-- > 0;) {
        const bool over = number(&rows, row, "estimated_error") > 2e-15;
        unmet += over;
        first = over ? row : first;
    }
    assert_in_range(unmet, 1, rows.rows - 1);
    assert_int_equal(s->accuracy.unmet, unmet);
    assert_int_equal(s->accuracy.first_unmet, first);
    assert_int_equal(s->statistics[TT_FIRST_STATE_OUTPUT].count, rows.rows);
    assert_contains(s->text, "rounding");
    assert_contains(s->json, "\"tolerance_met\": false");
    tt_summary_free(s);
    sheet_free(&rows);
}

/* This top is at a cusp whenever it is checked, so that its angular velocity seems to have no
 * scale. */
TEST(a_quantity_that_is_small_at_each_check_keeps_its_scale)
{
    sheet s = replay_study("", 613559, 14,
                           "{model: top, method: split4, tolerance: 1e-3, duration: 14, values:"
                           " {theta_0: {from: 10 deg, to: 80 deg, count: 1000}, psi_dot_0: {from: "
                           "3, to: 10, count: 1000}}}");
    assert_true(number(&s, 0, "estimated_error") <= 1e-3);
    sheet_free(&s);
}

TEST(a_stiff_member_ends_early_and_is_told_why)
{
    sheet rows = run_study("", "{model: oscillator, duration: 10, values: {k: [1, 2, 1e14]}}");
    assert_string_equal(cell(&rows, 2, "status"), "unresolved");
    assert_true(number(&rows, 2, "steps_tried") < 1e5);
    assert_near(number(&rows, 0, "x"), cos(10), 1e-6);
    sheet_free(&rows);
    tt_summary *s =
        summarize_study("", "{model: oscillator, duration: 10, values: {k: [1, 2, 1e14]}}");
    assert_contains(s->text, "stiff");
    tt_summary_free(s);
}

TEST(a_name_of_the_users_own_hides_a_new_column)
{
    sheet s = run_study("", "{model: oscillator, duration: 4, record: {steps_tried: min(x)}}");
    assert_near(number(&s, 0, "steps_tried"), -1, 1e-6);
    assert_string_equal(s.cells[s.columns - 1], "estimated_error");
    sheet_free(&s);
}

TEST(bad_keys_are_refused_by_name)
{
    static const char *const cases[][2] = {
        {"verify: all", "verify must be each or sample, not 'all'"},
        {"tolerance: {xx: 1}", "there is no output 'xx'; did you mean 'x'?"},
        {"tolerance: {x: 0}", "a tolerance must be positive"},
        {"tolerance: {}", "tolerance names no output"},
        {"tolerance: {energy_error: 1}", "energy_error is itself an error"},
        {"tolerance: 5", "name the output"},
        {"method: variationel", "did you mean 'variational'?"},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        char yaml[128];
        tt_study *study = NULL;
        snprintf(yaml, sizeof yaml, "{model: oscillator, duration: 1, %s}", cases[i][0]);
        assert_ok(tt_study_parse(yaml, &study, &test_error));
        assert_fails(tt_run(study, NULL, NULL, &test_error), TT_INPUT_ERROR, cases[i][1]);
        tt_study_free(study);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(adaptive_members_have_the_same_bits_everywhere),
        cmocka_unit_test(a_replay_between_adaptive_steps_is_on_the_motion),
        cmocka_unit_test(with_a_step_verifying_changes_no_result_and_gives_the_true_error),
        scratch_test(bounds_are_absolute_and_hold_only_their_outputs),
        cmocka_unit_test(the_summary_says_which_method_and_which_check),
        cmocka_unit_test(members_that_cannot_meet_it_are_counted_and_keep_their_place),
        cmocka_unit_test(a_quantity_that_is_small_at_each_check_keeps_its_scale),
        cmocka_unit_test(a_stiff_member_ends_early_and_is_told_why),
        cmocka_unit_test(a_name_of_the_users_own_hides_a_new_column),
        cmocka_unit_test(bad_keys_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
