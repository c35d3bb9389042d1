/* Which bodies get the splitting's cheap kick. A wrong yes would silently drop part of a load. */
#include "host/kernel.h"
#include "model/file.h"
#include "support/yaml.h"
#include "testing.h"

#include <string.h>

#define PIVOT "motion: pivot"
#define HEIGHT "dot(world(0, 0, 1), body(0.1, -0.2, 0.3))"

static bool has_only_weight(const char *motion, const char *potential, const char *torque)
{
    tt_arena arena = {0};
    const char *yaml = tt_arena_print(
        &arena, "{body: {%s, inertia: [2, 3, 4]}, potential: '%s', loads: [{torque: '%s'}]}",
        motion, potential, torque ? torque : "0");
    const tt_yaml_source source = {.name = "body", .bytes = yaml, .length = strlen(yaml)};
    tt_node *file = NULL;
    tt_system system;
    assert_ok(tt_yaml_parse(&source, &arena, &file, &test_error));
    assert_ok(tt_system_read(&system, file, "body", NULL, &arena, &test_error));
    const bool only = strstr(system.model->methods[0].kernel->model, "ONLY_WEIGHT = 1") != NULL;
    tt_system_free(&system);
    tt_arena_free(&arena);
    return only;
}

TEST(a_uniform_gravity_is_recognized)
{
    assert_true(has_only_weight(PIVOT, HEIGHT, NULL));
    assert_true(has_only_weight(PIVOT, "5 + 9.81*" HEIGHT, "-0.1*omega"));
    assert_true(has_only_weight(PIVOT, HEIGHT "*if(t < 1, 1, 2)", NULL)); /* between its switches */
}

TEST(no_other_load_passes_for_it)
{
    static const char *const potentials[] = {
        HEIGHT "^2",
        HEIGHT "*cos(t)",
        HEIGHT " + qw*qx",
        HEIGHT " + dot(world(1, 0, 0), body(0, 0, 1))",
    };
    for (size_t i = 0; i < TT_COUNT(potentials); i++)
        assert_false(has_only_weight(PIVOT, potentials[i], NULL));
    assert_false(has_only_weight(PIVOT, HEIGHT, "body(0, 0, 1)"));
    assert_false(has_only_weight(PIVOT, HEIGHT, "world(0, 0, 1)"));
    assert_false(has_only_weight("motion: free, mass: 1", HEIGHT, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_uniform_gravity_is_recognized),
        cmocka_unit_test(no_other_load_passes_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
