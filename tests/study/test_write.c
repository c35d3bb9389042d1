#include "studies.h"
#include "support/yaml.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

static const char elaborate[] =
    "model: top\nstep: 0.3\nduration: pi\nsamples: 3\nseed: 18446744073709551557\n"
    "values:\n"
    "  theta_0: {from: 10 deg, to: 80 deg, count: 7, spacing: log}\n"
    "  l: [0.1, 1/3, -0, 1e-310 / 3]\n"
    "  psi_dot_0: {normal: [1200 rpm, 0.1], bounds: [126, inf]}\n"
    "  m: {uniform: [0.95, 1.05]}\n"
    "  phi_0: -0\n"
    "  I3: exp(1)\n"
    "record: {null: min(theta), drift: std(p_phi)}\n"
    "save: {every: 1/7, members: [5, 2]}\n";

static void check_same_inputs(const tt_design *a, const tt_design *b)
{
    for (size_t i = 0; i < a->model->input_count; i++) {
        const char *name = a->model->inputs[i].label.name;
        double *from_a = column_of(a, name, 0, a->members);
        double *from_b = column_of(b, name, 0, a->members);
        assert_memory_equal(from_a, from_b, a->members * sizeof(double));
        free(from_a);
        free(from_b);
    }
}

static void check_same(const tt_design *a, const tt_design *b)
{
    const tt_plan plans[] = {tt_plan_of(a), tt_plan_of(b)};
    assert_same_bits(plans[0].duration, plans[1].duration);
    assert_same_bits(plans[0].step, plans[1].step);
    assert_int_equal(plans[0].steps, plans[1].steps);
    assert_int_equal(!a->program, !b->program);
    if (a->program)
        assert_memory_equal(a->program, b->program, sizeof(tt_program));
    assert_same_bits(plans[0].save_times.every, plans[1].save_times.every);
    assert_int_equal(plans[0].save_times.count, plans[1].save_times.count);
    assert_same_bits(plans[0].asked_step, plans[1].asked_step);
    assert_int_equal(a->members, b->members);
    assert_int_equal(a->varying_count, b->varying_count);
    for (size_t i = 0; i < a->varying_count; i++)
        assert_int_equal(a->varying[i], b->varying[i]);
    for (size_t i = 0; i < a->model->input_count; i++)
        assert_int_equal(a->values[i].source, b->values[i].source);
    assert_int_equal(a->output_count, b->output_count);
    for (size_t i = 0; i < a->output_count; i++) {
        assert_string_equal(a->outputs[i].label.name, b->outputs[i].label.name);
        assert_string_equal(a->outputs[i].label.meaning, b->outputs[i].label.meaning);
    }
    assert_int_equal(a->save.count, b->save.count);
    for (uint64_t i = 0; i < a->save.count; i++)
        assert_int_equal(tt_saved_member(&a->save, i), tt_saved_member(&b->save, i));
    if (!a->table)
        check_same_inputs(a, b);
}

static tt_design *check_restored(const tt_design *design, const char *defaults, const char *columns)
{
    char *yaml = written(design);
    const tt_stored_design stored = {
        "r.nc", yaml, defaults, columns, design->table ? design->rows : 0, .tolerance = 0};
    tt_design *restored = NULL;
    assert_ok(tt_design_restore(&stored, &restored, &test_error));
    check_same(design, restored);
    char *again = written(restored);
    assert_string_equal(again, yaml);
    free(again);
    free(yaml);
    return restored;
}

TEST(a_design_comes_back_bit_for_bit)
{
    tt_design *design = design_of(elaborate);
    tt_design_free(check_restored(design, "I1 g psi_0 phi_dot_0 theta_dot_0", ""));
    tt_design_free(design);
}

TEST(a_table_comes_back_as_a_shape_and_its_name_stays_text)
{
    const char *path = "a\"\nseed: 9 #\\.csv";
    write_file(path, "m,\"x: y\",I1\n1,a,2\n3,b,4\n");
    tt_design *design = design_of("model: top\nstep: 0.1\nduration: 0.3\nignore: ['x: y']\n"
                                  "table: \"a\\\"\\nseed: 9 #\\\\.csv\"\nsave: {every: 0.2}\n");
    char *yaml = written(design);
    tt_design *rerun = design_of(yaml);
    check_same_inputs(design, rerun);
    assert_int_equal(remove(path), 0);
    tt_design *restored = check_restored(
        design, "I3 g l phi_0 theta_0 psi_0 phi_dot_0 theta_dot_0 psi_dot_0", "m I1");
    assert_string_equal(restored->table_path, path);
    assert_int_equal(tt_table_shape_of(restored->table)->rows, 2);
    free(yaml);
    tt_design_free(rerun);
    tt_design_free(restored);
    tt_design_free(design);
}

