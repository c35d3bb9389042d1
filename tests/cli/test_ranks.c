/* Runs under mpirun, on this machine alone. */
#include "results.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ON(ranks) MPIEXEC " -n " #ranks " " TEETOTUM

static int launch(const char *line)
{
    return finish_command(start_program(line));
}

TEST(two_and_three_ranks_give_the_same_bits)
{
    write_studies();
    assert_int_equal(command("run mixed.yaml -o whole.nc"), 3);
    assert_int_equal(launch(ON(2) " run mixed.yaml -o two.nc"), 3);
    assert_contains(out, "rank 0 of 2");
    assert_same_results("two.nc", "whole.nc");
    assert_int_equal(launch(ON(3) " run mixed.yaml -o three.nc --checkpoint 0.05"), 3);
    assert_same_results("three.nc", "whole.nc");

    write_verified_study();
    assert_int_equal(command("run verified.yaml -o whole.nc --force"), 3);
    assert_int_equal(launch(ON(3) " run verified.yaml -o three.nc --force"), 3);
    assert_same_results("three.nc", "whole.nc");

    assert_int_equal(command("run sobol.yaml --json"), 3);
    char *alone = strdup(strstr(out, "\"failures\""));
    assert_int_equal(launch(ON(3) " run sobol.yaml --json"), 3);
    assert_string_equal(strstr(out, "\"failures\""), alone);
    free(alone);
}

TEST(one_process_goes_on_from_the_checkpoint_of_three)
{
    write_file(
        "long.yaml",
        "{model: top, step: 0.01, duration: 4000, samples: 200, values: {l: {uniform: [1, 2]}}}");
    assert_int_equal(command("run long.yaml -o whole.nc"), 0);
    const pid_t child = start_program(ON(3) " run long.yaml -o r.nc --checkpoint 0.01");
    for (int tries = 0; tries < 30000 && access("r.nc.checkpoint", F_OK) != 0; tries++)
        usleep(1000);
    kill(child, SIGTERM);
    finish_command(child);
    assert_int_equal(command("run long.yaml -o r.nc --resume"), 0);
    assert_same_results("r.nc", "whole.nc");
}

static void assert_told_once(const char *line, const char *words)
{
    assert_int_equal(launch(line), 2);
    assert_contains(err, words);
    assert_null(strstr(strstr(err, words) + 1, words));
}

TEST(a_failure_on_any_rank_ends_them_all_and_is_told_once)
{
    write_studies();
    assert_told_once(ON(2) " run absent.yaml", "absent.yaml");
    assert_told_once(ON(2) " run mixed.yaml -o nowhere/r.nc", "its folder does not exist");
    assert_told_once(ON(1) " run mixed.yaml : -n 1 " TEETOTUM " run mixed.yaml --set seed=2",
                     "rank 1: it has another study");
}

int main(void)
{
    allow_ranks_here();
    const struct CMUnitTest tests[] = {
        scratch_test(two_and_three_ranks_give_the_same_bits),
        scratch_test(one_process_goes_on_from_the_checkpoint_of_three),
        scratch_test(a_failure_on_any_rank_ends_them_all_and_is_told_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
