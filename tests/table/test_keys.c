/* The keys under `table`, and the warning that names them, as a user of the command meets them. */
#include "../cli/command.h"

#include <string.h>

#define ROWS "label;psi_dot_0 [rpm]\na;900\nb;1.200\n"

static void write_study(const char *table)
{
    char study[256];
    snprintf(
        study, sizeof study,
        "model: top\nstep: 0.001\nduration: 0.01\nvalues: {l: {normal: [1, 0.01]}}\ntable: %s\n",
        table);
    write_file("s.yaml", study);
}

static void assert_replayed(const char *line, double rpm, const char *label)
{
    assert_int_equal(command(line), 0);
    sheet rows = sheet_from_text(strdup(out));
    assert_near(number(&rows, 0, "psi_dot_0"), rpm * 0.10471975511965977, 1e-12);
    assert_string_equal(cell(&rows, 0, "label"), label);
    sheet_free(&rows);
}

TEST(every_command_warns_of_thousands)
{
    const char *const lines[] = {"run s.yaml", "run s.yaml --dry-run", "replay s.yaml --member 0",
                                 "converge s.yaml", "linearize s.yaml"};
    write_file("t.csv", ROWS);
    write_study("t.csv");
    for (size_t i = 0; i < TT_COUNT(lines); i++) {
        assert_int_equal(command(lines[i]), 0);
        assert_contains(err, "t.csv:3:2: '1.200' was read with a decimal point");
    }
    assert_replayed("replay s.yaml --member 1", 1.2, "b");
}

TEST(the_keys_settle_the_file_and_are_stored)
{
    write_file("t.csv", ROWS "\xe4\xe0;1.500\n");
    write_study("{file: t.csv, decimal: \",\", encoding: windows-1251}");
    assert_replayed("replay s.yaml --member 1", 1200, "b");
    assert_string_equal(err, "");
    assert_int_equal(command("run s.yaml --shard 0/1 -o shard.nc"), 0);
    assert_int_equal(command("merge shard.nc -o r.nc"), 0);
    assert_replayed("replay r.nc --member 2", 1500, "да");
    assert_replayed("replay s.yaml --member 2 --set table.decimal=.", 1.5, "да");
}

TEST(keys_that_change_no_cell_leave_it_the_same_run)
{
    write_file("t.csv", ROWS "caf\xe9;1.500\n");
    write_study("t.csv");
    assert_int_equal(command("run s.yaml --shard 0/2 -o first.nc"), 0);
    write_study("{file: t.csv, decimal: \".\", encoding: windows-1252}");
    assert_int_equal(command("run s.yaml --shard 1/2 -o second.nc"), 0);
    assert_int_equal(command("merge first.nc second.nc -o r.nc"), 0);
    assert_replayed("replay r.nc --member 2", 1.5, "café");
}

TEST(a_file_in_two_encodings_is_said_to_be)
{
    write_file("t.csv", "theta_0 [°],notes\n1,caf\xe9\n");
    write_study("t.csv");
    assert_refused("run s.yaml", 2, "not all UTF-8, and was read as WINDOWS-1252");
}

TEST(bad_keys_are_refused)
{
    const char *const cases[][2] = {
        {"{decimal: \",\"}", "table needs 'file'"},
        {"{file: [t.csv]}", "file must be the path of a file"},
        {"{file: t.csv, decimals: \",\"}", "did you mean 'decimal'?"},
        {"{file: t.csv, decimal: comma}", "s.yaml:5:31: decimal must be \".\" or \",\", in quotes"},
        {"{file: t.csv, decimal: ,}", "decimal must be \".\" or \",\", in quotes"},
        {"\n  file: t.csv\n  decimal: ,",
         "s.yaml:7:12: expected a value; text such as \",\" needs"},
        {"{file: t.csv, encoding: klingon}", "s.yaml:5:32: unknown encoding 'klingon'"},
        {"{file: t.csv, encoding: ascii//IGNORE}", "unknown encoding"},
        {"{file: t.csv, encoding: ''}", "encoding must be a name"},
    };
    write_file("t.csv", ROWS);
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        write_study(cases[i][0]);
        assert_refused("run s.yaml", 2, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_command_warns_of_thousands),
        scratch_test(the_keys_settle_the_file_and_are_stored),
        scratch_test(keys_that_change_no_cell_leave_it_the_same_run),
        scratch_test(a_file_in_two_encodings_is_said_to_be),
        scratch_test(bad_keys_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
