/* JSON documents, built and written by json-c. Running out of memory marks the text as failed, so
 * callers check once, at the end. */
#ifndef TT_OUTPUT_JSON_H
#define TT_OUTPUT_JSON_H

#include "support/text.h"

/* An object or an array of the document that is bound for `text`. */
typedef struct tt_json {
    struct json_object *node;
    tt_text *text;
} tt_json;

/* Gives the outermost object. Ending that writes it as one line, and frees the document. */
tt_json tt_json_begin(tt_text *text);
void tt_json_end(tt_json root);

/* Each adds a value to an object, or with a NULL key to an array. JSON has no NaN and no infinity,
 * so those become null, as does a NULL string. */
tt_json tt_json_object(tt_json parent, const char *key);
tt_json tt_json_array(tt_json parent, const char *key);
void tt_json_string(tt_json parent, const char *key, const char *string);
void tt_json_number(tt_json parent, const char *key, double number);
void tt_json_numbers(tt_json parent, const char *key, const double *numbers, size_t count);
void tt_json_signed(tt_json parent, const char *key, int64_t number);
void tt_json_unsigned(tt_json parent, const char *key, uint64_t number);
void tt_json_boolean(tt_json parent, const char *key, bool truth);

#endif
