/* What the built-in models add to their files. */
#include "host/isa.h"
#include "testing.h"

#include "kernels/methods/top/layout.h"
#include "model/built_in.h"
#include "model/file.h"

#include <stdlib.h>
#include <string.h>

static tt_arena arena;
static tt_system parsed;

static int release(void **state)
{
    (void)state;
    tt_system_free(&parsed);
    tt_arena_free(&arena);
    return 0;
}

static const tt_model *built_in(const char *name)
{
    release(NULL);
    assert_ok(tt_built_in_read(&parsed, name, false, (tt_place){0}, &arena, &test_error));
    return parsed.model;
}

TEST(the_top_is_laid_out_as_its_hand_written_kernels_expect)
{
    static const char *const inputs[TOP_INPUTS] = {[TOP_I1] = "I1",
                                                   [TOP_I3] = "I3",
                                                   [TOP_M] = "m",
                                                   [TOP_G] = "g",
                                                   [TOP_L] = "l",
                                                   [TOP_PHI_0] = "phi_0",
                                                   [TOP_THETA_0] = "theta_0",
                                                   [TOP_PSI_0] = "psi_0",
                                                   [TOP_PHI_DOT_0] = "phi_dot_0",
                                                   [TOP_THETA_DOT_0] = "theta_dot_0",
                                                   [TOP_PSI_DOT_0] = "psi_dot_0"};
    static const char *const variables[TOP_QUANTITIES] = {
        [TOP_PHI] = "phi",         [TOP_THETA] = "theta",         [TOP_PSI] = "psi",
        [TOP_PHI_DOT] = "phi_dot", [TOP_THETA_DOT] = "theta_dot", [TOP_PSI_DOT] = "psi_dot",
        [TOP_ENERGY] = "energy",   [TOP_P_PHI] = "p_phi",         [TOP_P_PSI] = "p_psi"};
    const tt_model *top = built_in("top");
    assert_int_equal(top->input_count, TOP_INPUTS);
    assert_int_equal(top->variable_count, TOP_QUANTITIES);
    for (size_t i = 0; i < TOP_INPUTS; i++)
        assert_string_equal(top->inputs[i].label.name, inputs[i]);
    for (size_t i = 0; i < TOP_QUANTITIES; i++)
        assert_string_equal(top->variables[i].label.name, variables[i]);
}

TEST(variables_know_their_roles_and_starts)
{
    const tt_variable *v = built_in("top")->variables;
    assert_int_equal(v[TOP_THETA].role, TT_ROLE_COORDINATE);
    assert_int_equal(v[TOP_THETA].rate, TOP_THETA_DOT);
    assert_int_equal(v[TOP_THETA].start, TOP_THETA_0);
    assert_int_equal(v[TOP_THETA_DOT].role, TT_ROLE_RATE);
    assert_int_equal(v[TOP_THETA_DOT].coordinate, TOP_THETA);
    assert_int_equal(v[TOP_THETA_DOT].start, TOP_THETA_DOT_0);
    assert_int_equal(v[TOP_ENERGY].role, TT_ROLE_ENERGY);
    assert_int_equal(v[TOP_P_PHI].role, TT_ROLE_OBSERVABLE);

    const tt_model *flight = built_in("flight");
    const tt_variable *vz = &flight->variables[flight->state_count - 1];
    assert_int_equal(vz->role, TT_ROLE_STATE);
    assert_string_equal(flight->inputs[vz->start].label.name, "vz_0");
}

