/* Decimal marks, thousands and units. */
#include "tables.h"

#include "support/units.h"

#include <math.h>

typedef struct reading {
    const char *text;
    double first; /* the first number in the table */
} reading;

static void assert_readings(const reading *readings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        tt_table *table = table_of(readings[i].text);
        assert_same_bits(number_at(table, 0, tt_table_shape_of(table)->inputs[0]),
                         readings[i].first);
        tt_table_free(table);
    }
}

TEST(spellings)
{
    const reading readings[] = {
        {"m\n+.5", 0.5},
        {"m\n5.", 5},
        {"m\n-0", -0.0},
        {"m\n1,5E-03", 1.5e-3},
        {"m\n\u22122.5e\u22123", -2.5e-3},
        {"m\n0.30000000000000004", 0.1 + 0.2},
        {"m\n1,234,567.5", 1234567.5},
        {"m\n1.234.567", 1234567},
        {"m\n1.234,567", 1234.567},
        {"m\n-12 345,5", -12345.5},
        {"m\n1\u202f234", 1234},
        {"m\n1'234.5", 1234.5},
        {"m\n-NaN", (double)NAN},
        {"m\ninf", HUGE_VAL},
        {"m\n-Infinity", -HUGE_VAL},
    };
    assert_readings(readings, TT_COUNT(readings));
}

TEST(what_is_not_a_number)
{
    const char *const cells[] = {"n/a", "#DIV/0!", "42 deg", "5%",     "0x10",     "1e",
                                 "-",   ".",       "1 23",   "1.2.3",  "1,234,56", "12,34.5",
                                 "(3)", "3-",      "--3",    "nan(1)", "1234 567", "1,234 567,8"};
    for (size_t i = 0; i < TT_COUNT(cells); i++) {
        char text[64];
        snprintf(text, sizeof text, "l;m\n1;%s\n", cells[i]);
        write_file("t.csv", text);
        snprintf(text, sizeof text, "t.csv:2:2: '%s' under 'm' is not a number", cells[i]);
        assert_path_refused("t.csv", text);
    }
}

TEST(any_cell_may_settle_the_decimal_mark)
{
    const reading readings[] = {
        {"m;l\n1,234;2\n3;0,5\n", 1.234},
        {"m;l\n1,234;2\n3;0,500\n", 1.234},
        {"m;l\n1,234;2\n3;1234,567\n", 1.234},
        {"m;l\n1,234;2\n3;0.5\n", 1234},
        {"m,l\n\"1,234\",2\n3,\"1,000,000\"\n", 1234},
        {"m;l\n1.234;2\n3;4\n", 1.234},
        {"m;l\n1.234;1,234\n3;0.5\n", 1.234},
        {"m;l\n1.234;2\n3;1.000,5\n", 1234},
    };
    assert_readings(readings, TT_COUNT(readings));
}

TEST(ambiguity_is_refused)
{
    const refusal refusals[] = {
        {"l;m\n1;2\n3;1,234\n", "t.csv:3:2: '1,234' is ambiguous"},
        {"m\n-1,234\n", "decimal: \".\"}` reads it as -1234, and `decimal: \",\"` as -1.234"},
        {"l,m\n1.234,\"1,234\"\n", "t.csv:2:2: '1,234' is ambiguous"},
        {"m;notes;operator\n1,234;0,5;0,5\n", "t.csv:2:1: '1,234' is ambiguous"},
        {"l;m\n1.234;2\n3;0,5\n", "t.csv:2:1: '1.234' is ambiguous"},
        {"l;m\n0,5;2\n3;0.25\n", "t.csv:3:2: '0.25' under 'm' is written for a decimal point, but "
                                 "'0,5' on line 2 for a decimal comma"},
        {"m\n1e999\n", "t.csv:2:1: '1e999' under 'm' is too large"},
    };
    assert_each_refused(refusals, TT_COUNT(refusals));
}

TEST(the_study_may_give_the_decimal_mark)
{
    const struct {
        char decimal;
        reading reading;
    } cases[] = {
        {',', {"m;l\n1.200;2\n", 1200}},     {'.', {"m;l\n1.200;2\n", 1.2}},
        {',', {"m;l\n1,234;2\n", 1.234}},    {'.', {"m;l\n1,234;2\n", 1234}},
        {',', {"m;l\n-1.234;0,5\n", -1234}}, {',', {"m\n1.234.567,5\n", 1234567.5}},
    };
    tt_table *table = NULL;
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        assert_ok(
            read_as((tt_table_format){.decimal = cases[i].decimal}, cases[i].reading.text, &table));
        assert_same_bits(number_at(table, 0, MASS), cases[i].reading.first);
        assert_null(tt_table_warning(table));
        tt_table_free(table);
    }
    assert_fails(read_as((tt_table_format){.decimal = ','}, "m;l\n1,5;0.500\n", &table),
                 TT_INPUT_ERROR,
                 "t.csv:2:2: '0.500' under 'l' is written for a decimal point, but the study has "
                 "`decimal: \",\"`");
}

