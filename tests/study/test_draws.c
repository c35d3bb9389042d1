#include "kernels/sampling/random.h"
#include "studies.h"
#include "study/draws/distribution.h"

#include <math.h>
#include <stdlib.h>

enum {
    SAMPLES = 40000
};

static double share_from(uint64_t words)
{
    return ((double)(words >> 12) + 0.5) * 0x1p-52;
}

/* The first two words of Random123's published answers for Philox4x32-10, and FNV's for FNV-1a. */
TEST(known_answers)
{
    assert_same_bits(tt_draw_share(0, 0, 0), share_from(0x6627e8d5e169c58d));
    assert_same_bits(tt_draw_share(UINT64_MAX, UINT64_MAX, UINT64_MAX),
                     share_from(0x408f276d41c83b0e));
    assert_same_bits(tt_draw_share(0x299f31d0a4093822, 0x85a308d3243f6a88, 0x0370734413198a2e),
                     share_from(0xd16cfe0994fdcceb));
    assert_int_equal(tt_draw_stream("a"), 0xaf63dc4c8601ec8c);
    assert_int_equal(tt_draw_stream("foobar"), 0x85944171f73967e8);
}

static double *draws_of(const char *value)
{
    tt_text yaml = {0};
    tt_text_add(&yaml, TOP "samples: %d\nvalues: {g: %s}\n", SAMPLES, value);
    tt_design *design = design_of(yaml.data);
    double *draws = column_of(design, "g", 0, SAMPLES);
    tt_design_free(design);
    tt_text_free(&yaml);
    return draws;
}

