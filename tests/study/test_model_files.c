#include "studies.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define STEPS "step: 0.1\nduration: 1\n"
#define SPRING "coordinates: [x]\nparameters: {k: 4}\nlagrangian: x'^2/2 - k*x^2/2\n"
#define X "coordinates: [x]\n"
#define FREE X "lagrangian: x'^2\n"

static void check_models_refused(const refusal *models, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        write_file("m.yaml", models[i].yaml);
        check_refusals(&(refusal){"model: m.yaml\n" STEPS, models[i].words}, 1);
    }
}

static double default_of(const tt_study *study, const char *name)
{
    tt_design *design = resolved(study);
    const double value = value_of(design, name)->constant;
    tt_design_free(design);
    return value;
}

TEST(a_path_starts_from_the_study_or_in_a_setting_from_here)
{
    assert_int_equal(mkdir("folder", 0700), 0);
    write_file("folder/study.yaml", "model: m.yaml\n" STEPS);
    write_file("folder/m.yaml", SPRING "start: {x: 1}\n");
    write_file("m.yaml", SPRING "start: {x: 2}\n");
    tt_study *study = NULL;
    assert_ok(tt_study_load("folder/study.yaml", &study, &test_error));
    assert_same_bits(default_of(study, "x_0"), 1);
    assert_ok(tt_study_set(study, "model", "m.yaml", &test_error));
    assert_same_bits(default_of(study, "x_0"), 2);
    assert_ok(tt_study_set(study, "model", "m", &test_error));
    check_study_refused(study, "unknown model 'm'; did you mean the file 'm.yaml'?");
    assert_ok(tt_study_set(study, "model", "absent.yaml", &test_error));
    check_study_refused(study, "cannot open the model file absent.yaml: No such file");
    tt_study_free(study);
}

TEST(a_model_in_place_outlives_its_study)
{
    tt_design *design = design_of(STEPS "model:\n  coordinates: x\n  lagrangian: x'^2\n"
                                        "  parameters:\n  require: x > -1\n");
    assert_contains(design->model->yaml, "lagrangian: \"x'^2\"");
    assert_string_equal(design->model->variables[0].label.name, "x");
    assert_string_equal(design->model->requirements[0], "x > -1");
    assert_int_equal(design->model->input_count, 2);
    tt_design_free(design);
}

TEST(names_that_mean_something_elsewhere_are_free)
{
    static const char *const names[] = {"int",      "E",     "I", "gamma", "step",
                                        "duration", "model", "θ", "null"};
    for (size_t i = 0; i < TT_COUNT(names); i++) {
        char yaml[200];
        snprintf(yaml, sizeof yaml,
                 STEPS "model: {coordinates: [x], parameters: {%s: 1}, lagrangian: %s*x'^2}",
                 names[i], names[i]);
        tt_study *study = study_of(yaml);
        snprintf(yaml, sizeof yaml, "values.%s", names[i]);
        assert_ok(tt_study_set(study, yaml, "7", &test_error));
        assert_same_bits(default_of(study, names[i]), 7);
        tt_study_free(study);
    }
}

TEST(faults_of_shape_are_named)
{
    const refusal models[] = {
        {"", "m.yaml:1:1: a model is lines of 'key: value'"},
        {X, "m.yaml:1:1: the model needs 'lagrangian'"},
        {"lagrangian: 1\n", "the model needs 'coordinates'"},
        {X "lagrangain: 1\n",
         "m.yaml:2:1: unknown key 'lagrangain' in the model; did you mean 'lagrangian'?"},
        {FREE "step: 1\n", "m.yaml:3:1: 'step' is a key of a study, not of a model"},
        {"potential: 1\nbody: {}\n", "m.yaml:2:7: body needs 'motion'"},
        {X "lagrangian: [x]\n", "m.yaml:2:13: lagrangian must be an expression, but is a list"},
        {"coordinates: x, y\nlagrangian: 1\n", "m.yaml:1:14: coordinates must be a list, as in"},
        {"coordinates: [[x]]\nlagrangian: 1\n",
         "m.yaml:1:15: each item of coordinates must be a name"},
        {FREE "parameters: [m, k]\n", "m.yaml:3:13: parameters must be pairs of 'name: value'"},
        {FREE "parameters: {m: }\n",
         "'m' in parameters must be its default value, a number, but is empty"},
        {FREE "parameters: {g: 9,81}\n",
         "m.yaml:3:19: stray '81' in parameters; write decimals with a point"},
        {FREE "parameters: {g:9.81}\n", "put a space after the colon"},
        {FREE "forces: {x: max(x, 0)}\n",
         "m.yaml:3:13: inside [] or {} an expression with a comma needs quotes"},
        {FREE "units: {x: \"\\e[2J\"}\n", "a unit must be one line of printable text"},
    };
    check_models_refused(models, TT_COUNT(models));
    check_refusals(&(refusal){FREE, "study:1:1: 'coordinates' is a key of a model, not of a study"},
                   1);
}

