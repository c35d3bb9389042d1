/* Records, save times and partial steps. */
#include "running.h"

#include <math.h>
#include <unistd.h>

TEST(the_last_save_point_is_there)
{
    static const double steps[] = {0.1, 0.2, 0.3};
    static const double durations[] = {0.6, 0.9, 1, 3, 14};
    for (size_t i = 0; i < TT_COUNT(steps) * TT_COUNT(durations); i++) {
        const double step = steps[i % 3];
        const double duration = durations[i / 3];
        sheet end = run_study("output=r.csv force=true",
                              "{model: top, step: %g, duration: %g, save: {every: %g}}", step,
                              duration, step);
        sheet path = sheet_from_file("r.trajectory.csv");
        assert_int_equal(path.rows, (size_t)ceil(duration / step - 1e-9) + 1);
        assert_same_bits(number(&path, path.rows - 1, "t"), duration);
        assert_same_bits(number(&path, path.rows - 1, "phi"), number(&end, 0, "phi"));
        sheet_free(&end);
        sheet_free(&path);
    }
}

TEST(a_partial_step_is_a_shorter_step)
{
    sheet path = replay_study("", 0, 0.004, "{model: top, step: 0.01, duration: 1}");
    sheet fine = replay_study("", 0, 0.004, "{model: top, step: 0.0001, duration: 1}");
    sheet one = run_study("", "{model: top, step: 0.004, duration: 0.004}");
    static const char *const columns[] = {"phi", "theta", "psi", "phi_dot", "theta_dot", "psi_dot"};
    assert_int_equal(path.rows, 251);
    for (size_t i = 0; i < TT_COUNT(columns); i++) {
        assert_near(number(&path, 1, columns[i]), number(&one, 0, columns[i]), 1e-14);
        for (size_t row = 0; row < path.rows; row++)
            assert_near(number(&path, row, columns[i]), number(&fine, row, columns[i]), 1e-4);
    }
    sheet_free(&path);
    sheet_free(&fine);
    sheet_free(&one);
}

TEST(saving_changes_no_result_and_agrees_with_replay)
{
    const char *study = "model: top\nstep: 0.01\nduration: 2\nvalues: {psi_dot_0: [5, 0, 7, 3]}\n";
    sheet plain = run_study("", "%s", study);
    sheet saving = run_study("output=r.csv", "%ssave: {every: 0.123, members: [3, 2]}", study);
    sheet saved = sheet_from_file("r.trajectory.csv");
    sheet replayed = replay_study("", 3, 0.123, "%s", study);
    assert_same_sheets(&plain, &saving);
    assert_int_equal(saved.rows, 2 * replayed.rows);
    for (size_t row = 0; row < replayed.rows; row++) {
        assert_string_equal(cell(&saved, replayed.rows + row, "member"), "3");
        assert_string_equal(cell(&saved, replayed.rows + row, "t"), cell(&replayed, row, "t"));
        assert_string_equal(cell(&saved, replayed.rows + row, "psi"), cell(&replayed, row, "psi"));
    }
    sheet_free(&plain);
    plain = run_study("output=r.csv force=true", "%s", study);
    assert_int_equal(access("r.trajectory.csv", F_OK), -1);
    sheet_free(&plain);
    sheet_free(&saving);
    sheet_free(&saved);
    sheet_free(&replayed);
}

TEST(averages_are_the_trapezoid_rule_over_the_steps)
{
    sheet path = replay_study("", 0, 0,
                              "{model: top, step: 0.01, duration: 3, values: {phi_0: 1e6},"
                              " record: {phi_dot_mean: mean(1*phi_dot), phi_dot_std: std(phi_dot),"
                              " phi_std: std(phi), phi_dot_min: min(phi_dot)}}");
    const size_t last = path.rows - 1;
    static const char *const names[][2] = {{"phi", "phi_std"}, {"phi_dot", "phi_dot_std"}};
    long double mean = 0;
    for (size_t i = 0; i < TT_COUNT(names); i++) {
        long double squares = 0;
        mean = 0;
        for (size_t row = 0; row <= last; row++)
            mean += (row % last ? 1.0L : 0.5L) * number(&path, row, names[i][0]) / last;
        for (size_t row = 0; row <= last; row++)
            squares +=
                (row % last ? 1.0L : 0.5L) * powl(number(&path, row, names[i][0]) - mean, 2) / last;
        assert_near(number(&path, last, names[i][1]), (double)sqrtl(squares), 1e-11);
    }
    assert_near(number(&path, last, "phi_dot_mean"), (double)mean, 1e-14);
    sheet_free(&path);
}

/* The squares of these energies are beyond a float at both ends. */
TEST(deviations_hold_at_any_scale)
{
    static const double scales[] = {1, 0x1p90, 0x1p-90};
    double wanted = 0;
    for (size_t i = 0; i < TT_COUNT(scales); i++) {
        sheet s = run_study("precision=single",
                            "{model: top, step: 0.2, duration: 14, record: [std(energy)],"
                            " values: {I1: 2*%.17g, I3: %.17g, m: %.17g}}",
                            scales[i], scales[i], scales[i]);
        wanted = i == 0 ? number(&s, 0, "energy_std") : wanted;
        assert_near(number(&s, 0, "energy_std") / scales[i] / wanted, 1, 1e-5);
        sheet_free(&s);
    }
}

/* The turning angle of the closed form is 1.04183736. The steps of 0.1 straddle it. */
TEST(extremes_are_refined_between_steps)
{
    sheet path = replay_study(
        "", 0, 0, "{model: top, step: 0.1, duration: 2, record: [max(theta), min(theta)]}");
    sheet dense = replay_study("", 0, 0.001, "{model: top, step: 0.1, duration: 2}");
    double at_steps = 0;
    double between = 0;
    for (size_t row = 0; row < path.rows; row++)
        at_steps = fmax(at_steps, number(&path, row, "theta"));
    for (size_t row = 0; row < dense.rows; row++)
        between = fmax(between, number(&dense, row, "theta"));
    assert_true(between - at_steps > 1e-4);
    assert_near(number(&path, path.rows - 1, "theta_max"), between, (between - at_steps) / 10);
    assert_near(number(&path, path.rows - 1, "theta_min"), 42 * M_PI / 180, 1e-5);
    sheet_free(&path);
    sheet_free(&dense);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_last_save_point_is_there),
        cmocka_unit_test(a_partial_step_is_a_shorter_step),
        scratch_test(saving_changes_no_result_and_agrees_with_replay),
        cmocka_unit_test(averages_are_the_trapezoid_rule_over_the_steps),
        cmocka_unit_test(deviations_hold_at_any_scale),
        cmocka_unit_test(extremes_are_refined_between_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
