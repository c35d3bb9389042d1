/* Running studies through the public interface, and reading what comes back. */
#ifndef TT_TESTS_RUNNING_H
#define TT_TESTS_RUNNING_H

#include "testing.h"

/* A CSV text with no quotes, cut into cells. */
typedef struct sheet {
    char *text;
    char **cells; /* the header, then each row */
    size_t rows, columns;
} sheet;

sheet sheet_from_file(const char *path);
sheet sheet_from_text(char *text); /* takes the text */
const char *cell(const sheet *s, size_t row, const char *column);
double number(const sheet *s, size_t row, const char *column);
void assert_same_rows(const sheet *a, size_t a_row, const sheet *b, size_t b_row);
void assert_same_sheets(const sheet *a, const sheet *b);
void sheet_free(sheet *s);

/* `options` is like "backend=opencl precision=single". The study is YAML, made as by printf. */
tt_options *options_from(const char *options);
sheet run_study(const char *options, const char *format, ...) TT_PRINTF(2, 3);
sheet replay_study(const char *options, uint64_t member, double every, const char *format, ...)
    TT_PRINTF(4, 5);

tt_summary *summarize_study(const char *options, const char *format, ...) TT_PRINTF(2, 3);

/* The member's replay from a stored result ends in its row of `members`. Use it in a scratch test.
 */
void assert_replay_ends_as(const char *result, const sheet *members, uint64_t member);

/* Checks one column against OpenCL with vectors of 1, which is the form that GPUs run. */
void assert_same_in_scalar_work_items(const char *yaml, const char *column, const sheet *wanted);

/* The options that choose each back end of this build, ending in NULL. */
extern const char *const backends[];

#endif
