#include "command.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define STUDY                                                                          \
    "model: top\nstep: 0.01\nduration: 1\nsamples: 3\nrecord: [max(theta)]\nvalues:\n" \
    "  theta_0: {from: 20 deg, to: 60 deg, count: 4}\n  psi_dot_0: {normal: [5, 0.1]}\n"

TEST(show_repeats_the_summary)
{
    write_file("s.yaml", STUDY);
    assert_int_equal(command("run s.yaml -o r.nc"), 0);
    assert_string_equal(err, "");
    assert_contains(out, "theta_max");
    char *summary = strdup(out);
    assert_int_equal(command("show r.nc"), 0);
    assert_string_equal(out, summary);
    free(summary);
}

TEST(a_result_alone_replays_a_member_in_its_own_precision)
{
    write_file("s.yaml", STUDY "table: t.csv\n");
    write_file("t.csv", "label;l [cm]\nshort;150,5\nlong;210\n");
    assert_int_equal(command("run s.yaml -o - --precision single --quiet"), 0);
    assert_string_equal(err, "");
    sheet all = sheet_from_text(strdup(out));
    assert_int_equal(command("run s.yaml -o r.nc --precision=single"), 0);
    assert_int_equal(unlink("t.csv") | unlink("s.yaml"), 0);

    assert_int_equal(command("replay r.nc --member 16 --every 0.25"), 0);
    sheet path = sheet_from_text(strdup(out));
    assert_int_equal(path.rows, 5);
    assert_int_equal(path.columns, all.columns);
    for (size_t i = 0; i < all.columns; i++)
        assert_string_equal(cell(&path, 4, all.cells[i]), cell(&all, 16, all.cells[i]));
    assert_refused("replay r.nc --member 24", 2, "24");
    sheet_free(&all);
    sheet_free(&path);
}

TEST(failed_members_give_status_3_and_a_result)
{
    write_file("s.yaml", STUDY);
    assert_int_equal(command("run s.yaml --set I1=[2,-1] -o r.csv"), 3);
    assert_contains(out, "invalid");
    sheet result = sheet_from_file("r.csv");
    assert_int_equal(result.rows, 24);
    assert_string_equal(cell(&result, 3, "status"), "invalid");
    assert_int_equal(command("replay s.yaml --set I1=[2,-1] --member 3"), 3);
    sheet_free(&result);
}

static void assert_untouched(size_t other_files)
{
    char *kept = read_file("r.nc");
    assert_string_equal(kept, "precious");
    free(kept);
    assert_int_equal(files_here(), 2 + other_files);
}

TEST(bad_input_gets_one_line_and_harms_nothing)
{
    write_file("r.nc", "precious");
    write_file("s.yaml", STUDY "  thta_dot_0: 1\n");
    assert_refused("run s.yaml -o r.nc --force", 2, "s.yaml:9:3: ");
    assert_contains(err, "did you mean 'theta_dot_0'?");
    write_file("s.yaml", STUDY);
    static const char *const cases[][2] = {
        {"run absent.yaml -o r.nc --force", "absent.yaml"},
        {"run s.yaml --set step=0 -o r.nc --force", "step"},
        {"run s.yaml --set I1=-1", "I1"},
        {"run s.yaml --set step", "KEY=VALUE"},
        {"run s.yaml -o r.nc", "--force"},
        {"run s.yaml -o absent/r.nc", "absent"},
        {"run s.yaml -o r.xlsx", ".nc"},
        {"run s.yaml --threads 0", "threads"},
        {"run s.yaml --backend cuda", "cpu or opencl"},
        {"run s.yaml --device 0", "opencl"},
        {"run s.yaml --member 1", "no option --member"},
        {"run s.yaml --forc", "--force?"},
        {"run s.yaml --threads", "needs a value"},
        {"run s.yaml other.yaml", "unexpected"},
        {"run s.yaml -o a.csv -o b.nc", "given twice"},
        {"run", "needs STUDY"},
        {"replay s.yaml", "--member"},
        {"replay s.yaml --member 12", "the last is 11"},
        {"replay s.yaml --member 1 --every 0", "--every"},
        {"show r.nc", "r.nc"},
        {"models tpo", "did you mean 'top'?"},
        {"spin", "unknown command"},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++)
        assert_refused(cases[i][0], 2, cases[i][1]);
    assert_untouched(0);
}

TEST(a_failing_machine_gives_status_1_and_harms_nothing)
{
    write_file("r.nc", "precious");
    write_file("s.yaml", STUDY);
    setenv("OCL_ICD_VENDORS", "/nonexistent/", 1);
    assert_refused("run s.yaml --backend opencl -o r.nc --force", 1, "OpenCL");
    assert_int_equal(command("devices"), 0);
    assert_int_equal(command("run s.yaml"), 0);
    unsetenv("OCL_ICD_VENDORS");

    assert_refused("run s.yaml --set samples=2e11 -o r.nc --force", 1, "disk");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, before.rlim_max});
    assert_refused("run s.yaml --set samples=2000 -o r.nc --force", 1, "r.nc");
    assert_refused("run s.yaml --set samples=2000 -o r.csv", 1, "r.csv");
    setrlimit(RLIMIT_FSIZE, &before);
    assert_untouched(0);
}

TEST(an_interrupt_gives_status_130_and_harms_nothing)
{
    write_file("r.nc", "precious");
    write_file("s.yaml", STUDY);
    setenv("TEETOTUM_INTERPRET", "1", 1); /* or it would still be compiling, with nothing to keep */
    assert_int_equal(interrupt_command("run s.yaml --set duration=1e9 -o r.nc --force --quiet"),
                     130);
    unsetenv("TEETOTUM_INTERPRET");
    assert_untouched(2); /* a journal and a checkpoint */
}

TEST(tells_what_is_here)
{
    static const char *const cases[][2] = {
        {"--version", "teetotum 0."}, {"--help", "replay"}, {"run --help", "--backend"},
        {"show -h", "RESULT.nc"},     {"models", "top"},    {"models top", "psi_dot_0"},
        {"devices", "--backend cpu"},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        assert_int_equal(command(cases[i][0]), 0);
        assert_contains(out, cases[i][1]);
    }
}

TEST(bench_checks_what_it_times)
{
    assert_int_equal(command("bench --threads 1"), 0);
    assert_contains(out, "FMA peak");
    assert_contains(out, "the same bits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(show_repeats_the_summary),
        scratch_test(a_result_alone_replays_a_member_in_its_own_precision),
        scratch_test(failed_members_give_status_3_and_a_result),
        scratch_test(bad_input_gets_one_line_and_harms_nothing),
        scratch_test(a_failing_machine_gives_status_1_and_harms_nothing),
        scratch_test(an_interrupt_gives_status_130_and_harms_nothing),
        scratch_test(tells_what_is_here),
        scratch_test(bench_checks_what_it_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
