/* libyaml folds a scalar's lines and undoes its quoting, after which offsets into it are no longer
 * places in the file. Since spaces mean nothing in an expression, we can put the file's back. */
#ifndef TT_SUPPORT_YAML_SPACING_H
#define TT_SUPPORT_YAML_SPACING_H

#include "support/text.h"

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

#endif