TEST(the_keys_of_a_table_come_back)
{
    write_file("t.csv", "m;I1\n1.200;2\n");
    tt_design *design = design_of(TOP "table: {encoding: cp1251, file: t.csv, decimal: ','}");
    char *yaml = written(design);
    assert_contains(yaml, "table: {file: \"t.csv\", decimal: \",\", encoding: \"cp1251\"}\n");
    tt_design *restored = check_restored(
        design, "I3 g l phi_0 theta_0 psi_0 phi_dot_0 theta_dot_0 psi_dot_0", "m I1");
    free(yaml);
    tt_design_free(restored);
    tt_design_free(design);
}

TEST(a_study_may_grow_past_the_size_limit_when_written)
{
    tt_text text = {0};
    tt_text_add(&text, TOP "values: {g: [");
    for (int i = 0; i < 50000; i++)
        tt_text_add(&text, "deg,");
    tt_text_add(&text, "]}");
    tt_design *design = design_of(text.data);
    tt_text_free(&text);
    const tt_plan plan = tt_plan_of(design);
    tt_design_write(design, &plan, &text);
    assert_true(text.length > TT_YAML_MOST_BYTES);
    const tt_stored_design stored = {"r.nc", text.data, "", "", 0, .tolerance = 0};
    tt_design *restored = NULL;
    assert_ok(tt_design_restore(&stored, &restored, &test_error));
    assert_int_equal(restored->members, 50000);
    tt_text_free(&text);
    tt_design_free(restored);
    tt_design_free(design);
}

TEST(a_damaged_record_is_refused)
{
    const tt_stored_design damaged[] = {
        {"r.nc", "", "", "", 0, .tolerance = 0},
        {"r.nc", TOP, "zz", "", 0, .tolerance = 0},
        {"r.nc", TOP, "", "m m", 2, .tolerance = 0},
        {"r.nc", TOP, "", "m", 0, .tolerance = 0},
        {"r.nc", TOP, "", "m", UINT64_MAX, .tolerance = 0},
        {"r.nc", TOP "table: t.csv", "", "", 0, .tolerance = 0},
        {"r.nc", TOP, "m m m m m m m m m m m m", "", 0, .tolerance = 0},
    };
    for (size_t i = 0; i < TT_COUNT(damaged); i++) {
        tt_design *design = NULL;
        assert_fails(tt_design_restore(&damaged[i], &design, &test_error), TT_INPUT_ERROR, "r.nc:");
        assert_null(design);
    }
}

TEST(the_callers_floating_point_mode_changes_nothing_and_is_kept)
{
    tt_design *plain = design_of(elaborate);
    char *plain_yaml = written(plain);
    fesetround(FE_UPWARD);
#ifdef __SSE2__
    _mm_setcsr(_mm_getcsr() | 0x8040); /* flush to zero, and denormals are zero */
#endif
    tt_design *design = design_of(elaborate);
    char *yaml = written(design);
    const int rounding = fegetround();
    fesetenv(FE_DFL_ENV);
    assert_int_equal(rounding, FE_UPWARD);
    check_same(plain, design);
    assert_string_equal(yaml, plain_yaml);
    free(yaml);
    free(plain_yaml);
    tt_design_free(design);
    tt_design_free(plain);
}

TEST(values_described_for_people)
{
    const char *const cases[][2] = {
        {"I3", "2.71828"},
        {"theta_0", "7 log-spaced points from 0.174533 to 1.39626"},
        {"l", "4 points: 0.1, 0.333333, -0, 3.33333e-311"},
        {"m", "uniform from 0.95 to 1.05"},
        {"psi_dot_0", "normal, mean 125.664, sd 0.1, between 126 and inf"},
    };
    tt_design *design = design_of(elaborate);
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        tt_text text = {0};
        tt_value_describe(value_of(design, cases[i][0]), &text);
        assert_string_equal(text.data, cases[i][1]);
        tt_text_free(&text);
    }
    tt_design_free(design);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_design_comes_back_bit_for_bit),
        scratch_test(the_keys_of_a_table_come_back),
        scratch_test(a_table_comes_back_as_a_shape_and_its_name_stays_text),
        cmocka_unit_test(a_study_may_grow_past_the_size_limit_when_written),
        cmocka_unit_test(a_damaged_record_is_refused),
        cmocka_unit_test(the_callers_floating_point_mode_changes_nothing_and_is_kept),
        cmocka_unit_test(values_described_for_people),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
