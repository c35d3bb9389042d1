/* Shards and their merging; and the forecast and JSON. */
#include "results.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void run_shards(const char *study, int count)
{
    for (int i = 0; i < count; i++) {
        char line[128];
        snprintf(line, sizeof line, "run %s --shard %d/%d -o %d.nc --force", study, i, count, i);
        const int status = command(line);
        assert_true(status == 0 || status == 3);
        assert_contains(out, "`teetotum merge` joins");
    }
}

static void check_three_shards(const char *study)
{
    char line[128];
    snprintf(line, sizeof line, "run %s -o whole.nc --force", study);
    assert_int_equal(command(line), 3);
    run_shards(study, 3);
    assert_int_equal(command("merge 0.nc 1.nc 2.nc -o r.nc --force"), 3);
    assert_same_results("r.nc", "whole.nc");
}

TEST(four_shards_give_the_same_bits_and_need_no_other_file)
{
    write_studies();
    assert_int_equal(command("run mixed.yaml -o whole.nc"), 3);
    assert_int_equal(command("run mixed.yaml -o whole.csv"), 3);
    run_shards("mixed.yaml", 4);
    assert_int_equal(unlink("rows.csv") | unlink("mixed.yaml"), 0);
    assert_int_equal(command("merge 2.nc 0.nc 3.nc 1.nc -o r.nc"), 3);
    assert_same_results("r.nc", "whole.nc");
    assert_int_equal(command("merge 0.nc 1.nc 2.nc 3.nc -o r.csv"), 3);
    assert_same_files("r.csv", "whole.csv");
    assert_same_files("r.trajectory.csv", "whole.trajectory.csv");

    write_verified_study();
    check_three_shards("sobol.yaml");
    check_three_shards("verified.yaml");
}

TEST(shards_keep_their_saved_firings)
{
    write_study_with_events();
    check_three_shards("events.yaml");
    assert_int_equal(command("run events.yaml -o whole.csv"), 3);
    assert_int_equal(command("merge 0.nc 1.nc 2.nc -o r.csv"), 3);
    assert_same_files("r.csv", "whole.csv");
    assert_same_files("r.wall.csv", "whole.wall.csv");
}

TEST(shards_that_do_not_belong_together_are_named)
{
    write_file(
        "s.yaml",
        "{model: top, step: 0.01, duration: 1, samples: 100, values: {l: {uniform: [1, 2]}}}");
    run_shards("s.yaml", 4); /* two of which have no members */
    assert_int_equal(command("run s.yaml --shard 1/4 --set seed=2 -o other.nc"), 0);
    assert_int_equal(command("run s.yaml --shard 1/5 -o fifth.nc"), 0);
    assert_int_equal(command("run s.yaml -o whole.nc"), 0);
    assert_refused("merge 0.nc 2.nc -o r.nc", 2, "2 of the 4 shards are missing: 1/4, 3/4");
    assert_refused("merge 0.nc 1.nc 1.nc 2.nc 3.nc -o r.nc", 2, "shard 1/4 is repeated");
    assert_refused("merge 0.nc other.nc 2.nc 3.nc -o r.nc", 2,
                   "other.nc: it is from another study");
    assert_refused("merge 0.nc fifth.nc -o r.nc", 2, "fifth.nc: it is one of 5 shards");
    assert_refused("merge 0.nc whole.nc -o r.nc", 2, "whole.nc: it is a whole result");
    assert_refused("merge 0.nc 1.nc 2.nc 3.nc -o 3.nc --force", 2, "it is one of the shards");
    assert_refused("merge 0.nc 1.nc 2.nc 3.nc", 2, "-o FILE");
    assert_refused("replay 0.nc --member 0", 2, "merge the shards first");
    assert_refused("run s.yaml --shard 4/4 -o x.nc", 2, "shard must be I/N");
    assert_refused("run s.yaml --shard 0/4 -o x.csv", 2, "-o FILE.nc");
    assert_int_equal(files_here(), 8);
    assert_int_equal(command("merge 0.nc 1.nc 2.nc 3.nc -o r.nc"), 0);
    assert_same_results("r.nc", "whole.nc");
    assert_int_equal(truncate("1.nc", 30000), 0);
    assert_refused("merge 0.nc 1.nc 2.nc 3.nc -o x.nc", 2, "1.nc: the file is cut short");
}

static double json_number(const char *key)
{
    const char *found = strstr(out, key);
    if (!found)
        FAIL("there is no %s in %s", key, out);
    return strtod(found + strlen(key), NULL);
}

TEST(a_dry_run_forecasts_and_writes_nothing)
{
    write_file("s.yaml", "{model: top, step: 0.01, duration: 0.1, samples: 1e5}");
    assert_int_equal(command("run s.yaml -o r.nc --dry-run --json"), 0);
    assert_int_equal(files_here(), 1);
    assert_same_bits(json_number("\"members\": "), 1e5);
    assert_true(json_number("\"seconds\": ") > 0);
    const double bytes = json_number("\"bytes\": ");

    assert_int_equal(command("run s.yaml -o r.nc --json"), 0);
    assert_same_bits(json_number("\"t\": { \"unit\": \"s\", \"n\": "), 1e5);
    char *printed = strdup(out);
    assert_int_equal(command("show r.nc --json"), 0);
    assert_string_equal(out, printed);
    free(printed);
    struct stat result;
    assert_int_equal(stat("r.nc", &result), 0);
    assert_near(bytes / (double)result.st_size, 2, 0.15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(four_shards_give_the_same_bits_and_need_no_other_file),
        scratch_test(shards_keep_their_saved_firings),
        scratch_test(shards_that_do_not_belong_together_are_named),
        scratch_test(a_dry_run_forecasts_and_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