TEST(names_must_fit_in_the_results)
{
    char long_name[400];
    snprintf(long_name, sizeof long_name, FREE "observe: {a%0200d: x}\n", 0);
    const refusal models[] = {
        {"coordinates: [x, status]\nlagrangian: 1\n",
         "m.yaml:1:18: results use 'status' for themselves"},
        {FREE "parameters: {sample: 1}\n", "m.yaml:3:14: results use 'sample'"},
        {FREE "observe: {energy_error: x}\n", "m.yaml:3:11: results use 'energy_error'"},
        {FREE "observe: {_x: x}\n", "netCDF reserves names that begin with _"},
        {long_name, "m.yaml:3:11: this name is beyond the limit of 200 bytes"},
    };
    check_models_refused(models, TT_COUNT(models));
}

TEST(faults_of_meaning_have_their_places)
{
    const refusal models[] = {
        {X "parameters: {mass: 1}\nlagrangian: x'^2*mas\n",
         "m.yaml:3:18: unknown name 'mas'; did you mean 'mass'?"},
        {X "lagrangian: x'^2 + coss(x)\n",
         "m.yaml:2:20: unknown function 'coss'; did you mean 'cos'?"},
        {X "lagrangian: x'^2 - (1 - cos(x)\n", "m.yaml:2:20: this '(' is never closed"},
        {X "lagrangian: x'^2 - cos(x))\n", "m.yaml:2:26: this ')' closes no '('"},
        {FREE "define:\n  A: 1 + B\n  B: 2*A\n",
         "m.yaml:5:8: the definitions are circular: A needs B needs A"},
        {"coordinates: [x, y]\nlagrangian: x'^2 - y^2\n",
         "m.yaml:2:13: the mass matrix is singular: y_dot"},
        {"coordinates: [x, y]\nlagrangian: (x' + y')^2\n",
         "m.yaml:2:13: the mass matrix is singular: y_dot"},
    };
    check_models_refused(models, TT_COUNT(models));
}

TEST(places_survive_quotes_and_folding)
{
    const refusal models[] = {
        {X "lagrangian: \"x'^2 + oops\"\n", "m.yaml:2:21: unknown name 'oops'"},
        {X "lagrangian: 'x''^2 + oops'\n", "m.yaml:2:22: unknown name 'oops'"},
        {"coordinates: [θ]\nlagrangian: θ'^2 + oops\n", "m.yaml:2:20: unknown name 'oops'"},
        {X "lagrangian: x'^2\n  - x^2\n\n  + oops\n", "m.yaml:5:5: unknown name 'oops'"},
        {X "lagrangian: > # note\n    x'^2\n    + oops\n", "m.yaml:4:7: unknown name 'oops'"},
        {X "lagrangian: |-\r\n  x'^2 +\r\n   (x\r\n", "m.yaml:4:4: this '(' is never closed"},
        {"\xef\xbb\xbflagrangian: 'oops'\n" X, "m.yaml:1:14: unknown name 'oops'"},
        {X "lagrangian: \"x'^2\\n + oops\"\n", "m.yaml:2: unknown name 'oops'"},
    };
    check_models_refused(models, TT_COUNT(models));
}

TEST(fixed_values_are_checked_and_varying_ones_left_to_the_members)
{
    write_file("m.yaml",
               X "parameters: {m: 1, k: 1}\nlagrangian: m*x'^2 - k*x^2\nrequire: [k > 0]\n");
    const refusal refusals[] = {
        {"model: m.yaml\n" STEPS "values: {k: -1}", "m.yaml:4:11: the model requires k > 0"},
        {"model: m.yaml\n" STEPS "values: {m: 0}",
         "m.yaml:3:13: the mass matrix is singular with the study's values"},
    };
    check_refusals(refusals, TT_COUNT(refusals));
    tt_design *design = design_of("model: m.yaml\n" STEPS "values: {k: [-1, 1], m: [0, 1]}");
    assert_int_equal(design->members, 4);
    tt_design_free(design);
}

TEST(a_model_file_is_described)
{
    write_file("m.yaml", SPRING "observe: {θ: 2*x}\nunits: {x: m, k: N/m}\nrequire: [k > 0]\n");
    char *text = NULL;
    assert_ok(tt_describe_models("m.yaml", &text, &test_error));
    assert_contains(text, "\n  k          N/m   4 ");
    assert_contains(text, "\n  x_dot_0    m/s   0 ");
    assert_contains(text, "\nrequires\n  k > 0\n");
    assert_contains(text, "\n  θ                observable\n");
    assert_contains(text, "\n  leapfrog   another name for trapezoid\n");
    assert_null(strstr(text, "rk4"));
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_path_starts_from_the_study_or_in_a_setting_from_here),
        scratch_test(a_model_in_place_outlives_its_study),
        scratch_test(names_that_mean_something_elsewhere_are_free),
        scratch_test(faults_of_shape_are_named),
        scratch_test(names_must_fit_in_the_results),
        scratch_test(faults_of_meaning_have_their_places),
        scratch_test(places_survive_quotes_and_folding),
        scratch_test(fixed_values_are_checked_and_varying_ones_left_to_the_members),
        scratch_test(a_model_file_is_described),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