TEST(a_point_that_may_mark_thousands_is_warned_of)
{
    const char *const ambiguous[] = {"m;l\n900;1\n1.200;1\n", "m\tl\n900\t1\n1.200\t1\n",
                                     "m\n900\n1.200\n"};
    for (size_t i = 0; i < TT_COUNT(ambiguous); i++) {
        tt_table *table = table_of(ambiguous[i]);
        assert_same_bits(number_at(table, 1, MASS), 1.2);
        assert_non_null(tt_table_warning(table));
        assert_contains(tt_table_warning(table),
                        "t.csv:3:1: '1.200' was read with a decimal point");
        assert_contains(tt_table_warning(table), "decimal: \",\"}` reads it as 1200");
        tt_table_free(table);
    }
    const char *const clear[] = {"m,l\n1.200,1\n", "m;l\n1.200;0.5\n", "m;l\n1.200;1.000,5\n",
                                 "m;l\n1;2\n"};
    for (size_t i = 0; i < TT_COUNT(clear); i++) {
        tt_table *table = table_of(clear[i]);
        assert_null(tt_table_warning(table));
        tt_table_free(table);
    }
}

TEST(units_are_converted)
{
    const reading readings[] = {
        {"theta_0 [deg]\n42", 42 * TT_DEGREE},
        {"THETA_0 ( DEG )\n42", 42 * TT_DEGREE},
        {"theta_0[\xb0]\n42", 42 * TT_DEGREE},
        {"theta_0 []\n0.7", 0.7},
        {"psi_dot_0 [rpm]\n1200", 1200 * TT_RPM},
        {"psi_dot_0 [deg/s]\n42", 42 * TT_DEGREE},
        {"psi_dot_0 [rev/s]\n0.5", TT_PI},
        {"psi_dot_0 [rad s^-1]\n0.7", 0.7},
        {"l [mm]\n9", 0.009},
        {"l [cm]\n35", 0.35},
        {"l [in]\n2", 0.0508},
        {"m [g]\n950", 0.95},
        {"m [lb]\n1", 0.45359237},
        {"I1 [kg·m²]\n0.8", 0.8},
        {"I1 (g*cm**2)\n3", 3e-7},
        {"g [ft/s2]\n10", 3.048},
        {"g [N/kg]\n9.81", 9.81},
        {"ratio [%]\n35", 0.35},
        {"ratio [-]\n0.7", 0.7},
        {"ab [deg]\n42", 42 * TT_DEGREE},
        {"ab [RPM]\n1200", 1200 * TT_RPM},
        {"ab [mm]\n9", 0.009},
    };
    assert_readings(readings, TT_COUNT(readings));
}

TEST(units_must_fit)
{
    const refusal refusals[] = {
        {"m,theta_0 [mm]\n1,2", "t.csv:1:2: the unit 'mm' does not fit theta_0, which is in rad"},
        {"psi_dot_0 [deg]\n1", "the unit 'deg' does not fit psi_dot_0"},
        {"psi_dot_0 [1/s]\n1", "the unit '1/s' does not fit psi_dot_0"},
        {"g [g]\n1", "the unit 'g' does not fit g"},
        {"l [furlong]\n1", "t.csv:1:1: unknown unit 'furlong'; l is in m"},
        {"l [10 m]\n1", "unknown unit '10 m'"},
        {"l [1.1 m]\n1", "unknown unit '1.1 m'"},
        {"l [1-1 m]\n1", "unknown unit '1-1 m'"},
        {"ab [furlong]\n1", "cannot convert 'furlong' to SI; give the unit of ab under 'units:'"},
        {"ab [H]\n1", "cannot convert 'H' to SI"},
        {"ab [g]\n1", "cannot convert 'g' to SI"},
    };
    assert_each_refused(refusals, TT_COUNT(refusals));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(spellings),
        scratch_test(what_is_not_a_number),
        scratch_test(any_cell_may_settle_the_decimal_mark),
        scratch_test(ambiguity_is_refused),
        scratch_test(the_study_may_give_the_decimal_mark),
        scratch_test(a_point_that_may_mark_thousands_is_warned_of),
        scratch_test(units_are_converted),
        scratch_test(units_must_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
