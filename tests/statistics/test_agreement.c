/* Statistics against the stored members, sorted and summed in long double. */
#include "output/summary.h"
#include "running.h"

#include <math.h>
#include <netcdf.h>
#include <stdlib.h>

/* Some are invalid, phi is 1e9 +/- 1e-3, and psi has a heavy tail. */
#define AWKWARD                                                                      \
    "{model: top, step: 0.05, duration: 0.2, values: {phi_0: {normal: [1e9, 1e-3]}," \
    " psi_0: {lognormal: [0, 4]}, theta_dot_0: {normal: [0, 0.1]}, I3: {uniform: [-0.1, 3]}"

/* All of a variable of r.nc, to free(). */
static double *variable(const char *group_path, const char *name, size_t count)
{
    int file = 0, group = 0, id = 0;
    double *values = calloc(count, sizeof *values);
    if (!values)
        FAIL("out of memory");
    assert_int_equal(nc_open("r.nc", NC_NOWRITE, &file), NC_NOERR);
    assert_int_equal(nc_inq_grp_full_ncid(file, group_path, &group), NC_NOERR);
    assert_int_equal(nc_inq_varid(group, name, &id), NC_NOERR);
    assert_int_equal(nc_get_var_double(group, id, values), NC_NOERR);
    assert_int_equal(nc_close(file), NC_NOERR);
    return values;
}

