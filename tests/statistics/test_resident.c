/* Members that stay on a device have the statistics that the host gives them, bit for bit. */
#include "run/pipeline.h"
#include "running.h"
#include "statistics/tree.h"
#include "support/sizes.h"

#include <stdlib.h>
#include <string.h>

#define TOP "model: top\nstep: 0.05\nduration: 0.15\n"

/* Some are invalid, and every distribution has a turn. */
#define DRAWS                                                                              \
    "values: {phi_0: {normal: [1e9, 1e-3]}, psi_0: {lognormal: [0, 4]}, m: {rayleigh: 1}," \
    " theta_dot_0: {normal: [0, 0.1], bounds: [0.05, 1]}, I3: {uniform: [-0.1, 3]},"       \
    " g: {exponential: 1}, I1: {triangular: [1, 2, 4]}, psi_dot_0: {weibull: [1.5, 1]}"

typedef struct rig {
    tt_design *design;
    tt_plan plan;
    tt_executor executor;
    tt_integrator integrator;
    tt_accumulator *accumulator;
    tt_resident *resident;
} rig;

/* A few members get few bins, which they too outgrow. */
static tt_accumulator *new_accumulator(const tt_design *design)
{
    tt_accumulator *accumulator = NULL;
    assert_ok(tt_accumulator_create(design, 0, &accumulator, &test_error));
    for (size_t i = 0; design->members < 200 && i < design->output_count; i++)
        tt_accumulator_histograms(accumulator)[i].most = 64;
    return accumulator;
}

static void open_rig(rig *r, const char *yaml, tt_precision precision, size_t chunk, bool resides)
{
    tt_study *study = NULL;
    *r = (rig){0};
    assert_ok(tt_study_parse(yaml, &study, &test_error));
    assert_ok(tt_design_resolve(study, &r->design, &test_error));
    tt_study_free(study);
    r->plan = tt_plan_of(r->design);
    r->executor = (tt_executor){.target.precision = precision};
    assert_ok(tt_target_set(&r->executor.target, "backend", "opencl", &test_error));
    assert_ok(
        tt_integrator_open(&r->integrator, &r->executor, r->design, &r->plan, chunk, &test_error));
    r->accumulator = new_accumulator(r->design);
    if (resides)
        assert_ok(tt_resident_open(r->design, r->integrator.batch, r->executor.kernel->device,
                                   r->accumulator, (tt_poll){0}, &r->resident, &test_error));
    assert_true(resides == (r->resident != NULL));
}

static void run_chunk(rig *r, uint64_t first, size_t count)
{
    tt_pipeline pipeline = {r->integrator, .resident = r->resident, .accumulator = r->accumulator};
    assert_ok(tt_pipeline_start(&pipeline, first, count, &test_error));
    assert_ok(tt_pipeline_finish(&pipeline, (tt_poll){0}, &test_error));
    assert_ok(tt_pipeline_accumulate(&pipeline, &test_error));
}

/* As a rank does, which empties its histograms while the device still has copies of them. */
static void report(rig *r, tt_accumulator *total)
{
    tt_text packed = {0};
    if (r->resident)
        assert_ok(tt_resident_flush(r->resident, &test_error));
    tt_accumulator_pack(r->accumulator, &packed);
    tt_accumulator_clear(r->accumulator);
    tt_reader reader = tt_reader_of(&packed);
    assert_ok(tt_accumulator_absorb(total, &reader, &test_error));
    tt_text_free(&packed);
}

static tt_summary *summarize(const char *yaml, tt_precision precision, size_t chunk, bool resides)
{
    rig r;
    open_rig(&r, yaml, precision, chunk, resides);
    tt_accumulator *total = new_accumulator(r.design);
    for (uint64_t first = 0; first < r.design->members; first += chunk) {
        run_chunk(&r, first, tt_least(r.design->members - first, chunk));
        if (resides && first / chunk % 7 == 6)
            report(&r, total);
    }
    report(&r, total);
    tt_summary *summary = NULL;
    assert_ok(tt_summary_create(r.design, &summary, &test_error));
    assert_ok(tt_accumulator_finish(total, summary, &test_error));
    tt_accumulator_free(total);
    tt_resident_close(r.resident);
    tt_accumulator_free(r.accumulator);
    tt_integrator_close(&r.integrator);
    tt_executor_close(&r.executor);
    return summary;
}

static void assert_same_summaries(tt_summary *a, tt_summary *b)
{
    const size_t outputs = a->design->output_count;
    assert_true(a->statistics[0].count > 0);
    assert_memory_equal(a->counts, b->counts, sizeof a->counts);
    assert_memory_equal(a->first_with, b->first_with, sizeof a->first_with);
    assert_memory_equal(a->statistics, b->statistics, outputs * sizeof(tt_statistic));
    assert_memory_equal(a->covariance, b->covariance, outputs * outputs * sizeof(double));
    tt_summary_free(a);
    tt_summary_free(b);
}

static void check(const char *yaml, tt_precision precision, size_t chunk)
{
    assert_same_summaries(summarize(yaml, precision, chunk, true),
                          summarize(yaml, precision, 2 * chunk, false));
}

/* Small enough for a simulator. */
static void a_few_members(void **state)
{
    (void)state;
    check(TOP DRAWS ", l: [1, 2]}\nsamples: 45\nsampler: lhs\ncorrelations: [[m, g, 0.5]]",
          TT_DOUBLE, 64);
}

/* More members than bins, so that the device's tables grow stale and are made coarser. */
static void every_sampler(void **state)
{
    (void)state;
    check(TOP DRAWS "}\nsamples: 30001", TT_DOUBLE, 2048);
    check(TOP DRAWS "}\nsamples: 12001\nsampler: lhs\ncorrelations: [[m, I1, 0.5]]", TT_DOUBLE,
          1024);
    check(TOP DRAWS "}\nsamples: 12001\nsampler: sobol\ncorrelations: [[g, psi_0, 0.001]]",
          TT_DOUBLE, 4096);
}

/* The samples begin again inside leaves, and whole leaves are invalid. */
static void grids_and_tables(void **state)
{
    (void)state;
    write_file("rows.csv", "theta_0,phi_dot_0\n0.5,0\n1,0.3\n2,-1\n");
    check(TOP DRAWS ", l: {from: 1, to: 2, count: 20}}\nsamples: 13\ntable: rows.csv", TT_DOUBLE,
          256);
    check(TOP "values: {m: [-1, 1], l: {from: 1, to: 2, count: 333, spacing: log}}", TT_DOUBLE,
          128);
}

static void single_precision(void **state)
{
    (void)state;
    check(TOP DRAWS "}\nsamples: 3000\nrecord: [mean(phi_dot)]", TT_FLOAT, 1024);
}

/* Most stop, at times of their own, so the rest change places. */
static void stops_and_records(void **state)
{
    (void)state;
    check("model: top\nstep: 0.01\nduration: 3\nstop: theta > 1\nrecord: [mean(phi_dot), "
          "max(theta)]\n"
          "values: {psi_dot_0: {uniform: [1, 5]}, phi_0: {uniform: [0, 1]}}\nsamples: 1500",
          TT_DOUBLE, 512);
}

static void a_whole_run(void **state)
{
    (void)state;
    const char *study = TOP DRAWS "}\nsamples: 2e5";
    assert_same_summaries(summarize_study("backend=opencl", "%s", study),
                          summarize_study("backend=cpu", "%s", study));
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_members),     cmocka_unit_test(every_sampler),
        scratch_test(grids_and_tables),      cmocka_unit_test(single_precision),
        cmocka_unit_test(stops_and_records), cmocka_unit_test(a_whole_run),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
