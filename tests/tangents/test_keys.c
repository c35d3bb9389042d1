/* The keys `derivatives` and `lyapunov`: their columns, their bits, and what they refuse. */
#include "running.h"

#include <math.h>
#include <stdlib.h>

#define STUDY                                                                                     \
    "{model: oscillator, duration: 6, %s, samples: %d, record: [max(x), mean(x)], lyapunov: all," \
    " values: {k: {uniform: [1, 9]}, x_0: {uniform: [0.4, 2]}, c: 0.1},"                          \
    " events: {wall: {when: x < -0.3, set: {x_dot: -0.7*x_dot}}, top: {when: x_dot < 0, keep: "   \
    "x}},"                                                                                        \
    " derivatives: {of: [x, x_max, x_mean, top_x], by: [k, x_0]}}"

enum {
    MEMBERS = 70
};

static void check_bits(const char *plan, const char *options, int members)
{
    sheet wanted = run_study("threads=1", STUDY, plan, MEMBERS);
    sheet got = run_study(options, STUDY, plan, members);
    for (size_t row = 0; row < got.rows; row++)
        assert_same_rows(&got, row, &wanted, row);
    assert_true(isfinite(number(&got, 0, "dx_max_dk") + number(&got, 0, "megno")));
    sheet_free(&wanted);
    sheet_free(&got);
}

TEST(neighbours_and_back_ends_change_no_bit)
{
    check_bits("step: 0.05", "threads=2", 3);
    for (const char *const *backend = backends + 1; *backend; backend++)
        check_bits("step: 0.05", *backend, 3);
}

/* A replay reports at many times on the way. */
TEST(a_stored_result_replays)
{
    static const char *const plans[] = {"step: 0.05", "method: rk8, tolerance: 1e-7"};
    for (size_t k = 0; k < TT_COUNT(plans); k++) {
        sheet s = run_study("output=a.nc force=true", STUDY, plans[k], 9);
        assert_replay_ends_as("a.nc", &s, 7);
        sheet replayed = replay_study("", 5, 0.07, STUDY, plans[k], 9);
        assert_string_equal(cell(&replayed, replayed.rows - 1, "dx_max_dk"),
                            cell(&s, 5, "dx_max_dk"));
        assert_string_equal(cell(&replayed, replayed.rows - 1, "megno"), cell(&s, 5, "megno"));
        sheet_free(&replayed);
        sheet_free(&s);
    }
}

/* The motion rests at the top of a hill, and its tangents outgrow every number. */
TEST(a_derivative_that_overflows_fails_no_member)
{
    sheet s = run_study("", "%s",
                        "{model: {states: {x: {rate: 8*x}}}, duration: 100, step: 0.01, "
                        "derivatives: {}, lyapunov: 1}");
    assert_string_equal(cell(&s, 0, "status"), "ok");
    assert_true(isnan(number(&s, 0, "dx_dx_0")));
    assert_near(number(&s, 0, "lyapunov_1"), log(1.04 / 0.96) / 0.01, 1e-12);
    assert_near(number(&s, 0, "megno"), number(&s, 0, "lyapunov_1") * 100 / 2, 1e-9);
    sheet_free(&s);
}

static void refuses(const char *keys, const char *words)
{
    char yaml[512];
    tt_study *study = NULL;
    uint64_t members = 0;
    snprintf(yaml, sizeof yaml, "{duration: 1, %s}", keys);
    assert_ok(tt_study_parse(yaml, &study, &test_error));
    assert_fails(tt_study_members(study, &members, &test_error), TT_INPUT_ERROR, words);
    tt_study_free(study);
}

TEST(bad_requests_are_named)
{
    refuses("model: oscillator, derivatives: x", "must be like 'derivatives: {of:");
    refuses("model: oscillator, derivatives: {wrt: k}", "unknown key 'wrt'");
    refuses("model: oscillator, derivatives: {of: []}", "'of' must be a list of names");
    refuses("model: oscillator, derivatives: {of: xdot}", "did you mean 'x_dot'");
    refuses("model: oscillator, derivatives: {by: x}", "did you mean 'x_0'");
    refuses("model: oscillator, derivatives: {of: energy_error}", "has no derivative");
    refuses("model: oscillator, derivatives: {by: [k, k]}", "column 'dx_dk'");
    refuses("model: oscillator, values: {c: k/2}, derivatives: {by: c}",
            "c is k/2, so it cannot change");
    refuses("model: {states: {x: {rate: floor(t)}}}, lyapunov: 1", "jumps of a floor or a mod");
    refuses("model: oscillator, derivatives: {}, stop: \"mod(t, 3) > 1\"",
            "jumps of a floor or a mod");
    refuses("model: oscillator, lyapunov: 3", "only 2 Lyapunov exponents");
    refuses("model: rigid_body, lyapunov: 7", "only 6 Lyapunov exponents");
    refuses("model: oscillator, lyapunov: true", "a number of exponents, or 'all'");
    refuses("model: oscillator, lyapunov: 1, record: {megno: max(x)}", "column 'megno'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbours_and_back_ends_change_no_bit),
        scratch_test(a_stored_result_replays),
        cmocka_unit_test(a_derivative_that_overflows_fails_no_member),
        cmocka_unit_test(bad_requests_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
