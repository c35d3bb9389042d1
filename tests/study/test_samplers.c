/* Each sampler's marginals and strata. */
#include "kernels/math/normal_share.h"
#include "kernels/sampling/sobol.h"
#include "studies.h"
#include "study/draws/moments.h"
#include "study/draws/sampler.h"

#include <stdlib.h>

enum {
    SAMPLES = 4096
};

static tt_design *sampled(int sampler, uint64_t samples, int seed, const char *values)
{
    tt_text yaml = {0};
    tt_text_add(&yaml, TOP "sampler: %s\nsamples: %.0f\nseed: %d\nvalues: {%s}\n",
                tt_sampler_names[sampler], (double)samples, seed, values);
    tt_design *design = design_of(yaml.data);
    tt_text_free(&yaml);
    return design;
}

#define TWO_SHARES "m: {uniform: [0, 1]}, g: {uniform: [0, 1]}"

static int compare(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static const char *const marginals[] = {
    "g: {uniform: [-3, 5]}",      "g: {normal: [5, 2]}",
    "g: {lognormal: [1, 0.5]}",   "g: {triangular: [1, 2, 5]}",
    "g: {triangular: [1, 1, 5]}", "g: {rayleigh: 3}",
    "g: {exponential: 3}",        "g: {normal: [0, 1], bounds: [0, inf]}",
    "g: {weibull: [0.7, 3]}"};

static double share_below(size_t marginal, double x)
{
    const double shares[] = {(x + 3) / 8,
                             erfc((5 - x) / 2 / M_SQRT2) / 2,
                             erfc((1 - log(x)) / 0.5 / M_SQRT2) / 2,
                             x < 2 ? (x - 1) * (x - 1) / 4 : 1 - (5 - x) * (5 - x) / 12,
                             1 - (5 - x) * (5 - x) / 16,
                             -expm1(-x * x / 18),
                             -expm1(-x / 3),
                             erf(x / M_SQRT2),
                             -expm1(-pow(x / 3, 0.7))};
    return shares[marginal];
}

/* Kolmogorov and Smirnov's test at the 0.1% level, or else what the strata guarantee: a point
 * may be anywhere in its own, which under sobol it shares with one of each other replicate. */
TEST(marginals_match_their_distribution_functions)
{
    const double gaps[] = {1.95 / sqrt(SAMPLES), 0.5 / SAMPLES, (TT_REPLICATES - 0.5) / SAMPLES};
    for (int sampler = 0; tt_sampler_names[sampler]; sampler++) {
        for (size_t m = 0; m < TT_COUNT(marginals); m++) {
            tt_design *design = sampled(sampler, SAMPLES, 1, marginals[m]);
            double *x = column_of(design, "g", 0, SAMPLES);
            qsort(x, SAMPLES, sizeof *x, compare);
            for (int i = 0; i < SAMPLES; i++)
                assert_near(share_below(m, x[i]), (i + 0.5) / SAMPLES, gaps[sampler]);
            free(x);
            tt_design_free(design);
        }
    }
}

TEST(moments_match_closed_forms)
{
    const double wanted[][2] = {
        {1, 64.0 / 12},
        {5, 4},
        {exp(1.125), expm1(0.25) * exp(2.25)},
        {8.0 / 3, 13.0 / 18},
        {7.0 / 3, 16.0 / 18},
        {3 * sqrt(M_PI / 2), 4.5 * (4 - M_PI)},
        {3, 9},
        {sqrt(2 / M_PI), 1 - 2 / M_PI},
        {3 * tgamma(1 + 1 / 0.7), 9 * (tgamma(1 + 2 / 0.7) - pow(tgamma(1 + 1 / 0.7), 2))}};
    for (size_t m = 0; m < TT_COUNT(marginals); m++) {
        tt_design *design = sampled(TT_RANDOM, 1, 1, marginals[m]);
        const tt_draw_spread spread = tt_draw_moments(&value_of(design, "g")->draw);
        assert_near(spread.mean, wanted[m][0], 1e-12);
        assert_near(spread.sd * spread.sd, wanted[m][1], 1e-12);
        tt_design_free(design);
    }
}

TEST(a_discrete_value_has_its_weighted_moments)
{
    tt_design *design = sampled(TT_RANDOM, 1, 1, "g: {discrete: [5, 1], weights: [1, 3]}");
    const tt_draw_spread spread = tt_draw_moments(&value_of(design, "g")->draw);
    assert_near(spread.mean, 2, 1e-15);
    assert_near(spread.sd, sqrt(3), 1e-15);
    tt_design_free(design);
}

TEST(the_normal_distribution_function_matches_libm)
{
    for (int i = -900; i <= 900; i++)
        assert_near(tt_normal_share(i / 100.0) / (erfc(-i / 100.0 / M_SQRT2) / 2), 1, 1e-13);
}

TEST(a_hypercube_of_any_size_has_one_sample_in_each_stratum)
{
    const size_t sizes[] = {1, 2, 3, 17, 256, 257, 511, 512, 1000, 2049};
    for (size_t s = 0; s < TT_COUNT(sizes); s++) {
        tt_design *design = sampled(TT_LHS, sizes[s], 1, TWO_SHARES);
        double *x = column_of(design, "g", 0, sizes[s]);
        qsort(x, sizes[s], sizeof *x, compare);
        for (size_t i = 0; i < sizes[s]; i++)
            assert_int_equal((size_t)(x[i] * (double)sizes[s]), i);
        free(x);
        tt_design_free(design);
    }
}

TEST(a_tiny_hypercube_takes_every_order_equally)
{
    int counts[9] = {0};
    for (int seed = 0; seed < 600; seed++) {
        tt_design *design = sampled(TT_LHS, 3, seed, "g: {uniform: [0, 3]}");
        counts[3 * (int)input_of(design, "g", 0) + (int)input_of(design, "g", 1)]++;
        tt_design_free(design);
    }
    for (int i = 0; i < 9; i++)
        assert_near(counts[i], i % 4 ? 100 : 0, 4 * sqrt(100 * 5.0 / 6));
}

/* From scipy.stats.qmc.Sobol(256, scramble=False): sums of 2^14 x, times the dimension from 1. */
TEST(unscrambled_points_are_scipys)
{
    const uint64_t wanted[][2] = {{1, 269484032},    {2, 273154048},     {5, 258592768},
                                  {100, 267017216},  {1023, 279253568},  {2047, 274064960},
                                  {4095, 254390432}, {10922, 271834780}, {16383, 291269052}};
    double sums[TT_COUNT(wanted)] = {0};
    for (size_t d = 0; d < TT_SOBOL_DIMENSIONS; d++) {
        tt_sobol sobol;
        tt_sobol_prepare(&sobol, d, 1);
        for (size_t i = 0; i < TT_COUNT(wanted); i++)
            sums[i] += 0x1p14 * (double)(d + 1) * 0x1p-64 *
                       (double)tt_reversed(tt_sobol_digits(&sobol, wanted[i][0]));
    }
    for (size_t i = 0; i < TT_COUNT(wanted); i++)
        assert_same_bits(sums[i], (double)wanted[i][1]);
}

/* The first two dimensions put one point in every dyadic box of the right area. */
TEST(each_replicate_is_a_net)
{
    tt_design *design = sampled(TT_SOBOL, 256 * TT_REPLICATES, 7, TWO_SHARES);
    double *x = column_of(design, "m", 0, 256 * TT_REPLICATES);
    double *y = column_of(design, "g", 0, 256 * TT_REPLICATES);
    for (int replicate = 0; replicate < TT_REPLICATES; replicate++) {
        for (int across = 1; across <= 256; across *= 2) {
            bool taken[256] = {0};
            for (int s = replicate; s < 256 * TT_REPLICATES; s += TT_REPLICATES) {
                const int box = (int)(x[s] * across) + across * (int)(y[s] * 256 / across);
                assert_false(taken[box]);
                taken[box] = true;
            }
        }
        assert_true(x[replicate] != x[(replicate + 1) % TT_REPLICATES]);
    }
    free(x);
    free(y);
    tt_design_free(design);
}

/* Pearson's test on an 8 x 8 grid, at the 0.01% level. */
static void check_independent(const double *x, const double *y)
{
    int counts[64] = {0};
    for (int i = 0; i < SAMPLES; i++)
        counts[8 * (int)(8 * x[i]) + (int)(8 * y[i])]++;
    double sum = 0;
    for (int i = 0; i < 64; i++)
        sum += pow(counts[i] - SAMPLES / 64.0, 2) / (SAMPLES / 64.0);
    assert_true(sum < 113.5);
}

TEST(values_and_sets_are_independent_up_to_the_last_sample)
{
    static double cells[16][SAMPLES];
    double *other[16];
    for (int i = 0; i < 16; i++)
        other[i] = cells[i];
    for (int k = 0; k < 6; k++) {
        const uint64_t samples = k < 3 ? SAMPLES : TT_MOST_MEMBERS;
        tt_design *design = sampled(k % 3, samples, 1, TWO_SHARES);
        double *m = column_of(design, "m", samples - SAMPLES, SAMPLES);
        double *g = column_of(design, "g", samples - SAMPLES, SAMPLES);
        assert_ok(tt_design_other_inputs(design, samples - SAMPLES, SAMPLES, other, &test_error));
        check_independent(m, g);
        check_independent(m, other[tt_drawn_input(design, 0)]);
        check_independent(g, other[tt_drawn_input(design, 0)]);
        assert_same_bits(input_of(design, "g", samples - 3), g[SAMPLES - 3]);
        free(m);
        free(g);
        tt_design_free(design);
    }
}

#define DRAWN TOP "samples: 16\nvalues: {g: {uniform: [1, 2]}, m: {uniform: [1, 2]}}\n"
#define BODY "model: rigid_body\nstep: 0.1\nduration: 1\n"

TEST(sensitivity_names_outputs)
{
    tt_design *design = design_of(DRAWN "record: max(theta)\nsensitivity: [theta_max, phi]");
    assert_int_equal(design->sensitive_count, 2);
    assert_string_equal(design->outputs[design->sensitive[0]].label.name, "theta_max");
    tt_text yaml = {0};
    const tt_plan plan = tt_plan_of(design);
    tt_design_write(design, &plan, &yaml);
    tt_design *again = design_of(yaml.data);
    assert_int_equal(again->sensitive_count, 2);
    assert_memory_equal(again->sensitive, design->sensitive, 2 * sizeof(size_t));
    tt_text_free(&yaml);
    tt_design_free(design);
    tt_design_free(again);
}

TEST(refusals_name_the_cause)
{
    const refusal refusals[] = {
        {TOP "sampler: sobel", "did you mean 'sobol'?"},
        {TOP "values: {g: {lognormal: [0, -1]}}", "sigma must not be negative"},
        {TOP "values: {g: {lognormal: [1000, 1]}}", "of the logarithm"},
        {TOP "values: {g: {triangular: [0, 2, 1]}}", "the mode is not between"},
        {TOP "values: {g: {rayleigh: -1}}", "must not be negative"},
        {TOP "values: {g: {exponential: [1, 2]}}", "expected exponential: mean"},
        {TOP "values: {attitude_0: uniform}", "top is not a rigid body"},
        {BODY "values: {attitude_0: 1}", "can only be 'uniform'"},
        {BODY "values: {attitude_0: uniform, psi_0: 1}", "and psi_0 both give"},
        {BODY "values: {yaw_0: 0, attitude_0: uniform}", "and yaw_0 both give"},
        {DRAWN "sensitivity: [thetta]", "did you mean 'theta'?"},
        {DRAWN "sensitivity: [phi, phi]", "names phi twice"},
        {DRAWN "sensitivity: phi\ncorrelations: [[m, g, 0.5]]", "has correlations"},
        {TOP "values: {g: {rayleigh: 1}}\nsensitivity: phi", "at least 16 samples"},
        {TOP "values: {g: {rayleigh: 1}, l: [1, 2]}\nsensitivity: phi", "fix or draw l"},
    };
    check_refusals(refusals, TT_COUNT(refusals));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marginals_match_their_distribution_functions),
        cmocka_unit_test(moments_match_closed_forms),
        cmocka_unit_test(a_discrete_value_has_its_weighted_moments),
        cmocka_unit_test(the_normal_distribution_function_matches_libm),
        cmocka_unit_test(a_hypercube_of_any_size_has_one_sample_in_each_stratum),
        cmocka_unit_test(a_tiny_hypercube_takes_every_order_equally),
        cmocka_unit_test(unscrambled_points_are_scipys),
        cmocka_unit_test(each_replicate_is_a_net),
        cmocka_unit_test(values_and_sets_are_independent_up_to_the_last_sample),
        cmocka_unit_test(sensitivity_names_outputs),
        cmocka_unit_test(refusals_name_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
