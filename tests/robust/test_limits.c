/* Each limit, passed by a little and by a lot, is named by a command that may have only 1 GB. */
#include "../cli/command.h"
#include "support/text.h"

#include <stdlib.h>
#include <sys/resource.h>

#define TOP "model: top\nduration: 1\n"
#define USES_MODEL "model: m.yaml\nstep: 0.1\nduration: 1\n"

/* Commands inherit it. AddressSanitizer needs terabytes of addresses, so there it is left out. */
static int cap_memory(__attribute__((unused)) void **state)
{
#ifdef __SANITIZE_ADDRESS__
    return 0;
#else
    return setrlimit(RLIMIT_AS, &(struct rlimit){1000000000, 1000000000});
#endif
}

static void write_repeats(const char *path, const char *start, const char *piece, size_t times,
                          const char *end)
{
    tt_text text = {0};
    tt_text_add(&text, "%s", start);
    for (size_t i = 0; i < times; i++)
        tt_text_add(&text, "%s", piece);
    tt_text_add(&text, "%s", end);
    write_file(path, text.data);
    tt_text_free(&text);
}

static void assert_study_refused(const char *yaml, const char *words)
{
    write_file("s.yaml", yaml);
    assert_refused("run s.yaml -o r.nc", 2, words);
}

TEST(members)
{
    write_file("t.csv", "l\n1\n2\n");
    assert_study_refused(TOP "samples: 2^40 + 1", "limit of 2^40 members");
    assert_study_refused(TOP "samples: 2^40\ntable: t.csv", "limit of 2^40 members");
    assert_study_refused(TOP "values:\n  m: {from: 1, to: 2, count: 2^32}\n"
                             "  l: {from: 1, to: 2, count: 2^32}",
                         "limit of 2^40 members");
}

TEST(steps_and_save_times)
{
    assert_study_refused(TOP "step: 1/(2^40 + 1)", "limit of 2^40 steps");
    assert_study_refused(TOP "step: 1e-320", "limit of 2^40 steps");
    assert_study_refused(TOP "save: {every: 1e-13}", "limit of 2^40 times");
}

TEST(size_of_a_file)
{
    write_repeats("m.yaml", "", "#", (1 << 20) + 1, "");
    assert_refused("run m.yaml", 2, "m.yaml: larger than the limit of 1 MiB");
    assert_study_refused(USES_MODEL, "m.yaml: larger than the limit of 1 MiB");
    assert_study_refused("model: /dev/zero\nduration: 1", "larger than the limit of 1 MiB");
}

TEST(nesting_and_aliases)
{
    static const char *const openings[] = {"[", "{a: ", "- ", "? "};
    for (size_t i = 0; i < TT_COUNT(openings); i++) {
        write_repeats("s.yaml", "", openings[i], 250000, "");
        assert_refused("run s.yaml", 2, "deeper than the limit of 32");
    }
    assert_study_refused("a: &a [1, 1]\nb: &b [*a, *a]\nc: [*b, *b]", "aliases");
}

TEST(nesting_in_an_expression)
{
    static const char *const openings[] = {"(", "-", "2^", "sin(", "not "};
    for (size_t i = 0; i < TT_COUNT(openings); i++) {
        write_repeats("s.yaml", TOP "stop: t + ", openings[i], 250000, "1");
        assert_refused("run s.yaml", 2, "nested more than 200 deep");
    }
}

static void add_coordinates(tt_text *model, int count)
{
    tt_text_add(model, "coordinates:\n");
    for (int i = 0; i < count; i++)
        tt_text_add(model, "- q%d\n", i);
}

static void assert_model_refused(tt_text *model, const char *words)
{
    write_file("m.yaml", model->data);
    tt_text_free(model);
    assert_study_refused(USES_MODEL, words);
}

TEST(coordinates)
{
    static const int counts[] = {257, 100000};
    for (size_t i = 0; i < TT_COUNT(counts); i++) {
        tt_text model = {0};
        add_coordinates(&model, counts[i]);
        tt_text_add(&model, "lagrangian: q0'^2\n");
        assert_model_refused(&model, "m.yaml:258:3: this is beyond the limit of 256 coordinates");
    }
}

/* A few kilobytes, in which every second derivative runs through a long chain. */
TEST(nodes_in_a_derived_model)
{
    tt_text model = {0};
    add_coordinates(&model, 16);
    tt_text_add(&model, "lagrangian: d2000");
    for (int i = 0; i < 16; i++)
        tt_text_add(&model, " + q%d'^2", i);
    tt_text_add(&model, "\ndefine:\n  d0: t\n");
    for (int i = 1; i <= 2000; i++)
        tt_text_add(&model, "  d%d: sin(d%d*q%d_dot)\n", i, i - 1, i % 16);
    assert_model_refused(&model, "limit of a million nodes");
}

TEST(a_result_that_will_not_fit_the_disk)
{
    write_file("s.yaml", TOP "samples: 2^40\nsave: {every: 1e-6, members: all}");
    assert_refused("run s.yaml -o r.nc --set step=0.1", 1, "free");
    assert_refused("run s.yaml -o r.csv --set step=0.1", 1, "free");
    assert_refused("run s.yaml -o r.nc --set duration=1e5", 1, "free");
    assert_int_equal(files_here(), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(members),
        scratch_test(steps_and_save_times),
        scratch_test(size_of_a_file),
        scratch_test(nesting_and_aliases),
        scratch_test(nesting_in_an_expression),
        scratch_test(coordinates),
        scratch_test(nodes_in_a_derived_model),
        scratch_test(a_result_that_will_not_fit_the_disk),
    };
    return cmocka_run_group_tests(tests, cap_memory, NULL);
}
