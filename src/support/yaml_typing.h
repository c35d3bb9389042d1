/* Pasted characters that look like YAML's own, and so make it read something else than is seen. */
#ifndef TT_SUPPORT_YAML_TYPING_H
#define TT_SUPPORT_YAML_TYPING_H

#include "support/yaml_node.h"

/* For text with no quotes, which begins at `place`. A value may hold any character, but not where
 * it passes for indentation, a quote, a list's dash, or the space round a colon or a comment. */
tt_status tt_check_typed_key(const char *text, tt_place place, tt_error *error);
tt_status tt_check_typed_value(const char *text, tt_place place, tt_error *error);

/* The text's length without the spaces and invisible characters at its end. */
size_t tt_visible_length(const char *text);

/* Fails if one of them may have caused a syntax error at this line, which counts from 1. */
tt_status tt_check_typed_lines(const tt_yaml_source *source, uint64_t line, tt_error *error);

#endif
