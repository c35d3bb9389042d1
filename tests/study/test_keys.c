#include "kernels/methods/top/layout.h"
#include "studies.h"
#include "support/units.h"

TEST(the_shortest_study_takes_every_default)
{
    tt_design *design = design_of(TOP "values:\nrecord:\nsave:\n");
    assert_string_equal(design->method->name, "midpoint");
    assert_int_equal(design->members, 1);
    assert_int_equal(design->seed, 1);
    assert_int_equal(design->varying_count + design->save.count, 0);
    assert_int_equal(value_of(design, "I1")->source, TT_FROM_DEFAULT);
    assert_same_bits(input_of(design, "theta_0", 0), 42 * TT_DEGREE);
    tt_design_free(design);
}

TEST(keys_are_checked)
{
    const refusal refusals[] = {
        {"- top\n", "a study is lines of 'key: value'"},
        {"modle: top\n", "study:1:1: unknown key 'modle' in the study; did you mean 'model'?"},
        {"step: 1\nduration: 1\n", "study: the study needs 'model'"},
        {"{model: top, duration: 1, step: {longest: 1}}", "or have a local_tolerance"},
        {"{model: top, duration: 1, step: {local_tolerance: 1e-15}}", "must be from 2e-14 to 0.1"},
        {"{model: top, duration: 1, step: {local_tolerance: 1e-9}, method: split8}",
         "only rk8 can follow a local_tolerance"},
        {TOP "tolerance: 1e-6\n", "study:4:1: give 'step' or 'tolerance', not both"},
        {"model: top\nduration: 1\ntolerance: 0\n", "study:3:12: tolerance must be positive"},
        {"model: top\nduration: 1\ntolerance: 1e6\n", "must be at most 0.1"},
        {"model: top\nstep: 1\n", "the study needs 'duration'"},
        {"model: tpo\n", "study:1:8: unknown model 'tpo'; did you mean 'top'?"},
        {TOP "method: midpiont\n", "did you mean 'midpoint'?"},
        {TOP "I1: 2\n", "study:4:1: 'I1' is a value of top; indent it under 'values:'"},
        {TOP "values: {seed: 2}\n", "'seed' is a key of the study"},
        {TOP "values: {theta: 2}\n",
         "study:4:10: top has no value 'theta'; did you mean 'theta_0'?"},
        {TOP "values: {psi: 2}\n", "did you mean 'psi_0'?"},
        {TOP "values: {i3: 2}\n", "did you mean 'I3'?"},
        {TOP "values: [1]\n", "values must be lines of"},
        {TOP "values: {m: }\n", "m must be a number, but is empty"},
        {TOP "values: {m: 1,5}\n", "write decimals with a point"},
        {TOP "values: {m: 2*pj}\n", "study:4:15: unknown name 'pj'"},
        {TOP "values: {I1: 0}\n", "study:4:14: I1 must be positive, but is 0"},
        {TOP "values: {m: -1}\n", "m must not be negative, but is -1"},
        {TOP "samples:\n", "samples must be a whole number, but is empty"},
        {TOP "samples: 0\n", "samples must be at least 1"},
        {TOP "samples: 2.5\n", "must be a whole number"},
        {TOP "seed: -1\n", "must be a whole number, not negative"},
        {TOP "seed: 18446744073709551616\n", "seed must be below 2^64"},
        {TOP "seed: 2^53 + 1\n", "in plain digits"},
        {TOP "sampler: rand\n", "unknown sampler"},
    };
    check_refusals(refusals, TT_COUNT(refusals));
}

TEST(counts_and_seeds_are_exact)
{
    tt_design *design = design_of(TOP "samples: 1e8\nseed: 18446744073709551615\n");
    assert_int_equal(design->members, 100000000);
    assert_int_equal(design->seed, UINT64_MAX);
    tt_design_free(design);

    design = design_of(TOP "samples: 549755813888\nvalues: {l: [1, 2]}\n");
    assert_int_equal(design->members, TT_MOST_MEMBERS);
    tt_design_free(design);

    const char *const words = "limit of 2^40 members";
    const refusal refusals[] = {
        {TOP "samples: 549755813889\nvalues: {l: [1, 2]}\n", words},
        {TOP "samples: 1e300\n", words},
        {TOP "samples: 99999999999999999999999\n", words},
        {TOP "samples: 4294967296\nvalues: {l: {from: 0, to: 1, count: 4294967296}}\n", words},
    };
    check_refusals(refusals, TT_COUNT(refusals));
}