static int by_size(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* Moves the values of the members that did not fail to the front, and counts them. */
static size_t keep_sound(double *values, const double *status, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (status[i] <= TT_MEMBER_STOPPED && !isnan(values[i]))
            values[kept++] = values[i];
    return kept;
}

static long double mean_above_first(const double *values, size_t count)
{
    long double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (long double)values[i] - values[0];
    return sum / count;
}

static double covariance_of(const double *a, const double *b, size_t count)
{
    const long double a_mean = mean_above_first(a, count), b_mean = mean_above_first(b, count);
    long double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += ((long double)a[i] - a[0] - a_mean) * ((long double)b[i] - b[0] - b_mean);
    return (double)(sum / (count - 1));
}

static void check_moments(double mean, double deviation, const double *values, size_t count)
{
    const double wanted = sqrt(covariance_of(values, values, count));
    assert_near(mean, (double)(values[0] + mean_above_first(values, count)),
                2e-16 * fabs(mean) + 1e-13 * wanted);
    assert_near(deviation, wanted, 1e-12 * wanted);
}

/* Sorts the values. `resolution` is what the quantiles' stated errors may be, in deviations. Bins
 * widen in proportion, beyond three of those. */
static void check_statistic(const tt_statistic *s, double *values, size_t count, double resolution)
{
    assert_int_equal(s->count, count);
    check_moments(s->mean, s->deviation, values, count);
    qsort(values, count, sizeof *values, by_size);
    assert_same_bits(s->min, values[0]);
    assert_same_bits(s->max, values[count - 1]);
    for (size_t q = 0; q < TT_QUANTILES; q++) {
        const double at = tt_probabilities[q] * (double)(count - 1);
        const double *pair = values + (size_t)at;
        const double wanted = pair[0] + (at - floor(at)) * (pair[1] - pair[0]);
        assert_near(s->quantiles[q], wanted, s->quantile_errors[q] + 4e-16 * fabs(wanted));
        const double reach = fmax(s->deviation, fabs(wanted - s->mean) / 3);
        assert_true(s->quantile_errors[q] <= resolution * reach);
    }
    for (size_t bin = 0, i = 0; bin < TT_BINS; bin++) {
        const size_t first = i;
        while (i < count && (bin + 1 == TT_BINS || values[i] < s->edges[bin + 1]))
            i++;
        assert_int_equal(s->histogram[bin], i - first);
    }
}

static void check_outputs(size_t members, double resolution)
{
    tt_summary *s = summarize_study("output=r.nc force=true", AWKWARD "}, samples: %zu}", members);
    const size_t outputs = s->design->output_count;
    double *status = variable("/", "status", members);
    double *theta = variable("/", "theta", members);
    const size_t count = keep_sound(theta, status, members);
    assert_in_range(count, members / 2, members - members / 50);
    for (size_t i = 0; i < outputs; i++) {
        const tt_statistic *own = &s->statistics[i];
        double *values = variable("/", s->design->outputs[i].label.name, members);
        assert_same_bits(values[own->min_member], own->min);
        assert_same_bits(values[own->max_member], own->max);
        keep_sound(values, status, members);
        assert_near(s->covariance[2 * outputs + i], covariance_of(theta, values, count),
                    1e-12 * own->deviation * s->statistics[2].deviation);
        check_statistic(own, values, count, resolution);
        free(values);
    }
    assert_contains(s->text, "(1000000000.0");
    free(theta);
    free(status);
    tt_summary_free(s);
}

TEST(a_small_ensemble_has_exact_quantiles)
{
    check_outputs(1001, 0);
}

TEST(a_large_one_has_them_within_their_stated_errors)
{
    check_outputs(150001, 0.02);
}

/* Members count until they stop, and those that fail later never do. */
TEST(each_save_time_has_the_statistics_of_its_trajectories)
{
    enum {
        MEMBERS = 3000,
        TIMES = 7,
        THETA = 1
    };
    tt_summary *s =
        summarize_study("output=r.nc", "{model: top, step: 0.05, duration: 2, samples: 3000, stop: "
                                       "theta > 0.9, save: {every: 0.37, members: all},"
                                       " values: {theta_0: {uniform: [0.05, 0.8]}, theta_dot_0: "
                                       "{normal: [0, 0.4]}, psi_dot_0: 3}}");
    assert_true(s->counts[TT_MEMBER_STOPPED] > 100 && s->counts[TT_MEMBER_UNRESOLVED] > 10);
    double *status = variable("/", "status", MEMBERS);
    double *paths = variable("/trajectory", "theta", MEMBERS * TIMES);
    double *means = variable("/statistics/time", "mean", TIMES * s->design->model->variable_count);
    for (size_t time = 0; time < TIMES; time++) {
        double values[MEMBERS];
        for (size_t i = 0; i < MEMBERS; i++)
            values[i] = paths[i * TIMES + time];
        const size_t cell = time * s->design->model->variable_count + THETA;
        check_statistic(&s->over_time[cell], values, keep_sound(values, status, MEMBERS), 0);
        assert_same_bits(means[cell], s->over_time[cell].mean);
        assert_true(s->over_time[cell].max <= 0.9);
    }
    free(status);
    free(paths);
    free(means);
    tt_summary_free(s);
}

TEST(an_observable_that_is_undefined_for_a_while_costs_only_its_own_members)
{
    tt_summary *s =
        summarize_study("output=r.nc", "{model: {coordinates: [x], lagrangian: x_dot^2/2 - x^2/2, "
                                       "observe: {r: sqrt(x + 1)}}, step: 0.01,"
                                       " duration: 6.28, values: {x_0: {from: 0.005, to: 1.995, "
                                       "count: 200}}, save: {every: 3.14}}");
    const tt_statistic *halfway = s->over_time + s->design->model->variable_count;
    assert_int_equal(halfway[0].count, 200);
    assert_near(halfway[0].mean, -1, 1e-5);
    assert_int_equal(halfway[3].count, 100);
    tt_summary_free(s);
}

TEST(each_grid_point_has_its_mean_deviation_and_failures)
{
    enum {
        POINTS = 60,
        SAMPLES = 701
    };
    tt_summary_free(summarize_study(
        "output=r.nc", AWKWARD ", l: [1, 2, 3], m: {from: 1, to: 2, count: 20}}, samples: 701}"));
    double *status = variable("/", "status", POINTS * SAMPLES);
    double *phi = variable("/", "phi", POINTS * SAMPLES);
    double *moments = variable("/statistics/grid", "phi", 2 * POINTS);
    double *failures = variable("/statistics/grid", "failure_share", POINTS);
    for (size_t point = 0; point < POINTS; point++) {
        double *values = phi + point * SAMPLES;
        const size_t count = keep_sound(values, status + point * SAMPLES, SAMPLES);
        check_moments(moments[2 * point], moments[2 * point + 1], values, count);
        assert_same_bits(failures[point], (double)(SAMPLES - count) / SAMPLES);
    }
    free(status);
    free(phi);
    free(moments);
    free(failures);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_small_ensemble_has_exact_quantiles),
        scratch_test(a_large_one_has_them_within_their_stated_errors),
        scratch_test(each_save_time_has_the_statistics_of_its_trajectories),
        scratch_test(an_observable_that_is_undefined_for_a_while_costs_only_its_own_members),
        scratch_test(each_grid_point_has_its_mean_deviation_and_failures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
