/* Members of one batch that each have their own number of steps. */
#include "host/batch.h"
#include "running.h"
#include "study/design.h"

/* Members stop at all sorts of times, and so are repacked. */
#define STUDY                                                                              \
    "{model: top, method: %s, step: 0.005, duration: 10, samples: 200, stop: theta > 1.4," \
    " record: [max(theta), std(phi_dot)], values: {I1: {uniform: [-0.1, 2]},"              \
    " theta_0: {uniform: [0.3, 1.4]}, psi_dot_0: {uniform: [1, 8]}}}"

enum {
    MEMBERS = 200,
    PLAN_STEPS = 2000,
    TIMES = 4,
    MOST_OUTPUTS = 20
};

/* Shares of the duration that fall exactly on a fraction of any member's step. */
static const double times[TIMES] = {1.0 / 1024, 3.0 / 1024, 0.375, 1};

typedef struct outputs {
    double at[TIMES][MOST_OUTPUTS][MEMBERS];
} outputs;

static void integrate(const tt_design *design, const tt_compiled_kernel *kernel,
                      uint64_t plan_steps, const uint64_t *steps, outputs *found)
{
    const tt_stepping plan = {10, 10 / (double)plan_steps, plan_steps, .program = design->program,
                              .own_clocks = steps != NULL};
    tt_own_clock clocks[MEMBERS];
    for (size_t i = 0; steps && i < MEMBERS; i++)
        clocks[i] = (tt_own_clock){0, 10 / (double)steps[i], steps[i]};
    tt_batch *batch = NULL;
    assert_ok(tt_batch_create(kernel, &plan, MEMBERS, &batch, &test_error));
    assert_ok(tt_design_inputs(design, 0, MEMBERS, tt_batch_inputs(batch), &test_error));
    assert_ok(tt_batch_start(batch, MEMBERS, steps ? clocks : NULL, &test_error));
    assert_in_range(tt_batch_output_count(batch), 1, MOST_OUTPUTS);
    for (size_t t = 0; t < TIMES; t++) {
        const double position = times[t] * (double)plan_steps;
        const uint64_t step = (uint64_t)position;
        assert_ok(
            tt_batch_advance(batch, step, position - (double)step, (tt_poll){0}, &test_error));
        assert_ok(tt_batch_report(batch, &test_error));
        for (size_t k = 0; k < tt_batch_output_count(batch); k++)
            memcpy(found->at[t][k], tt_batch_output(batch, k), sizeof found->at[t][k]);
    }
    tt_batch_free(batch);
}

static void compare_with_uniform_batches(const tt_design *design, const tt_compiled_kernel *kernel)
{
    /* Some check their energy equally often, and some do not. */
    static const uint64_t choices[] = {PLAN_STEPS, 1999, 1960, 700, 333};
    static outputs mixed;
    static outputs uniform;
    uint64_t steps[MEMBERS];
    for (size_t i = 0; i < MEMBERS; i++)
        steps[i] = choices[i % TT_COUNT(choices)];
    integrate(design, kernel, PLAN_STEPS, steps, &mixed);

    size_t counts[TT_STATUSES] = {0};
    for (size_t c = 0; c < TT_COUNT(choices); c++) {
        integrate(design, kernel, choices[c], NULL, &uniform);
        for (size_t i = c; i < MEMBERS; i += TT_COUNT(choices)) {
            counts[(int)mixed.at[TIMES - 1][TT_OUT_STATUS][i]]++;
            for (size_t t = 0; t < TIMES; t++)
                for (size_t k = 0; k < MOST_OUTPUTS; k++)
                    assert_same_bits(mixed.at[t][k][i], uniform.at[t][k][i]);
        }
    }
    assert_true(counts[TT_STATUS_OK] > 30 && counts[TT_STATUS_STOPPED] > 30);
}

static void check(const char *method, const char *option, const char *value)
{
    char yaml[512];
    snprintf(yaml, sizeof yaml, STUDY, method);
    tt_study *study = NULL;
    tt_design *design = NULL;
    tt_compiled_kernel *kernel = NULL;
    tt_target target = {0};
    assert_ok(tt_target_set(&target, option, value, &test_error));
    assert_ok(tt_study_parse(yaml, &study, &test_error));
    assert_ok(tt_design_resolve(study, &design, &test_error));
    assert_ok(tt_compiled_kernel_open(&target, design->method->kernel,
                                      (tt_monitoring){design->routines, false}, &kernel,
                                      &test_error));
    compare_with_uniform_batches(design, kernel);
    tt_compiled_kernel_close(kernel);
    tt_design_free(design);
    tt_study_free(study);
}

TEST(each_has_the_bits_that_it_has_among_its_like)
{
    check("midpoint", "precision", "double");
    check("midpoint", "precision", "single");
    check("split4", "precision", "double");
#ifdef TT_HAS_OPENCL
    check("midpoint", "backend", "opencl");
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_has_the_bits_that_it_has_among_its_like),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
