#include "output/json.h"

#include "support/number.h"

#include <json_object.h>
#include <math.h>

tt_json tt_json_begin(tt_text *text)
{
    const tt_json root = {json_object_new_object(), text};
    text->failed |= !root.node;
    return root;
}

void tt_json_end(tt_json root)
{
    const char *line = json_object_to_json_string_ext(
        root.node, JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE);
    root.text->failed |= !line;
    tt_text_add(root.text, "%s\n", line ? line : "");
    json_object_put(root.node);
}

/* To json-c a NULL node is null, which is right only if that was meant. */
static tt_json add(tt_json parent, const char *key, json_object *node, bool is_null)
{
    if (parent.text->failed || (!node && !is_null) ||
        (key ? json_object_object_add(parent.node, key, node)
             : json_object_array_add(parent.node, node)) != 0) {
        json_object_put(node);
        parent.text->failed = true;
    }
    return (tt_json){node, parent.text};
}

tt_json tt_json_object(tt_json parent, const char *key)
{
    return add(parent, key, json_object_new_object(), false);
}

tt_json tt_json_array(tt_json parent, const char *key)
{
    return add(parent, key, json_object_new_array(), false);
}

void tt_json_string(tt_json parent, const char *key, const char *string)
{
    add(parent, key, string ? json_object_new_string(string) : NULL, !string);
}

/* With the digits that every other output has. */
void tt_json_number(tt_json parent, const char *key, double number)
{
    const bool finite = isfinite(number);
    add(parent, key, finite ? json_object_new_double_s(number, tt_number_text(number).text) : NULL,
        !finite);
}

void tt_json_numbers(tt_json parent, const char *key, const double *numbers, size_t count)
{
    const tt_json array = tt_json_array(parent, key);
    for (size_t i = 0; i < count; i++)
        tt_json_number(array, NULL, numbers[i]);
}

void tt_json_signed(tt_json parent, const char *key, int64_t number)
{
    add(parent, key, json_object_new_int64(number), false);
}

void tt_json_unsigned(tt_json parent, const char *key, uint64_t number)
{
    add(parent, key, json_object_new_uint64(number), false);
}

void tt_json_boolean(tt_json parent, const char *key, bool truth)
{
    add(parent, key, json_object_new_boolean(truth), false);
}
