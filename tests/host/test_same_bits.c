/* A member's result depends on its inputs and the plan, and on nothing else. */
#include "host/isa.h"
#include "running.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

/* Wide enough that some members iterate longer than their neighbours, and some fail. */
#define STUDY                                                                                      \
    "{model: top, step: 0.02, duration: 5, samples: %d, record: [max(theta), std(phi_dot)],"       \
    " values: {I1: {uniform: [-0.1, 2]}, theta_0: {uniform: [0, 3]}, phi_dot_0: {normal: [1, 2]}," \
    " psi_dot_0: {uniform: [-8, 8]}}}"

static sheet wanted;

static int run_first(void **state)
{
    (void)state;
    wanted = run_study("threads=1", STUDY, 1000);
    return 0;
}

static int free_first(void **state)
{
    (void)state;
    sheet_free(&wanted);
    return 0;
}

static void check(const char *options, int members)
{
    sheet got = run_study(options, STUDY, members);
    assert_int_equal(got.rows, members);
    for (size_t row = 0; row < got.rows && row < wanted.rows; row++)
        assert_same_rows(&got, row, &wanted, row);
    sheet_free(&got);
}

TEST(the_study_has_members_of_every_kind)
{
    static const char *const kinds[] = {"ok", "invalid", "unresolved"};
    for (size_t kind = 0; kind < TT_COUNT(kinds); kind++) {
        size_t count = 0;
        for (size_t row = 0; row < wanted.rows; row++)
            count += strcmp(cell(&wanted, row, "status"), kinds[kind]) == 0;
        assert_true(count > 20);
    }
}

TEST(for_any_threads)
{
    check("threads=2", 1000);
    check("threads=3", 1000);
}

TEST(for_each_instruction_set)
{
    for (tt_isa isa = TT_BASELINE; isa < TT_ISAS; isa++) {
        setenv("TEETOTUM_ISA", tt_isa_name(isa), 1);
        if (tt_isa_available(isa))
            check("", 1000);
    }
    unsetenv("TEETOTUM_ISA");
}

TEST(for_any_count_on_each_back_end)
{
    static const int counts[] = {1, 63, 65, 1000};
    for (const char *const *backend = backends; *backend; backend++)
        for (size_t i = 0; i < TT_COUNT(counts); i++)
            check(*backend, counts[i]);
}

#ifdef TT_HAS_OPENCL
TEST(for_scalar_work_items)
{
    char yaml[512];
    snprintf(yaml, sizeof yaml, STUDY, 1000);
    assert_same_in_scalar_work_items(yaml, "phi", &wanted);
}
#endif

TEST(in_a_replay_with_side_steps)
{
    for (const char *const *backend = backends; *backend; backend++) {
        for (uint64_t member = 980; member < 1000; member++) {
            sheet path = replay_study(*backend, member, 0.73, STUDY, 1000);
            assert_same_rows(&path, path.rows - 1, &wanted, member);
            for (size_t row = 1; row < path.rows; row++)
                assert_true(number(&path, row - 1, "t") < number(&path, row, "t"));
            sheet_free(&path);
        }
    }
}

TEST(whatever_rounding_the_caller_has_set)
{
    fesetround(FE_UPWARD);
    sheet got = run_study("", STUDY, 100);
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    for (size_t row = 0; row < got.rows; row++)
        assert_same_rows(&got, row, &wanted, row);
    sheet_free(&got);
}

TEST(beside_a_nan_or_a_negative_inertia)
{
    write_file("clean.csv", "I1,theta_0\n1,0.5\n1,0.6\n1,0.7\n1,0.8\n1,0.9\n");
    write_file("spoilt.csv", "I1,theta_0\n1,0.5\n1,nan\n1,0.7\n-1,0.8\n1,0.9\n");
    for (const char *const *backend = backends; *backend; backend++) {
        sheet clean =
            run_study(*backend, "{model: top, step: 0.01, duration: 14, table: clean.csv}");
        sheet spoilt =
            run_study(*backend, "{model: top, step: 0.01, duration: 14, table: spoilt.csv}");
        for (size_t row = 0; row < 5; row += 2)
            assert_same_rows(&clean, row, &spoilt, row);
        for (size_t row = 1; row < 5; row += 2) {
            assert_string_equal(cell(&spoilt, row, "status"), "invalid");
            assert_string_equal(cell(&spoilt, row, "theta"), "nan");
        }
        sheet_free(&clean);
        sheet_free(&spoilt);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_study_has_members_of_every_kind),
        cmocka_unit_test(for_any_threads),
        cmocka_unit_test(for_each_instruction_set),
        cmocka_unit_test(for_any_count_on_each_back_end),
#ifdef TT_HAS_OPENCL
        cmocka_unit_test(for_scalar_work_items),
#endif
        cmocka_unit_test(in_a_replay_with_side_steps),
        cmocka_unit_test(whatever_rounding_the_caller_has_set),
        scratch_test(beside_a_nan_or_a_negative_inertia),
    };
    return cmocka_run_group_tests(tests, run_first, free_first);
}
