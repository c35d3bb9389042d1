/* The copula, against closed forms and against the draws themselves. */
#include "studies.h"
#include "study/draws/copula.h"

#include <math.h>
#include <stdlib.h>

enum {
    SAMPLES = 16384
};

#define UNIFORM "{uniform: [1, 2]}"
#define NORMAL "{normal: [1e9, 1e-3]}"
#define EXPONENTIAL "{exponential: 2}"

static tt_design *pair(const char *sampler, const char *m, const char *g, double r)
{
    tt_text yaml = {0};
    tt_text_add(&yaml,
                TOP "sampler: %s\nsamples: %d\nvalues: {m: %s, g: %s, l: " UNIFORM "}\n"
                    "correlations: [[g, m, %g]]",
                sampler, SAMPLES, m, g, r);
    tt_design *design = design_of(yaml.data);
    tt_text_free(&yaml);
    return design;
}

static double correlation_of(const tt_design *design)
{
    double *x = column_of(design, "m", 0, SAMPLES);
    double *y = column_of(design, "g", 0, SAMPLES);
    double sums[5] = {0};
    for (int i = 0; i < SAMPLES; i++) {
        const double a = x[i] - x[0];
        const double b = y[i] - y[0];
        const double terms[] = {a, b, a * a, b * b, a * b};
        for (int k = 0; k < 5; k++)
            sums[k] += terms[k] / SAMPLES;
    }
    free(x);
    free(y);
    return (sums[4] - sums[0] * sums[1]) /
           sqrt((sums[2] - sums[0] * sums[0]) * (sums[3] - sums[1] * sums[1]));
}

static void check_parameter(const char *m, const char *g, double r, double wanted, double tolerance)
{
    tt_design *design = pair("random", m, g, r);
    assert_near(design->copula->factor[1][0], wanted, tolerance);
    tt_design_free(design);
}

TEST(parameters_match_closed_forms)
{
    check_parameter(NORMAL, NORMAL, 0.3, 0.3, 0);
    check_parameter(UNIFORM, UNIFORM, 0.5, 2 * sin(M_PI / 12), 1e-10);
    check_parameter(UNIFORM, NORMAL, -0.9, -0.9 * sqrt(M_PI / 3), 1e-10);
    check_parameter("{lognormal: [0, 1]}", "{lognormal: [3, 2]}", 0.5,
                    log1p(0.5 * sqrt(expm1(1) * expm1(4))) / 2, 1e-10);
}

TEST(values_have_the_stated_correlation_under_each_sampler)
{
    const char *const kinds[] = {UNIFORM,
                                 EXPONENTIAL,
                                 NORMAL,
                                 "{triangular: [0, 1, 4]}",
                                 "{rayleigh: 1}",
                                 "{normal: [0, 1], bounds: [1, 5]}",
                                 "{lognormal: [0, 0.4]}"};
    for (int sampler = 0; tt_sampler_names[sampler]; sampler++) {
        for (size_t i = 0; i + 1 < TT_COUNT(kinds); i++) {
            const double r = i % 2 ? -0.6 : 0.7;
            tt_design *design = pair(tt_sampler_names[sampler], kinds[i], kinds[i + 1], r);
            const double error = (1 - r * r) / sqrt(SAMPLES);
            assert_near(correlation_of(design), r, (sampler == TT_SOBOL ? 1 : 4) * error);
            tt_design_free(design);
        }
    }
}

TEST(like_shapes_may_be_wholly_correlated)
{
    const char *const kinds[] = {UNIFORM, "{normal: [0, 1]}", "{triangular: [0, 1, 2]}"};
    for (size_t i = 0; i < 2 * TT_COUNT(kinds); i++) {
        tt_design *design = pair("random", kinds[i / 2], kinds[i / 2], i % 2 ? 1 : -1);
        assert_near(correlation_of(design), i % 2 ? 1 : -1, 1e-12);
        tt_design_free(design);
    }
}

