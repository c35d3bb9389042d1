#include "command.h"

#include <stdlib.h>
#include <string.h>

#define STUDY "model: top\nstep: 0.01\nduration: 14\nvalues: {I1: [2, 0.8, -1]}\n"

TEST(prints_tables_and_writes_the_same_numbers_to_a_file_or_a_stream)
{
    write_file("s.yaml", STUDY);
    assert_int_equal(command("converge s.yaml --member 1 --rk4 -o c.csv"), 0);
    assert_string_equal(err, "");
    assert_contains(out, "Member     1, one of 3");
    assert_contains(out, "midpoint, of order 2");
    assert_contains(out, "rk4, of order 4");
    assert_contains(out, " 2.00 ");
    assert_contains(out, "The state error goes as t^");
    char *tables = strdup(out);
    char *csv = read_file("c.csv");
    assert_int_equal(command("converge s.yaml --member 1 --rk4 -o -"), 0);
    assert_string_equal(out, csv);
    assert_string_equal(err, tables);
    assert_int_equal(command("converge s.yaml --set I1=0.8 -o c.csv --force --quiet"), 0);
    assert_string_equal(out, "");

    sheet listed = sheet_from_text(csv);
    sheet alone = sheet_from_file("c.csv");
    assert_string_equal(cell(&listed, 3, "member"), "1");
    assert_string_equal(cell(&listed, 3, "error"), cell(&alone, 3, "error"));
    sheet_free(&listed);
    sheet_free(&alone);
    free(tables);
}

TEST(only_a_failure_at_the_studys_step_gives_status_3)
{
    write_file("s.yaml", STUDY);
    assert_int_equal(command("converge s.yaml --set step=0.25"), 0);
    assert_contains(out, "(failed)");
    assert_int_equal(command("converge s.yaml --set step=2"), 3);
    assert_contains(out, "(failed)");
    assert_contains(out, "good to");
    assert_int_equal(command("converge s.yaml --member 2"), 3);
    assert_contains(out, "inputs are impossible");
}

static void assert_untouched(void)
{
    char *kept = read_file("c.csv");
    assert_string_equal(kept, "precious");
    free(kept);
    assert_int_equal(files_here(), 2);
}

TEST(bad_input_gets_one_line_and_harms_nothing)
{
    write_file("c.csv", "precious");
    write_file("s.yaml", STUDY);
    assert_refused("converge", 2, "needs STUDY");
    assert_refused("converge s.yaml -o c.csv", 2, "--force");
    assert_refused("converge s.yaml -o c.nc", 2, "end in .csv");
    assert_refused("converge s.yaml -o c.csv --force --member 3", 2, "no member 3");
    assert_refused("converge s.yaml --member 0.5", 2, "whole number");
    assert_refused("converge s.yaml --set duration=1e10", 2, "2^40");
    assert_refused("run s.yaml --rk4", 2, "no option --rk4");
    assert_untouched();
}

TEST(an_interrupt_gives_status_130_and_harms_nothing)
{
    write_file("c.csv", "precious");
    write_file("s.yaml", STUDY);
    assert_int_equal(interrupt_command("converge s.yaml --set duration=1e8 -o c.csv --force"), 130);
    assert_untouched();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(prints_tables_and_writes_the_same_numbers_to_a_file_or_a_stream),
        scratch_test(only_a_failure_at_the_studys_step_gives_status_3),
        scratch_test(bad_input_gets_one_line_and_harms_nothing),
        scratch_test(an_interrupt_gives_status_130_and_harms_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
