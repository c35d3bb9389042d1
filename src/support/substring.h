/* Pieces of text, matched as a reader sees them: past letter case, spaces and lookalikes. */
#ifndef TT_SUPPORT_SUBSTRING_H
#define TT_SUPPORT_SUBSTRING_H

#include <stdbool.h>
#include <stddef.h>

/* A piece of UTF-8 that need not end in NUL. */
typedef struct tt_substring {
    const char *start;
    size_t length;
} tt_substring;

tt_substring tt_substring_of(const char *text);
tt_substring tt_trim(tt_substring span);
bool tt_equals(tt_substring span, const char *word);
bool tt_equals_in_any_case(tt_substring span, const char *word);

/* Each moves the text past something, and tells whether the text started with it. */
bool tt_consume(const char **text, const char *prefix);
bool tt_consume_like(const char **text, const char *plain); /* or a lookalike of it */
bool tt_consume_space(const char **text);                   /* or an invisible character */

#endif
