/* The library inside a program that has threads, or a locale, of its own. */
#include "../cli/command.h"
#include "output/summary.h"

#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    THREADS = 4
};

#define TYPED                                                                      \
    "{coordinates: [θ], parameters: {g: 9.81}, lagrangian: θ'^2/2 + g*cos(θ), " \
    "observe: {height: -cos(θ)}}"

static const char *const studies[] = {
    "{model: top, step: 0.03, duration: 0.5, table: t.csv, samples: 20, save: {every: 0.25},"
    " values: {m: {normal: [1.5, 0.25]}}, record: [max(theta)], stop: theta > 0.75}",
    "{model: " TYPED ", method: trapezoid, step: 0.03, duration: 0.5, samples: 16,"
    " values: {θ_0: {uniform: [0.5, 1.5]}}, sensitivity: [θ]}",
};

/* All that a caller can read of one study. It must not use cmocka, which has one thread's state. */
typedef struct session {
    const char *yaml;
    char result[32];
    tt_study *study;
    tt_options *options;
    FILE *log;
    char *transcript;
    size_t length;
    tt_status status;
    tt_error error;
} session;

static void log_and_free(session *s, char *text)
{
    fputs(text, s->log);
    free(text);
}

static tt_status run_and_read_back(session *s, tt_error *error)
{
    tt_summary *summary = NULL;
    TT_TRY(tt_options_set(s->options, "output", s->result, error));
    TT_TRY(tt_options_set(s->options, "checkpoint", "99.5", error));
    TT_TRY(tt_run(s->study, s->options, NULL, error));
    TT_TRY(tt_summary_load(s->result, &summary, error));
    summary->seconds = 1.5; /* in place of what differs from run to run */
    TT_TRY(tt_summary_compose(summary, error));
    fputs(tt_summary_text(summary), s->log);
    fputs(tt_summary_json(summary), s->log);
    tt_summary_free(summary);
    return tt_replay_result(s->result, 1, 0.125, s->options, s->log, NULL, error);
}

static tt_status use_everything(session *s, tt_error *error)
{
    char *text = NULL;
    TT_TRY(tt_study_parse(s->yaml, &s->study, error));
    TT_TRY(tt_options_create(&s->options, error));
    TT_TRY(tt_options_set(s->options, "threads", "1", error));
    tt_options_stream(s->options, s->log);
    TT_TRY(tt_converge(s->study, 0, NULL, s->options, &text, NULL, error));
    log_and_free(s, text);
    TT_TRY(tt_linearize(s->study, 0, s->options, &text, NULL, error));
    log_and_free(s, text);
    TT_TRY(run_and_read_back(s, error));
    TT_TRY(tt_describe_models("top", &text, error));
    log_and_free(s, text);

    TT_TRY(tt_study_set(s->study, "step", "1.5e-15", error));
    if (tt_study_members(s->study, &(uint64_t){0}, error) != TT_OK)
        fputs(error->message, s->log);
    return TT_OK;
}

static void *hold_session(void *context)
{
    session *s = context;
    s->log = open_memstream(&s->transcript, &s->length);
    s->status = use_everything(s, &s->error);
    fclose(s->log);
    tt_options_free(s->options);
    tt_study_free(s->study);
    remove(s->result);
    return NULL;
}

static session session_for(size_t number)
{
    session s = {.yaml = studies[number % TT_COUNT(studies)]};
    snprintf(s.result, sizeof s.result, "r%zu.nc", number);
    return s;
}

/* Beside the same study, alone and in the plain locale. */
static void assert_same_as_alone(session *s, size_t number)
{
    static char *alone[TT_COUNT(studies)];
    char **wanted = &alone[number % TT_COUNT(studies)];
    if (!*wanted) {
        session first = session_for(number);
        hold_session(&first);
        *wanted = first.transcript;
    }
    if (s->status != TT_OK)
        FAIL("%s", s->error.message);
    assert_contains(s->transcript, "a step of 1.5e-15 over a duration of 0.5");
    assert_string_equal(s->transcript, *wanted);
    free(s->transcript);
}

static void write_table(void)
{
    write_file("t.csv", "label;l\né;1,25\n=b;2,5\n");
}

TEST(separate_handles_work_from_separate_threads)
{
    session sessions[THREADS];
    pthread_t threads[THREADS];
    write_table();
    for (size_t i = 0; i < THREADS; i++) {
        sessions[i] = session_for(i);
        assert_int_equal(pthread_create(&threads[i], NULL, hold_session, &sessions[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (size_t i = 0; i < THREADS; i++)
        assert_same_as_alone(&sessions[i], i);
}

/* Few machines have such a locale installed, so one is made here, with only its numbers defined. */
static void make_comma_locale(void)
{
    write_file("ascii", "<code_set_name> ANSI_X3.4-1968\n<escape_char> /\nCHARMAP\n"
                        "<U0000>..<U007F> /x00\nEND CHARMAP\n");
    write_file("numbers", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\n"
                          "END LC_NUMERIC\n");
    finish_command(start_program(LOCALEDEF " --force -f ./ascii -i ./numbers ./comma"));
    assert_int_equal(setenv("LOCPATH", ".", 1), 0);
}

static void assert_printed_as(const char *wanted)
{
    char printed[8];
    snprintf(printed, sizeof printed, "%.1f", 0.5);
    assert_string_equal(printed, wanted);
}

TEST(a_decimal_comma_changes_nothing_and_is_kept)
{
    write_table();
    make_comma_locale();
    for (size_t i = 0; i < TT_COUNT(studies); i++) {
        session s = session_for(i);
        assert_non_null(setlocale(LC_NUMERIC, "comma"));
        hold_session(&s);
        assert_printed_as("0,5");
        setlocale(LC_NUMERIC, "C");
        assert_same_as_alone(&s, i);
    }
}

TEST(nor_does_it_change_the_command)
{
    static const char line[] = "replay s.yaml --member 1 --every 0.125 --set I1=2.5";
    write_table();
    write_file("s.yaml", studies[0]);
    make_comma_locale();
    assert_int_equal(command(line), 0);
    char *plain = strdup(out);
    assert_int_equal(unsetenv("LC_ALL") | setenv("LC_NUMERIC", "comma", 1), 0);
    assert_int_equal(command(line), 0);
    assert_string_equal(out, plain);
    free(plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(separate_handles_work_from_separate_threads),
        scratch_test(a_decimal_comma_changes_nothing_and_is_kept),
        scratch_test(nor_does_it_change_the_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
