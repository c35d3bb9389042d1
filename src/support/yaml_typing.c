#include "support/yaml_typing.h"

#include "support/lookalike.h"

#include <string.h>

static bool misleads(tt_yaml_part part, const char *text, const char *at, const tt_lookalike *found)
{
    if (part == TT_YAML_KEY)
        return true;
    if (part == TT_YAML_BAD_LINE)
        return tt_is_blank(found) || strchr("(),:", *found->replacement);
    if (!tt_is_blank(found))
        return at == text && strchr("'\"", *found->replacement);
    /* As indentation, after a list's dash or a colon, or before a comment. */
    return at == text || (at == text + 1 && *text == '-') || at[-1] == ':' ||
           at[strlen(found->spelling)] == '#';
}

tt_status tt_check_lookalikes(tt_yaml_part part, tt_cursor cursor, size_t length, tt_error *error)
{
    for (const char *text = cursor.at; cursor.at < text + length; tt_cursor_advance(&cursor)) {
        const tt_lookalike *found = tt_lookalike_at(cursor.at);
        if (found && misleads(part, text, cursor.at, found))
            return tt_fail_at(error, cursor.place,
                              "%s (or, to keep it, put the whole text in plain quotes)",
                              found->fault);
    }
    return TT_OK;
}

size_t tt_visible_length(const char *text)
{
    size_t length = strlen(text);
    for (size_t i = length; i-- > 0;) {
        if (tt_continues_character(text[i]))
            continue;
        const tt_lookalike *found = tt_lookalike_at(text + i);
        if (found ? !tt_is_blank(found) : !strchr(" \t\n", text[i]))
            break;
        length = i;
    }
    return length;
}