/* Tests are built with every method's kernel, so this finds one that CMake has overlooked. */
TEST(every_method_has_a_kernel_built_ahead_of_time)
{
#ifdef __SANITIZE_ADDRESS__
    skip(); /* that build leaves out most of those that it does not instrument */
#endif
    for (const tt_built_in *file = tt_built_ins; file->name; file++) {
        const tt_model *model = file->for_benchmark ? &(tt_model){0} : built_in(file->name);
        for (size_t i = 0; i < model->method_count; i++) {
            bool built = false;
            for (tt_isa isa = 0; isa < TT_ISAS; isa++) {
                const tt_cpu_code *code = model->methods[i].kernel->code[isa][TT_DOUBLE];
                tt_kernel_shape shape = {0};
                if (code && tt_isa_available(isa))
                    code->run_block(TT_COUNT_ROWS, &(tt_launch){0}, NULL, NULL, (tt_program_ref){0},
                                    &shape, 0);
                built |=
                    shape.inputs == model->input_count && shape.quantities == model->variable_count;
            }
            assert_true(built);
        }
    }
}

TEST(only_a_built_in_names_its_kernels)
{
    assert_null(tt_model_method(built_in("top"), "midpoint")->kernel->model);
    release(NULL);
    assert_ok(tt_system_read(&parsed, tt_built_ins[0].file, "a copy", NULL, &arena, &test_error));
    assert_string_equal(parsed.model->name, "top");
    assert_null(tt_model_method(parsed.model, "split2"));
    assert_string_equal(tt_model_method(parsed.model, "midpoint")->kernel->source,
                        "kernels/methods/lagrangian/midpoint.h");
}

TEST(a_study_cannot_name_a_model_of_the_benchmark)
{
    release(NULL);
    assert_fails(tt_built_in_read(&parsed, "dart", false, (tt_place){0}, &arena, &test_error),
                 TT_INPUT_ERROR, "expected one of: top, oscillator, rigid_body, flight");
}

static bool accepts(size_t input, double value)
{
    const tt_model *model = parsed.model;
    double *inputs = calloc(model->input_count, sizeof *inputs);
    for (size_t i = 0; inputs && i < model->input_count; i++)
        inputs[i] = i == input ? value : model->inputs[i].default_value;
    const tt_status status = tt_system_check(&parsed, inputs, NULL, &test_error);
    free(inputs);
    return status == TT_OK;
}

TEST(ranges_agree_with_requirements)
{
    static const char *const names[] = {"top", "oscillator"};
    for (size_t k = 0; k < TT_COUNT(names); k++) {
        const tt_model *model = built_in(names[k]);
        for (size_t i = 0; i < model->input_count; i++) {
            const tt_range range = model->inputs[i].range;
            assert_true(accepts(i, 1));
            assert_int_equal(accepts(i, 0), range != TT_POSITIVE);
            assert_int_equal(accepts(i, -1), range == TT_ANY_VALUE);
        }
    }
}

TEST(an_alias_is_found_and_a_method_for_comparison_is_not)
{
    const tt_place nowhere = {0};
    const tt_model *model = built_in("oscillator");
    const tt_method *method = NULL;
    assert_ok(tt_model_find_method(model, "leapfrog", nowhere, &method, &test_error));
    assert_string_equal(method->name, "trapezoid");
    assert_fails(tt_model_find_method(model, "leapfrg", nowhere, &method, &test_error),
                 TT_INPUT_ERROR, "did you mean 'leapfrog'?");
    assert_fails(tt_model_find_method(model, "rk4", nowhere, &method, &test_error), TT_INPUT_ERROR,
                 "did you mean 'rk8'?");
    assert_fails(tt_model_find_method(model, "euler", nowhere, &method, &test_error),
                 TT_INPUT_ERROR, "gauss8");
    assert_null(strstr(strchr(test_error.message, ';'), "rk4"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_top_is_laid_out_as_its_hand_written_kernels_expect),
        cmocka_unit_test(variables_know_their_roles_and_starts),
        cmocka_unit_test(every_method_has_a_kernel_built_ahead_of_time),
        cmocka_unit_test(only_a_built_in_names_its_kernels),
        cmocka_unit_test(a_study_cannot_name_a_model_of_the_benchmark),
        cmocka_unit_test(ranges_agree_with_requirements),
        cmocka_unit_test(an_alias_is_found_and_a_method_for_comparison_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, release);
}
