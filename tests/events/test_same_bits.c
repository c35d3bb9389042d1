/* A member's events depend on its inputs and the plan, and on nothing else. */
#include "host/isa.h"
#include "running.h"

#include <stdlib.h>
#include <string.h>

/* Members bounce, stop and pile up at their own times, and their records have switches. */
#define STUDY                                                                                  \
    "{model: oscillator, duration: 12, %s, samples: %d, record: {a: max(x), b: mean(abs(x))}," \
    " values: {k: {uniform: [1, 9]}, x_0: {uniform: [0.4, 2]}, c: {uniform: [0, 0.5]}},"       \
    " stop: t > 11 and x > 0.8, events: {"                                                     \
    "wall: {when: x < 0.3*sin(k), set: {x_dot: -0.7*x_dot}, save: 4},"                         \
    "push: {every: 1.3, set: {x_dot: x_dot + 1}}, top: {when: x_dot < 0, delay: 0.1, keep: [x]}}}"

enum {
    MEMBERS = 150
};

static const char *const plans[] = {"step: 0.02", "method: rk8, tolerance: 1e-7"};

static void check(const char *options, const char *variable, const char *value, int members)
{
    for (size_t plan = 0; plan < TT_COUNT(plans); plan++) {
        char all[96];
        const int count = plan == 0 ? members : MEMBERS; /* the pilot sees every sample */
        sheet wanted = run_study("threads=1 output=a.csv force=true", STUDY, plans[plan], MEMBERS);
        snprintf(all, sizeof all, "%s output=b.csv force=true", options);
        setenv(variable, value, 1);
        sheet got = run_study(all, STUDY, plans[plan], count);
        unsetenv(variable);
        for (size_t row = 0; row < got.rows; row++)
            assert_same_rows(&got, row, &wanted, row);
        char *firings = read_file("a.wall.csv"), *others = read_file("b.wall.csv");
        assert_int_equal(strncmp(firings, others, strlen(others)), 0);
        free(firings);
        free(others);
        sheet_free(&wanted);
        sheet_free(&got);
    }
}

TEST(the_study_has_members_of_every_kind)
{
    static const char *const kinds[] = {"ok", "stopped", "unresolved"};
    sheet s = run_study("", STUDY, plans[0], MEMBERS);
    for (size_t kind = 0; kind < TT_COUNT(kinds); kind++) {
        size_t count = 0;
        for (size_t row = 0; row < s.rows; row++)
            count += strcmp(cell(&s, row, "status"), kinds[kind]) == 0;
        assert_true(count > 5);
    }
    sheet_free(&s);
}

TEST(for_any_threads_and_neighbours)
{
    check("threads=3", "TEETOTUM_INTERPRET", "1", 3);
}

TEST(compiled_or_interpreted)
{
    check("", "TEETOTUM_INTERPRET", "0", MEMBERS);
}

TEST(on_each_instruction_set)
{
    check("", "TEETOTUM_ISA", tt_isa_name(TT_BASELINE), MEMBERS);
}

TEST(on_opencl)
{
    if (!backends[1])
        skip();
    check(backends[1], "TEETOTUM_INTERPRET", "0", MEMBERS);
}

TEST(whenever_they_are_read)
{
    for (size_t plan = 0; plan < TT_COUNT(plans); plan++) {
        sheet all = run_study("output=r.nc force=true", STUDY, plans[plan], MEMBERS);
        for (uint64_t member = 0; member < REPETITIONS(8); member++) {
            sheet path = replay_study("", member, 0.0137, STUDY, plans[plan], MEMBERS);
            assert_same_rows(&path, path.rows - 1, &all, member);
            assert_replay_ends_as("r.nc", &all, member);
            sheet_free(&path);
        }
        sheet_free(&all);
    }
}

TEST(a_built_in_model_needs_no_compiler)
{
    sheet wanted = run_study("", STUDY, plans[0], MEMBERS);
    setenv("TEETOTUM_INTERPRET", "0", 1);
    setenv("TEETOTUM_CACHE", "empty", 1);
    setenv("TEETOTUM_CC", "/no/compiler", 1);
    sheet got = run_study("", STUDY, plans[0], MEMBERS);
    assert_same_sheets(&got, &wanted);
    sheet_free(&wanted);
    sheet_free(&got);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_study_has_members_of_every_kind),
        scratch_test(for_any_threads_and_neighbours),
        scratch_test(compiled_or_interpreted),
        scratch_test(on_each_instruction_set),
        scratch_test(on_opencl),
        scratch_test(whenever_they_are_read),
        scratch_test(a_built_in_model_needs_no_compiler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
