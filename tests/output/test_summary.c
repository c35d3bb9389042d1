#include "made_up.h"

#include <string.h>

/* The text, which must fit the page, with each run of spaces and line ends made one space. */
static const char *words_of(tt_summary *run)
{
    assert_ok(tt_summary_compose(run, &test_error));
    for (const char *line = run->text; *line; line += strcspn(line, "\n") + 1)
        assert_in_range(strcspn(line, "\n"), 0, 100);
    char *end = run->text;
    for (const char *c = run->text; *c; c++)
        if (!strchr(" \n", *c))
            *end++ = *c;
        else if (end > run->text && end[-1] != ' ')
            *end++ = ' ';
    *end = '\0';
    return run->text;
}

TEST(an_ensemble_is_described)
{
    tt_summary *run =
        made_up_run("step: 0.3\nsamples: 100\nseed: 5\n"
                    "values: {l: [1, 2, 3, 4, 5, 6, 7], m: {normal: [1, 0.1]}, I1: 0.8}");
    static const char *const wanted[] = {
        "midpoint, 4 steps of 0.25 s to t = 1 s (step shortened from 0.3 s)",
        "Members 700 = 7 l x 100 samples (random, seed 5)",
        "cpu (AVX2, 2 threads), double precision",
        "0.25 s, 89286 ns per member-step",
        "I1 kg m^2 0.8 I3 kg m^2 1 (default)",
        "phi rad 1.58333 0.12 1e-13 0.583333 2.58333",
        "300 ok, 100 stopped, 100 invalid, 100 diverged, 100 unresolved",
        "leave out the 300 that failed",
        "invalid first is member 2: keep every input finite, with I1 > 0, I3 > 0, m >= 0",
        "diverged first is member 3: shorten the step",
    };
    const char *words = words_of(run);
    for (size_t i = 0; i < TT_COUNT(wanted); i++)
        assert_contains(words, wanted[i]);
    assert_contains(words, run->plan.method->remedy);
    assert_int_equal(tt_summary_failures(run), 300);
    assert_int_equal(tt_summary_count(run, TT_MEMBER_STOPPED), 100);
    assert_int_equal(tt_summary_count(run, (tt_member_status)99), 0);
    tt_summary_free(run);
}

TEST(a_lone_member_shows_its_values_in_full)
{
    tt_summary *run = made_up_run("");
    const char *words = words_of(run);
    assert_contains(words, "Output Unit Value t s 0.25 phi rad 0.5833333333333333 ");
    assert_contains(words, "Status 1 ok ");
    assert_null(strstr(words, "shortened"));
    tt_summary_free(run);
}

TEST(there_are_no_statistics_if_all_failed)
{
    tt_summary *run = made_up_run("");
    run->counts[TT_MEMBER_OK] = 0;
    run->counts[TT_MEMBER_DIVERGED] = 1;
    run->first_with[TT_MEMBER_DIVERGED] = 0;
    const char *words = words_of(run);
    assert_contains(words, "Status 1 diverged diverged member 0: ");
    assert_null(strstr(words, "Output"));
    tt_summary_free(run);
}

TEST(a_long_word_is_broken_to_fit)
{
    tt_summary *run = made_up_run("");
    memset(run->device, 'x', sizeof run->device - 1);
    assert_contains(words_of(run), "xx), double precision");
    tt_summary_free(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ensemble_is_described),
        cmocka_unit_test(a_lone_member_shows_its_values_in_full),
        cmocka_unit_test(there_are_no_statistics_if_all_failed),
        cmocka_unit_test(a_long_word_is_broken_to_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
