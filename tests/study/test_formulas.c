/* What `stop` and `record` accept, and how they are stored. */
#include "studies.h"

#include <string.h>

TEST(faults_are_named_and_placed)
{
    const refusal refusals[] = {
        {TOP "stop: thta > 1\n", "study:4:7: unknown name 'thta'; did you mean 'theta'?"},
        {TOP "stop: theta == 1\n", "say from which side"},
        {TOP "stop: theta > 1 or phi != 0\n", "say from which side"},
        {TOP "stop: theta - 1\n", "stop must compare"},
        {TOP "stop: theta > 1 and phi\n", "stop must compare"},
        {TOP "stop: 2 > 1\n", "stop must compare"},
        {TOP "stop: [theta > 1]\n", "one condition"},
        {TOP "record: [max(phi^2)]\n", "needs a name, as in record: {reach: max(phi^2)}"},
        {TOP "record: [max(phi) + max(psi)]\n", "expected min, max, mean or std"},
        {TOP "record: {a: max(phi + thta)}\n", "study:4:23: unknown name 'thta'"},
        {TOP "record: {a: max()}\n", "study:4:17:"},
    };
    check_refusals(refusals, TT_COUNT(refusals));
}

TEST(records_have_a_limit)
{
    tt_text yaml = {0};
    tt_text_add(&yaml, TOP "record:\n");
    for (int i = 0; i <= TT_MOST_RECORDS; i++)
        tt_text_add(&yaml, "  r%d: max(phi + %d)\n", i, i);
    check_refusals(&(refusal){yaml.data, "at most 256 records"}, 1);
    tt_text_free(&yaml);
}

TEST(records_have_units_where_they_are_plain)
{
    tt_design *design = design_of(TOP "record: {a: max(abs(theta - theta_0)), b: mean(theta > 1),"
                                      " c: max(phi*psi), d: max(phi + t)}\n");
    static const char *const units[] = {"rad", "1", "", ""};
    const tt_output *records = design->outputs + design->output_count - TT_COUNT(units);
    for (size_t i = 0; i < TT_COUNT(units); i++)
        assert_string_equal(records[i].label.unit, units[i]);
    tt_design_free(design);
}

TEST(a_written_design_has_the_same_program)
{
    tt_design *design = design_of(TOP "stop: |\n  theta' > 1 or\n  max(phi, psi) >= 90 deg\n"
                                      "record: {a: 'min(atan2(phi, psi))', b: std( energy )}\n");
    assert_string_equal(design->stop, "theta' > 1 or max(phi, psi) >= 90 deg");
    tt_text yaml = {0};
    const tt_plan plan = tt_plan_of(design);
    tt_design_write(design, &plan, &yaml);
    tt_design *again = design_of(yaml.data);
    assert_string_equal(again->routines->source, design->routines->source);
    tt_text_free(&yaml);
    tt_design_free(design);
    tt_design_free(again);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_are_named_and_placed),
        cmocka_unit_test(records_have_a_limit),
        cmocka_unit_test(records_have_units_where_they_are_plain),
        cmocka_unit_test(a_written_design_has_the_same_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
