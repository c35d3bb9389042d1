#include "studies.h"

#include <float.h>
#include <math.h>

static tt_plan plan_of(double step, double duration, bool *shortened)
{
    tt_text yaml = {0};
    tt_text_add(&yaml, "model: top\nstep: %.17g\nduration: %.17g\n", step, duration);
    tt_design *design = design_of(yaml.data);
    const tt_plan plan = tt_plan_of(design);
    *shortened = plan.asked_step != plan.step;
    assert_same_bits(plan.step, duration / (double)plan.steps);
    tt_design_free(design);
    tt_text_free(&yaml);
    return plan;
}

TEST(a_step_is_shortened_only_if_it_does_not_divide)
{
    const struct {
        double step, duration;
        uint64_t steps;
        bool shortened;
    } cases[] = {
        {0.01, 14, 1400, false},
        {0.1, 0.3, 3, false},
        {0.01, 0.07, 7, false},
        {1e-11, 14e-9, 1400, false},
        {0.3, 1, 4, true},
        {5, 1, 1, true},
        {1e300, 1e-300, 1, true},
        {0.1, 0.3000000001, 4, true},
        {1, 0x1p40, 1ULL << 40, false},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        bool shortened = false;
        assert_int_equal(plan_of(cases[i].step, cases[i].duration, &shortened).steps,
                         cases[i].steps);
        assert_int_equal(shortened, cases[i].shortened);
    }
}

TEST(impossible_times_are_refused)
{
    const refusal refusals[] = {
        {"model: top\nstep: 0\nduration: 1\n", "study:2:7: step must be positive, but is 0"},
        {"model: top\nstep: -0.1\nduration: 1\n", "step must be positive"},
        {"model: top\nstep: 1\nduration: 0\n", "duration must be positive"},
        {"model: top\nstep: [1, 2]\nduration: 1\n", "step must be a number, but is a list"},
        {"model: top\nstep: 1\nduration: 1099511627777\n", "limit of 2^40 steps"},
        {"model: top\nstep: 1e-300\nduration: 1e300\n", "limit of 2^40 steps"},
        {TOP "save: {every: 0}\n", "study:4:15: every must be positive"},
        {TOP "save: {every: 1e-20}\n", "limit of 2^40 times"},
    };
    check_refusals(refusals, TT_COUNT(refusals));
    assert_fails(tt_check_every(1, (double)NAN, (tt_place){0}, &test_error), TT_INPUT_ERROR,
                 "positive and finite");
}

/* All in hundredths of a second, so that integers give the right answer. */
static void check_times(uint64_t step, uint64_t duration, uint64_t every)
{
    bool shortened = false;
    const tt_plan plan = plan_of((double)step / 100, (double)duration / 100, &shortened);
    assert_int_equal(plan.steps, (duration + step - 1) / step);
    assert_int_equal(shortened, duration % step != 0);
    const tt_times times = tt_times_every(&plan, (double)every / 100);
    assert_int_equal(times.count, (duration + every - 1) / every + 1);
    for (uint64_t i = 0; i < times.count; i++) {
        const uint64_t time = i * every < duration ? i * every : duration;
        const uint64_t rest = time * plan.steps % duration;
        const tt_instant instant = tt_instant_at(&plan, &times, i);
        assert_same_bits(instant.time, (double)time / 100);
        assert_int_equal(instant.step, time * plan.steps / duration);
        assert_near(instant.fraction, (double)rest / (double)duration, rest ? 1e-12 : 0);
        if (rest == 0)
            assert_same_bits(instant.time, tt_step_time(&plan, instant.step));
    }
}

TEST(save_times_agree_with_exact_arithmetic)
{
    const uint64_t lengths[] = {1, 3, 7, 10, 20, 30, 70, 500};
    for (size_t step = 0; step < TT_COUNT(lengths); step++)
        for (size_t every = 0; every < TT_COUNT(lengths); every++)
            for (uint64_t duration = 10; duration <= 1400; duration += duration < 220 ? 10 : 590)
                check_times(lengths[step], duration, lengths[every]);
}

TEST(the_duration_comes_once_however_rounding_falls)
{
    bool shortened = false;
    const tt_plan plan = plan_of(0.01, 1.23, &shortened);
    for (int parts = 1; parts <= 200; parts++) {
        for (int ulps = -40; ulps <= 40; ulps++) {
            const double every = 1.23 / parts * (1 + ulps * DBL_EPSILON / 2);
            const tt_times times = tt_times_every(&plan, every);
            const tt_instant before = tt_instant_at(&plan, &times, times.count - 2);
            assert_true(before.time < 1.23 && before.step < plan.steps && before.fraction < 1);
        }
    }
}

TEST(a_listed_time_finds_its_step_in_a_finer_plan)
{
    bool shortened = false;
    const tt_plan plan = plan_of(0.0007, 1.23, &shortened);
    for (int halvings = 0; halvings <= 28; halvings += 7) {
        const tt_plan finer = tt_plan_with_steps(&plan, plan.steps << halvings);
        for (uint64_t step = 0; step <= plan.steps; step++) {
            const double time = tt_step_time(&plan, step);
            const tt_instant instant = tt_instant_at(&finer, &(tt_times){2, .listed = &time}, 0);
            assert_same_bits(instant.time, time);
            assert_int_equal(instant.step, step << halvings);
            assert_same_bits(instant.fraction, 0.0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_is_shortened_only_if_it_does_not_divide),
        cmocka_unit_test(impossible_times_are_refused),
        cmocka_unit_test(save_times_agree_with_exact_arithmetic),
        cmocka_unit_test(the_duration_comes_once_however_rounding_falls),
        cmocka_unit_test(a_listed_time_finds_its_step_in_a_finer_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
