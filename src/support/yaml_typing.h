/* What was typed in a YAML file, where libyaml reads something else: pasted characters that look
 * like its own, and spaces that it folds. */
#ifndef TT_SUPPORT_YAML_TYPING_H
#define TT_SUPPORT_YAML_TYPING_H

#include "support/text.h"

/* Text with no quotes, by what it may not hold. */
typedef enum tt_yaml_part {
    TT_YAML_KEY,     /* any lookalike */
    TT_YAML_VALUE,   /* one that passes for a quote, or for a space that YAML gives a meaning */
    TT_YAML_BAD_LINE /* one that may be the cause of a syntax error */
} tt_yaml_part;

/* The text's length without the spaces and invisible characters at its end. */
size_t tt_visible_length(const char *text);

/* libyaml folds a scalar's lines and undoes its quoting, after which offsets into it are no longer
 * places in the file. Since spaces mean nothing in an expression, we can put the file's back. */

/* A position in UTF-8 that ends in NUL. A place with no column stays as it is. */
typedef struct tt_cursor {
    const char *at;
    tt_place place;
} tt_cursor;

void tt_cursor_advance(tt_cursor *cursor);              /* by one byte */
void tt_cursor_seek(tt_cursor *cursor, tt_place place); /* only forwards */

/* With the cursor at the start of a scalar that reads as `text`, adds that text as the source
 * spaces it, and tells where it begins. False if the two differ by more than space, as after an
 * escape. */
bool tt_cursor_respace(tt_cursor cursor, const char *text, tt_text *spaced, tt_place *start);

/* Fails, naming it, at the first such character in the `length` bytes from the cursor. */
tt_status tt_check_lookalikes(tt_yaml_part part, tt_cursor cursor, size_t length, tt_error *error);

#endif
