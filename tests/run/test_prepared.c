/* Prepared studies through the C interface. */
#include "running.h"

#include <sys/wait.h>
#include <unistd.h>

#define SPRING "{model: oscillator, step: 0.01, duration: 0.1, save: {every: 0.05}"

enum {
    MEMBERS = 9000 /* several chunks, on one thread */
};

static tt_study *spring(const char *yaml, const double *k, size_t count)
{
    tt_study *study = NULL;
    assert_ok(tt_study_parse(yaml, &study, &test_error));
    assert_ok(tt_study_set_array(study, "k", k, count, &test_error));
    return study;
}

static tt_prepared *prepare_spring(const char *choices)
{
    tt_study *study = spring(SPRING "}", &(double){1}, 1);
    tt_options *options = options_from(choices);
    tt_prepared *prepared = NULL;
    assert_ok(tt_prepare(study, options, &prepared, &test_error));
    tt_options_free(options);
    tt_study_free(study);
    return prepared;
}

TEST(every_back_end_gives_the_bits_of_a_run)
{
    static double k[MEMBERS];
    static double x[MEMBERS];
    for (size_t i = 0; i < MEMBERS; i++)
        k[i] = 1 + (double)i / 100;
    tt_study *study = spring(SPRING "}", k, MEMBERS);
    tt_options *options = options_from("threads=1");
    assert_ok(tt_options_collect(options, "x", x, MEMBERS, &test_error));
    assert_ok(tt_run(study, options, NULL, &test_error));
    tt_options_free(options);
    tt_study_free(study);

    for (const char *const *backend = backends; *backend; backend++) {
        char choices[64];
        snprintf(choices, sizeof choices, "%s threads=1", *backend);
        tt_prepared *prepared = prepare_spring(choices);
        assert_ok(tt_prepared_run(prepared, NULL, &test_error));
        assert_ok(tt_prepared_set_array(prepared, "k", k, MEMBERS, &test_error));
        assert_ok(tt_prepared_run(prepared, NULL, &test_error));
        size_t count = 0;
        assert_memory_equal(tt_prepared_column(prepared, "x", NULL), x, sizeof x);
        const double *paths = tt_prepared_column(prepared, "trajectory/x", &count);
        assert_int_equal(count, 3 * MEMBERS);
        for (size_t i = 0; i < MEMBERS; i++)
            assert_same_bits(paths[3 * i + 2], x[i]);
        tt_prepared_free(prepared);
    }
}

TEST(a_forked_process_runs_on_the_cpu_and_is_refused_a_device)
{
    for (const char *const *backend = backends; *backend; backend++) {
        tt_prepared *prepared = prepare_spring(*backend);
        assert_ok(tt_prepared_run(prepared, NULL, &test_error));
        const pid_t child = fork();
        if (child == 0) {
            const tt_status status = tt_prepared_run(prepared, NULL, NULL);
            tt_prepared_free(prepared);
            _exit((int)status);
        }
        int ended = 0;
        assert_int_equal(waitpid(child, &ended, 0), child);
        assert_true(WIFEXITED(ended));
        assert_int_equal(WEXITSTATUS(ended), backend == backends ? TT_OK : TT_INPUT_ERROR);
        tt_prepared_free(prepared);
    }
}

TEST(refusals)
{
    tt_prepared *prepared = prepare_spring("threads=1");
    assert_fails(tt_prepared_set_array(prepared, "c", &(double){1}, 1, &test_error), TT_INPUT_ERROR,
                 "'c' was not an array when the study was prepared");
    assert_ok(tt_prepared_run(prepared, NULL, &test_error));
    assert_string_equal(tt_prepared_name(prepared, 1), "k");
    assert_null(tt_prepared_column(prepared, "y", NULL));

    tt_options *options = options_from("output=result.nc");
    assert_fails(tt_prepared_run(prepared, options, &test_error), TT_INPUT_ERROR, "in memory");
    assert_null(tt_prepared_name(prepared, 0));
    tt_options_free(options);
    tt_prepared_free(prepared);

    tt_study *study = spring(SPRING ", samples: 64, values: {c: {uniform: [0, 1]}},"
                                    " sensitivity: [x]}",
                             &(double){1}, 1);
    assert_fails(tt_prepare(study, NULL, &prepared, &test_error), TT_INPUT_ERROR, "sensitivity");
    assert_null(prepared);
    tt_study_free(study);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_back_end_gives_the_bits_of_a_run),
        cmocka_unit_test(a_forked_process_runs_on_the_cpu_and_is_refused_a_device),
        cmocka_unit_test(refusals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
