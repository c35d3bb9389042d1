/* Which bodies get the splitting's cheap kick. A wrong yes would silently drop part of a load. */
#include "model/body/body.h"
#include "model/lagrangian/lagrangian.h"
#include "testing.h"

#include <stdlib.h>

#define HEIGHT "dot(world(0, 0, 1), body(0.1, -0.2, 0.3))"

static bool has_only_weight(tt_body body, const char *potential, const char *torque)
{
    static const tt_phrase moments[] = {{.text = "2"}, {.text = "3"}, {.text = "4"}};
    const tt_load load = {.torque = {.text = torque}};
    body.inertia = (tt_phrases){moments, TT_COUNT(moments)};
    body.potential.text = potential;
    body.loads = &load;
    body.load_count = torque != NULL;

    tt_error error;
    char *source = NULL;
    assert_int_equal(
        tt_lagrangian_source(&(tt_lagrangian){.name = "body", .body = &body}, &source, &error),
        TT_OK);
    const bool only = strstr(source, "ONLY_WEIGHT = 1") != NULL;
    free(source);
    return only;
}

TEST(a_uniform_gravity_is_recognized)
{
    assert_true(has_only_weight((tt_body){0}, HEIGHT, NULL));
    assert_true(has_only_weight((tt_body){0}, "5 + 9.81*" HEIGHT, "-0.1*omega"));
}

TEST(no_other_load_passes_for_it)
{
    static const char *const potentials[] = {
        HEIGHT "^2",
        "abs(" HEIGHT ")",
        HEIGHT "*cos(t)",
        HEIGHT " + qw*qx",
        HEIGHT " + dot(world(1, 0, 0), body(0, 0, 1))",
        (HEIGHT "*if(t < 1, 1, 2)"),
    };
    for (size_t i = 0; i < TT_COUNT(potentials); i++)
        assert_false(has_only_weight((tt_body){0}, potentials[i], NULL));
    assert_false(has_only_weight((tt_body){0}, HEIGHT, "body(0, 0, 1)"));
    assert_false(has_only_weight((tt_body){0}, HEIGHT, "world(0, 0, 1)"));
    assert_false(has_only_weight((tt_body){.free = true, .mass = {.text = "1"}}, HEIGHT, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_uniform_gravity_is_recognized),
        cmocka_unit_test(no_other_load_passes_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