static int compare(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Kolmogorov and Smirnov's test at the 0.1% level. Frees the shares. */
static void check_uniform(double *shares)
{
    qsort(shares, SAMPLES, sizeof *shares, compare);
    assert_true(shares[0] > 0 && shares[SAMPLES - 1] < 1);
    for (int i = 0; i < SAMPLES; i++)
        assert_near(shares[i], (i + 0.5) / SAMPLES, 1.95 / sqrt(SAMPLES));
    free(shares);
}

TEST(uniform_draws)
{
    double *draws = draws_of("{uniform: [-3, 5]}");
    for (int i = 0; i < SAMPLES; i++)
        draws[i] = (draws[i] + 3) / 8;
    check_uniform(draws);
}

TEST(normal_moments)
{
    double *draws = draws_of("{normal: [5, 0.1]}");
    const double moments[] = {0, 1, 0, 3};
    const double variances[] = {1, 2, 15, 96};
    for (int k = 0; k < 4; k++) {
        double sum = 0;
        for (int i = 0; i < SAMPLES; i++)
            sum += pow((draws[i] - 5) / 0.1, k + 1);
        assert_near(sum / SAMPLES, moments[k], 4 * sqrt(variances[k] / SAMPLES));
    }
    free(draws);
}

/* Through libm's erfc, each draw must give back the very share that it was made from. */
static void check_normal(const char *value, double low, double high)
{
    double *draws = draws_of(value);
    const double side = low > 5 ? 1 / (2 * M_SQRT2) : -1 / (2 * M_SQRT2);
    const double first = erfc(side * (low - 5));
    const double last = erfc(side * (high - 5));
    for (int i = 0; i < SAMPLES; i++) {
        draws[i] = (erfc(side * (draws[i] - 5)) - first) / (last - first);
        assert_near(draws[i], tt_draw_share(1, (uint64_t)i, tt_draw_stream("g")), 1e-11);
    }
    check_uniform(draws);
}

TEST(normal_draws_within_any_bounds)
{
    check_normal("{normal: [5, 2]}", -HUGE_VAL, HUGE_VAL);
    check_normal("{normal: [5, 2], bounds: [-inf, inf]}", -HUGE_VAL, HUGE_VAL);
    check_normal("{normal: [5, 2], bounds: [4, 9]}", 4, 9);
    check_normal("{normal: [5, 2], bounds: [−inf, +inf]}", -HUGE_VAL, HUGE_VAL);
    check_normal("{normal: [5, 2], bounds: [0, .inf]}", 0, HUGE_VAL);
    check_normal("{normal: [5, 2], bounds: [23, 25]}", 23, 25);
    check_normal("{normal: [5, 2], bounds: [73, 1000]}", 73, 1000);
    check_normal("{normal: [5, 2], bounds: [-1000, -63]}", -1000, -63);
}

TEST(a_distribution_may_have_no_width)
{
    const char *const values[] = {"{uniform: [2, 2]}", "{normal: [2, 0]}",
                                  "{normal: [2, 0], bounds: [2, 3]}"};
    for (size_t i = 0; i < TT_COUNT(values); i++) {
        double *draws = draws_of(values[i]);
        for (int k = 0; k < SAMPLES; k++)
            assert_same_bits(draws[k], 2);
        free(draws);
    }
}

TEST(a_draw_depends_on_seed_sample_and_name_alone)
{
    tt_design *few = design_of(TOP "samples: 10\nvalues: {g: {uniform: [0, 1]}}\n");
    tt_design *reseeded = design_of(TOP "seed: 4294967297\nvalues: {g: {uniform: [0, 1]}}\n");
    tt_design *many = design_of(TOP "samples: 40000\nvalues: {m: {uniform: [0, 1]}, l: [1, 2], "
                                    "g: {uniform: [0, 1]}}\n");
    assert_same_bits(input_of(many, "g", 7), input_of(few, "g", 7));
    assert_same_bits(input_of(many, "g", SAMPLES + 7), input_of(few, "g", 7));
    assert_true(input_of(reseeded, "g", 0) != input_of(few, "g", 0));

    double *g = column_of(many, "g", 0, SAMPLES);
    double *m = column_of(many, "m", 0, SAMPLES);
    double covariance = 0;
    for (int i = 0; i < SAMPLES; i++)
        covariance += (g[i] - 0.5) * (m[i] - 0.5) / SAMPLES;
    assert_near(12 * covariance, 0, 4 / sqrt(SAMPLES));
    free(g);
    free(m);
    tt_design_free(few);
    tt_design_free(reseeded);
    tt_design_free(many);
}

TEST(impossible_distributions_are_refused)
{
    const refusal refusals[] = {
        {TOP "values: {g: {uniform: [2, 1]}}", "low is above high"},
        {TOP "values: {g: {uniform: [-1e308, 1e308]}}", "too wide"},
        {TOP "values: {g: {uniform: 1}}", "expected uniform: [low, high]"},
        {TOP "values: {g: {uniform: [0, 1], bounds: [0, 1]}}", "unknown key 'bounds'"},
        {TOP "values: {g: {nromal: [0, 1]}}", "did you mean 'normal'?"},
        {TOP "values: {g: {normal: [0, 0,1]}}", "expected normal: [mean, sd]"},
        {TOP "values: {g: {normal: [0, -1]}}", "sd must not be negative"},
        {TOP "values: {g: {normal: [0, 1], count: 3}}", "unknown key 'count'"},
        {TOP "values: {g: {normal: [0, 1], bounds: [1]}}", "expected bounds: [low, high]"},
        {TOP "values: {g: {normal: [0, 1], bounds: [1, 1]}}", "must be below"},
        {TOP "values: {g: {normal: [0, 1], bounds: [40, 41]}}", "more than 35 sd"},
        {TOP "values: {g: {normal: [0, 0], bounds: [1, 2]}}", "more than 35 sd"},
        {TOP "values: {g: {normal: [0, 1e20], bounds: [1, 2]}}", "too close together"},
    };
    check_refusals(refusals, TT_COUNT(refusals));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_answers),
        cmocka_unit_test(uniform_draws),
        cmocka_unit_test(normal_moments),
        cmocka_unit_test(normal_draws_within_any_bounds),
        cmocka_unit_test(a_distribution_may_have_no_width),
        cmocka_unit_test(a_draw_depends_on_seed_sample_and_name_alone),
        cmocka_unit_test(impossible_distributions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
