#include "made_up.h"

TEST(each_kind_of_column_is_copied)
{
    tt_summary *run = made_up_run("values: {l: {from: 0, to: 9, count: 10}}");
    double got[5][10];
    const tt_collection wanted[] = {{"member", got[0], 10},
                                    {"status", got[1], 10},
                                    {"l", got[2], 10},
                                    {"I1", got[3], 10},
                                    {"theta", got[4], 10}};
    tt_writer *writer = NULL;
    assert_ok(tt_writer_open_arrays(wanted, TT_COUNT(wanted), run->design, &writer, &test_error));
    assert_ok(complete(writer, run, 3));
    for (size_t k = 0; k < 10; k++) {
        assert_same_bits(got[0][k], (double)k);
        assert_same_bits(got[1][k], made_up_status(k));
        assert_near(got[2][k], (double)k, 1e-14);
        assert_same_bits(got[3][k], 2);
        assert_same_bits(got[4][k], made_up_output(k, 2));
    }
    tt_summary_free(run);
}

TEST(a_wrong_name_or_a_short_array_is_refused)
{
    tt_summary *run = made_up_run("values: {l: [1, 2]}");
    double got[2];
    tt_writer *writer = NULL;
    const tt_collection typo = {"thetta", got, 2};
    const tt_collection small = {"theta", got, 1};
    assert_fails(tt_writer_open_arrays(&typo, 1, run->design, &writer, &test_error), TT_INPUT_ERROR,
                 "did you mean 'theta'?");
    assert_fails(tt_writer_open_arrays(&small, 1, run->design, &writer, &test_error),
                 TT_INPUT_ERROR, "there are 2 members");
    tt_summary_free(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_column_is_copied),
        cmocka_unit_test(a_wrong_name_or_a_short_array_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
