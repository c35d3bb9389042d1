#include "support/yaml_typing.h"

#include "support/lookalike.h"
#include "support/yaml_spacing.h"

#include <string.h>

static bool is_blank(const tt_lookalike *found)
{
    return found && (found->likeness == TT_LIKE_SPACE || found->likeness == TT_LIKE_NOTHING);
}

static tt_status refuse(const char *text, const char *at, const char *advice, tt_place place,
                        tt_error *error)
{
    for (; text < at && place.column > 0; text++) {
        place.line += *text == '\n';
        place.column = *text == '\n' ? 1 : place.column + !tt_continues_character(*text);
    }
    return tt_fail_at(error, place, "%s%s", tt_lookalike_at(at)->fault, advice);
}

tt_status tt_check_typed_key(const char *text, tt_place place, tt_error *error)
{
    const tt_lookalike *found = tt_lookalike_in(text);
    return found ? refuse(text, strstr(text, found->spelling), " (a name cannot hold it)", place,
                          error)
                 : TT_OK;
}

static bool misleads(const char *text, const char *at)
{
    const tt_lookalike *found = tt_lookalike_at(at);
    if (!is_blank(found))
        return found && at == text && found->likeness == TT_LIKE_QUOTE;
    return at == text || (at == text + 1 && *text == '-') || at[-1] == ':' ||
           at[strlen(found->spelling)] == '#';
}

tt_status tt_check_typed_value(const char *text, tt_place place, tt_error *error)
{
    for (const char *at = text; *at; at++)
        if (misleads(text, at))
            return refuse(text, at, " (to keep it, put the whole text in plain quotes)", place,
                          error);
    return TT_OK;
}

size_t tt_visible_length(const char *text)
{
    size_t length = strlen(text);
    for (size_t i = length; i-- > 0;) {
        if (tt_continues_character(text[i]))
            continue;
        if (!strchr(" \t\n", text[i]) && !is_blank(tt_lookalike_at(text + i)))
            break;
        length = i;
    }
    return length;
}

/* The fault shows on the character's own line or on the next. */
tt_status tt_check_typed_lines(const tt_yaml_source *source, uint64_t line, tt_error *error)
{
    tt_cursor cursor = tt_cursor_start(source->name, source->bytes, source->length);
    tt_cursor_seek(&cursor, (tt_place){.line = line - 1});
    while (cursor.at < cursor.end && cursor.place.line <= line) {
        char bytes[4] = "";
        memcpy(bytes, cursor.at, cursor.end - cursor.at < 3 ? (size_t)(cursor.end - cursor.at) : 3);
        const tt_lookalike *found = tt_lookalike_at(bytes);
        if (is_blank(found) || (found && found->likeness == TT_LIKE_PUNCTUATION))
            return tt_fail_at(error,
                              source->fragment ? (tt_place){.file = source->name} : cursor.place,
                              "%s", found->fault);
        /* What a comment holds is no cause. */
        tt_cursor_seek(&cursor, *bytes == '#'
                                    ? (tt_place){.line = cursor.place.line + 1}
                                    : (tt_place){NULL, cursor.place.line, cursor.place.column + 1});
    }
    return TT_OK;
}
