/* Pasted characters that look like YAML's own, and so make it read something else than is seen. */
#ifndef TT_SUPPORT_YAML_TYPING_H
#define TT_SUPPORT_YAML_TYPING_H

#include "support/yaml_spacing.h"

/* Text with no quotes, by what it may not hold. */
typedef enum tt_yaml_part {
    TT_YAML_KEY,     /* any lookalike */
    TT_YAML_VALUE,   /* one that passes for a quote, or for a space that YAML gives a meaning */
    TT_YAML_BAD_LINE /* one that may be the cause of a syntax error */
} tt_yaml_part;

/* Fails, naming it, at the first such character in the `length` bytes from the cursor. */
tt_status tt_check_lookalikes(tt_yaml_part part, tt_cursor cursor, size_t length, tt_error *error);

/* The text's length without the spaces and invisible characters at its end. */
size_t tt_visible_length(const char *text);

#endif
