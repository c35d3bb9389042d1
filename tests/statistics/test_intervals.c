/* Whether intervals hold the truth as often as they say, and Sobol indices. */
#include "output/summary.h"
#include "running.h"

#include <math.h>

/* The motion is beside the point: the record is a function of the draws. */
#define ONE_STEP "{model: oscillator, step: 1e-3, duration: 1e-3, sampler: %s, seed: %d, "

static const char *const samplers[] = {"random", "lhs", "sobol"};

static const tt_statistic *last_of(const tt_summary *s)
{
    return &s->statistics[s->design->output_count - 1];
}

/* A product of two uniform numbers has mean 1/4, and is below z with chance z (1 - ln z). With 200
 * seeds, an honest interval misses more than 19 times once in 400. */
static void check_coverage(const char *sampler, const char *grid, int most_hits, double widest)
{
    enum {
        SEEDS = 200
    };
    int hits = 0, median_hits = 0;
    double width = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        tt_summary *s = summarize_study(
            "threads=1",
            ONE_STEP "samples: 256, record: {f: max(x_0*x_dot_0)},"
                     " values: {%s x_0: {uniform: [0, 1]}, x_dot_0: {uniform: [0, 1]}}}",
            sampler, seed, grid);
        const tt_statistic *f = last_of(s);
        hits += fabs(f->mean - 0.25) <= f->interval;
        median_hits +=
            f->quantile_lows[TT_MEDIAN] <= 0.18668231 && 0.18668231 <= f->quantile_highs[TT_MEDIAN];
        width += f->interval / SEEDS;
        assert_true(isinf(f->quantile_highs[TT_QUANTILES - 1]));
        tt_summary_free(s);
    }
    print_message("%s %s %d and %d of %d, +/- %.4f\n", sampler, grid, hits, median_hits, SEEDS,
                  width);
    assert_in_range(hits, 181, most_hits);
    assert_in_range(median_hits, 181, SEEDS);
    assert_true(width < widest);
}

TEST(intervals_are_honest_for_each_sampler)
{
    check_coverage("random", "", 198, 0.028);
    check_coverage("lhs", "", 200, 0.028);
    check_coverage("sobol", "", 200, 0.008);
}

TEST(grid_points_that_share_draws_do_not_narrow_them)
{
    check_coverage("random", "k: [1, 2, 3, 4, 5, 6],", 198, 0.035);
}

/* Replicates often count the same few members in a tail, and then have no spread. */
TEST(they_hold_for_a_rare_event_under_sobol)
{
    int hits = 0;
    for (int seed = 0; seed < 100; seed++) {
        tt_summary *s = summarize_study(
            "threads=1",
            ONE_STEP "samples: 1024, record: {f: max(x_0 > 2.2)}, values: {x_0: {normal: [0, 1]}}}",
            "sobol", seed);
        hits += fabs(last_of(s)->mean - erfc(2.2 / M_SQRT2) / 2) <= last_of(s)->interval;
        tt_summary_free(s);
    }
    assert_in_range(hits, 95, 100);
}

TEST(a_sweep_has_none)
{
    tt_summary *s = summarize_study("", ONE_STEP "values: {k: [1, 2, 3]}}", "random", 1);
    assert_true(isnan(last_of(s)->interval) && isnan(last_of(s)->quantile_lows[TT_MEDIAN]));
    tt_summary_free(s);
}

/* The function of Ishigami and Homma with a = 7 and b = 0.1, beside a draw with no effect. */
TEST(ishigamis_indices_come_out_under_each_sampler)
{
    static const double first[] = {0, 0, 0.3139, 0.4424};
    static const double total[] = {0, 0.2437, 0.5576, 0.4424};
    for (size_t i = 0; i < TT_COUNT(samplers); i++) {
        tt_summary *s = summarize_study(
            "",
            ONE_STEP
            "samples: 65536, sensitivity: [f],"
            " record: {f: max(1e9 + sin(x_0) + 7*sin(x_dot_0)^2 + 0.1*(c - pi)^4*sin(x_0))},"
            " values: {k: {uniform: [1, 2]}, c: {uniform: [0, 2*pi]}, x_0: {uniform: [-pi, pi]}, "
            "x_dot_0: {uniform: [-pi, pi]}}}",
            samplers[i], 1);
        assert_int_equal(s->sensitivity_samples, 65536);
        assert_int_equal(tt_summary_members(s), 65536);
        for (size_t draw = 0; draw < TT_COUNT(first); draw++) {
            const tt_indices *got = &s->indices[draw];
            print_message("%s: %.4f +/- %.4f, %.4f +/- %.4f\n", samplers[i], got->first,
                          got->first_interval, got->total, got->total_interval);
            assert_near(got->first, first[draw], fmin(0.02, 2 * got->first_interval + 5e-5));
            assert_near(got->total, total[draw], fmin(0.02, 2 * got->total_interval + 5e-5));
            assert_true(got->first_interval < 0.02 && got->total_interval < 0.02);
        }
        tt_summary_free(s);
    }
}

TEST(samples_with_a_failed_run_are_left_out_and_said_to_be)
{
    tt_summary *s = summarize_study(
        "",
        ONE_STEP
        "samples: 4000, sensitivity: [x], values: {m: {uniform: [-1, 3]}, x_0: {normal: [0, 1]}}}",
        "random", 1);
    assert_near((double)s->sensitivity_samples / 4000, 0.75 * 0.75, 0.03);
    assert_near(s->indices[1].total, 1, 1e-3);
    assert_contains(s->text, "BIASED");
    tt_summary_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_are_honest_for_each_sampler),
        cmocka_unit_test(grid_points_that_share_draws_do_not_narrow_them),
        cmocka_unit_test(they_hold_for_a_rare_event_under_sobol),
        cmocka_unit_test(a_sweep_has_none),
        cmocka_unit_test(ishigamis_indices_come_out_under_each_sampler),
        cmocka_unit_test(samples_with_a_failed_run_are_left_out_and_said_to_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
