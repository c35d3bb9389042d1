/* A built-in model is described by hand, and its kernels come from its Lagrangian. */
#include "testing.h"

#include <string.h>

#include "host/kernel.h"
#include "model/lagrangian/lagrangian.h"

#include <stdlib.h>

static const tt_model *derived_from(const tt_model *model, tt_arena *arena)
{
    const tt_model *derived = NULL;
    assert_ok(tt_lagrangian_model(model->lagrangian, arena, &derived, &test_error));
    return derived;
}

static void check_names(const tt_model *model, const tt_model *derived)
{
    assert_string_equal(model->name, derived->name);
    assert_int_equal(model->input_count, derived->input_count);
    assert_int_equal(model->state_count, derived->state_count);
    assert_int_equal(model->quantity_count, derived->quantity_count);
    for (size_t i = 0; i < model->input_count; i++) {
        assert_string_equal(model->inputs[i].label.name, derived->inputs[i].label.name);
        assert_same_bits(model->inputs[i].default_value, derived->inputs[i].default_value);
    }
    for (size_t i = 0; i < model->quantity_count; i++)
        assert_string_equal(model->quantities[i].name, derived->quantities[i].name);
}

static void check_methods(const tt_model *model, const tt_model *derived)
{
    for (size_t i = 0; i < derived->method_count; i++) {
        const tt_method *method = model->methods;
        while (strcmp(method->name, derived->methods[i].name) != 0)
            assert_true(++method < model->methods + model->method_count);
        const tt_kernel *built = method->kernel, *typed = derived->methods[i].kernel;
        if (!built->model)
            continue; /* written by hand */
        assert_string_equal(built->source, typed->source);
        assert_string_equal(built->model, typed->model);
    }
}

TEST(descriptions_agree_with_lagrangians)
{
    for (const tt_model *const *model = tt_models; *model; model++) {
        tt_arena arena = {0};
        const tt_model *derived = derived_from(*model, &arena);
        check_names(*model, derived);
        check_methods(*model, derived);
        tt_arena_free(&arena);
    }
}

static bool accepts(const tt_model *model, size_t input, double value)
{
    double *inputs = calloc(model->input_count, sizeof *inputs);
    for (size_t i = 0; inputs && i < model->input_count; i++)
        inputs[i] = i == input ? value : model->inputs[i].default_value;
    const tt_status status = tt_lagrangian_check(model->lagrangian, inputs, NULL, &test_error);
    free(inputs);
    return status == TT_OK;
}

TEST(ranges_agree_with_requirements)
{
    for (const tt_model *const *model = tt_models; *model; model++)
        for (size_t i = 0; i < (*model)->input_count; i++) {
            const tt_range range = (*model)->inputs[i].range;
            assert_true(accepts(*model, i, 1));
            assert_int_equal(accepts(*model, i, 0), range != TT_POSITIVE);
            assert_int_equal(accepts(*model, i, -1), range == TT_ANY_VALUE);
        }
}

TEST(an_alias_is_found_and_a_method_for_comparison_is_not)
{
    const tt_place nowhere = {0};
    const tt_model *model = tt_models[1];
    const tt_method *method = NULL;
    assert_string_equal(model->name, "oscillator");
    assert_ok(tt_model_find_method(model, "leapfrog", nowhere, &method, &test_error));
    assert_string_equal(method->name, "trapezoid");
    assert_fails(tt_model_find_method(model, "leapfrg", nowhere, &method, &test_error),
                 TT_INPUT_ERROR, "did you mean 'leapfrog'?");
    assert_fails(tt_model_find_method(model, "rk4", nowhere, &method, &test_error), TT_INPUT_ERROR,
                 "gauss8");
    assert_null(strstr(strchr(test_error.message, ';'), "rk4"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(descriptions_agree_with_lagrangians),
        cmocka_unit_test(ranges_agree_with_requirements),
        cmocka_unit_test(an_alias_is_found_and_a_method_for_comparison_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