TEST(records_follow_the_models_outputs)
{
    tt_design *design = design_of(TOP "record: [min(theta), max( theta ), std(energy)]\n");
    const char *const names[] = {"t",         "phi",       "theta",     "psi",          "phi_dot",
                                 "theta_dot", "psi_dot",   "energy",    "energy_error", "p_phi",
                                 "p_psi",     "theta_min", "theta_max", "energy_std"};
    assert_int_equal(design->output_count, TT_COUNT(names));
    for (size_t i = 0; i < TT_COUNT(names); i++)
        assert_string_equal(design->outputs[i].label.name, names[i]);
    assert_int_equal(design->outputs[9].quantity, TOP_P_PHI);
    assert_string_equal(design->outputs[13].label.unit, "J");
    assert_int_equal(design->program->wanted, 1 << TOP_THETA | 1 << TOP_ENERGY);
    tt_design_free(design);

    design = design_of(TOP "record: {drift: mean(phi_dot)}\n");
    assert_string_equal(design->outputs[11].label.name, "drift");
    assert_int_equal(design->outputs[11].record, TT_RECORD_MEAN);
    assert_string_equal(design->outputs[11].formula, "mean(phi_dot)");
    tt_design_free(design);
}

TEST(records_are_checked)
{
    const refusal refusals[] = {
        {TOP "record: theta\n", "expected min, max, mean or std"},
        {TOP "record: [max(theta]\n", "expected min, max, mean or std"},
        {TOP "record: [maen(theta)]\n", "did you mean 'mean'?"},
        {TOP "record: [max(thta)]\n", "study:4:10: top has no quantity 'thta'"},
        {TOP "record: [max(phi), max(phi)]\n", "recorded twice"},
        {TOP "record: {theta: max(phi)}\n", "the results already use it"},
        {TOP "record: {I1: max(phi)}\n", "the results already use it"},
        {TOP "record: {sample: max(phi)}\n", "the results already use it"},
        {TOP "record: {a/b: max(phi)}\n", "'a/b' cannot name a record"},
        {TOP "record: {1st: max(phi)}\n", "'1st' cannot name a record"},
    };
    check_refusals(refusals, TT_COUNT(refusals));
}

static void check_saved(const char *yaml, uint64_t count, uint64_t last)
{
    tt_design *design = design_of(yaml);
    assert_int_equal(design->save.count, count);
    assert_int_equal(tt_saved_member(&design->save, count - 1), last);
    assert_int_equal(tt_plan_of(design).save_times.count, 15);
    tt_design_free(design);
}

TEST(saved_members)
{
    check_saved(TOP "samples: 99\nsave: {every: 1}\n", 16, 15);
    check_saved(TOP "samples: 3\nsave: {every: 1}\n", 3, 2);
    check_saved(TOP "samples: 99\nsave: {every: 1, members: 1000}\n", 99, 98);
    check_saved(TOP "samples: 99\nsave: {every: 1, members: all}\n", 99, 98);
    check_saved(TOP "samples: 99\nsave: {every: 1, members: [98, 0, 7]}\n", 3, 98);
    const refusal refusals[] = {
        {TOP "save: 0.1\n", "expected save: {every"},
        {TOP "save: {members: 1}\n", "save needs 'every'"},
        {TOP "save: {evry: 1}\n", "did you mean 'every'?"},
        {TOP "save: {every: 1, members: []}\n", "is empty"},
        {TOP "save: {every: 1, members: [0, 0]}\n", "member 0 is listed twice"},
        {TOP "samples: 5\nsave: {every: 1, members: [5]}\n", "no member 5; members are 0 to 4"},
    };
    check_refusals(refusals, TT_COUNT(refusals));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shortest_study_takes_every_default),
        cmocka_unit_test(keys_are_checked),
        cmocka_unit_test(counts_and_seeds_are_exact),
        cmocka_unit_test(records_follow_the_models_outputs),
        cmocka_unit_test(records_are_checked),
        cmocka_unit_test(saved_members),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
