/* Looking past what a reader's eye does not see: letter case, and spaces of every width. */
#ifndef TT_STUDY_TABLE_SPELLING_H
#define TT_STUDY_TABLE_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

/* A piece of UTF-8 that need not end in NUL. */
typedef struct tt_span {
    const char *start;
    size_t length;
} tt_span;

tt_span tt_span_of(const char *text);
tt_span tt_span_trim(tt_span span);
bool tt_span_is(tt_span span, const char *word);
bool tt_span_is_in_any_case(tt_span span, const char *word);

/* Moves the text past the prefix, if it starts with it. */
bool tt_skip(const char **text, const char *prefix);

/* Moves the text past one space, if it starts with one. */
bool tt_skip_space(const char **text);

/* Moves the text past one minus sign, if it starts with one. */
bool tt_skip_minus(const char **text);

static inline bool tt_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

#endif
