#include "kernels/methods/top/layout.h"
#include "studies.h"

#include <math.h>
#include <sys/stat.h>

#define set(study, key, yaml) assert_ok(tt_study_set(study, key, yaml, &test_error))
#define set_array(study, name, values) \
    assert_ok(tt_study_set_array(study, name, values, TT_COUNT(values), &test_error))

TEST(settings_replace_and_add)
{
    tt_study *study = study_of(TOP "values: {l: [1, 2], g: {from: 0, to: 1, count: 3}, m: 5}\n"
                                   "record: [max(phi)]\n");
    set(study, "step", "1");
    set(study, "step", "1/2");
    set(study, "save.every", "2");
    set(study, "save.members", "[3]");
    set(study, "I3", "[1, 2]");
    set(study, "l", "[4, 5, 6]");
    set(study, "g.count", "5");
    set(study, "values.m", "7");
    set(study, "record", "");
    tt_design *design = resolved(study);
    const size_t order[] = {TOP_L, TOP_G, TOP_I3};
    assert_memory_equal(design->varying, order, sizeof order);
    assert_int_equal(design->members, 30);
    assert_int_equal(tt_plan_of(design).steps, 28);
    assert_null(design->program);
    assert_int_equal(tt_plan_of(design).save_times.count, 8);
    assert_int_equal(tt_saved_member(&design->save, 0), 3);
    assert_same_bits(input_of(design, "m", 0), 7);
    tt_design_free(design);
    tt_study_free(study);
}

TEST(a_step_and_a_tolerance_replace_each_other)
{
    tt_study *study = study_of(TOP);
    set(study, "tolerance", "1e-3");
    tt_design *design = resolved(study);
    assert_same_bits(design->tolerance, 1e-3);
    tt_design_free(design);
    set(study, "step", "0.5");
    design = resolved(study);
    assert_same_bits(design->tolerance, 0.0);
    assert_same_bits(tt_plan_of(design).step, 0.5);
    tt_design_free(design);
    tt_study_free(study);
}

TEST(faults_name_the_setting)
{
    const char *const cases[][3] = {
        {"step", "0", "setting 'step': step must be positive"},
        {"stpe", "1", "setting 'stpe': top has no value 'stpe'; did you mean 'step'?"},
        {"theta", "1", "did you mean 'theta_0'?"},
        {"save.evry", "1", "setting 'save.evry': unknown key 'evry' in save"},
        {"sensitivity", "[theta]",
         "setting 'sensitivity': sensitivity needs values that are drawn"},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        tt_study *study = study_of(TOP);
        set(study, cases[i][0], cases[i][1]);
        check_study_refused(study, cases[i][2]);
        tt_study_free(study);
    }
}

TEST(a_refused_setting_changes_nothing)
{
    tt_study *study = study_of(TOP);
    assert_fails(tt_study_set(study, "m", "[1", &test_error), TT_INPUT_ERROR, "setting 'm': this");
    assert_fails(tt_study_set(study, "step.x", "1", &test_error), TT_INPUT_ERROR, "has no parts");
    assert_fails(tt_study_set(study, "save.", "1", &test_error), TT_INPUT_ERROR, "expected a key");
    assert_int_equal(tt_study_set(study, "", "1", NULL), TT_INPUT_ERROR);
    uint64_t members = 0;
    assert_ok(tt_study_members(study, &members, &test_error));
    assert_int_equal(members, 1);
    tt_study_free(study);
}

TEST(arrays_replace_the_table_and_the_files_values)
{
    tt_study *study = study_of(TOP "table: absent.csv\nvalues: {m: 5, l: [1, 2]}\n");
    double three[] = {1, -(double)NAN, 3};
    const double two[] = {1, 2};
    set_array(study, "m", three);
    check_study_refused(study, "both a table and arrays");
    assert_fails(tt_study_set(study, "table", "run #1.csv", &test_error), TT_INPUT_ERROR, "quotes");
    set(study, "table", "");
    three[2] = 0;
    set_array(study, "g", two);
    check_study_refused(study, "array 'g': has 2 numbers but 'm' has 3");
    set(study, "g", "9");
    tt_design *design = resolved(study);
    assert_int_equal(design->members, 6);
    assert_null(design->table_path);
    assert_same_bits(input_of(design, "m", 4), (double)NAN);
    assert_same_bits(input_of(design, "m", 5), 3);
    assert_same_bits(input_of(design, "g", 5), 9);
    tt_design_free(design);

    assert_fails(tt_study_set_array(study, "g", two, 0, &test_error), TT_INPUT_ERROR, "no numbers");
    set_array(study, "theta", three);
    check_study_refused(study, "array 'theta': top has no value 'theta'");
    set(study, "table", "other.csv");
    check_study_refused(study, "both a table and arrays");
    tt_study_free(study);
}

static void check_first_mass(const tt_study *study, double mass)
{
    tt_design *design = resolved(study);
    assert_string_equal(design->table_path, "rows.csv");
    assert_same_bits(input_of(design, "m", 0), mass);
    tt_design_free(design);
}

TEST(a_table_lies_beside_whatever_names_it)
{
    assert_int_equal(mkdir("é d", 0700), 0);
    write_file("é d/study.yaml", TOP "table: rows.csv\nignore: who\n");
    write_file("é d/rows.csv", "m,who\n2,x\n");
    write_file("rows.csv", "m\n3\n");
    tt_study *study = NULL;
    assert_ok(tt_study_load("é d/study.yaml", &study, &test_error));
    check_first_mass(study, 2);
    set(study, "table", "rows.csv");
    check_first_mass(study, 3);
    set(study, "m", "1");
    check_study_refused(study, "setting 'm': m is given twice: here, and as a column of rows.csv");
    tt_study_free(study);

    const refusal twice = {TOP "table: rows.csv\nvalues: {m: 1}", "study:5:10: m is given twice"};
    check_refusals(&twice, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_replace_and_add),
        cmocka_unit_test(a_step_and_a_tolerance_replace_each_other),
        cmocka_unit_test(faults_name_the_setting),
        cmocka_unit_test(a_refused_setting_changes_nothing),
        cmocka_unit_test(arrays_replace_the_table_and_the_files_values),
        scratch_test(a_table_lies_beside_whatever_names_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