TEST(other_values_keep_their_draws)
{
    for (int sampler = 0; tt_sampler_names[sampler]; sampler++) {
        tt_design *with = pair(tt_sampler_names[sampler], UNIFORM, NORMAL, 0.5);
        tt_design *without = pair(tt_sampler_names[sampler], UNIFORM, NORMAL, 0);
        assert_same_bits(input_of(with, "l", 77), input_of(without, "l", 77));
        tt_design_free(with);
        tt_design_free(without);
    }
}

/* The copy also runs without AVX2. */
TEST(a_stored_design_has_the_same_bits)
{
    const char *const names[] = {"m",    "g",     "Ixx",     "Iyy",  "Izz",
                                 "cg_x", "phi_0", "theta_0", "psi_0"};
    for (int sampler = 0; tt_sampler_names[sampler]; sampler++) {
        tt_text yaml = {0};
        tt_text_add(&yaml,
                    "model: rigid_body\nstep: 0.1\nduration: 1\nsamples: 300\nsampler: %s\n"
                    "values: {attitude_0: uniform, g: {rayleigh: 1}, m: {lognormal: [0, 1]}, "
                    "Izz: {triangular: [3, 4, 4]}, Ixx: {normal: [2, 1], bounds: [1.5, 3]}, "
                    "cg_x: {exponential: 1}, Iyy: {normal: [3, 0.1]}}\n"
                    "correlations: [[g, Izz, 0.3], [m, g, -0.2]]",
                    tt_sampler_names[sampler]);
        tt_design *design = design_of(yaml.data);
        tt_text_free(&yaml);
        const tt_plan plan = tt_plan_of(design);
        tt_design_write(design, &plan, &yaml);
        tt_design *copy = NULL;
        assert_ok(tt_design_restore(&(tt_stored_design){.file = "r.nc", .yaml = yaml.data}, &copy,
                                    &test_error));
        copy->avx2 = false;
        for (size_t i = 0; i < TT_COUNT(names); i++) {
            double *a = column_of(design, names[i], 0, 300);
            double *b = column_of(copy, names[i], 0, 300);
            assert_memory_equal(a, b, 300 * sizeof *a);
            free(a);
            free(b);
        }
        tt_text_free(&yaml);
        tt_design_free(design);
        tt_design_free(copy);
    }
}

#define FOUR(kind) \
    TOP "values: {I1: " kind ", m: " kind ", g: " kind ", l: " kind "}\ncorrelations: "

TEST(refusals_name_the_values)
{
    const refusal refusals[] = {
        {FOUR(NORMAL) "[m, g, 0.5]", "as in correlations: [[a, b, 0.5]]"},
        {FOUR(NORMAL) "[[m, I3, 0.5]]", "5:20: I3 is not drawn"},
        {FOUR(NORMAL) "[[m, m, 1]]", "m cannot be correlated with itself"},
        {FOUR(NORMAL) "[[m, g, 0], [g, m, 0.1]]", "of g and m is given twice"},
        {FOUR(NORMAL) "[[m, g, -1.01]]", "of m and g must be from -1 to 1"},
        {FOUR(NORMAL) "[[I1, m, 0.1], [m, g, 0.9], [g, l, 0.9]]",
         "among m, g and l are impossible together"},
        {FOUR(NORMAL) "[[m, g, 1], [g, l, 0.1]]", "among m, g and l are impossible together"},
        {FOUR(UNIFORM) "[[m, g, -0.5], [g, l, -0.5], [m, l, -0.5]]", "for a Gaussian copula"},
        {FOUR(EXPONENTIAL) "[[m, g, -0.7]]", "from -0.644934 to 1"}, /* 1 - pi^2 / 6 */
        {FOUR("{normal: [1, 0]}") "[[m, g, 0.5]]", "m has no spread"},
        {FOUR("{lognormal: [1, 30]}") "[[m, g, 0.5]]", "m has too long a tail"},
    };
    check_refusals(refusals, TT_COUNT(refusals));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_match_closed_forms),
        cmocka_unit_test(values_have_the_stated_correlation_under_each_sampler),
        cmocka_unit_test(like_shapes_may_be_wholly_correlated),
        cmocka_unit_test(other_values_keep_their_draws),
        cmocka_unit_test(a_stored_design_has_the_same_bits),
        cmocka_unit_test(refusals_name_the_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
