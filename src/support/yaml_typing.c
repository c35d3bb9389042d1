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

#define SPACES " \t\r\n"

static bool is_space(char c)
{
    return c && strchr(SPACES, c);
}

/* Of CRLF, only the second byte. */
static bool is_line_end(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

void tt_cursor_advance(tt_cursor *cursor)
{
    const bool ends_line = is_line_end(cursor->at++);
    tt_place *place = &cursor->place;
    if (place->column == 0)
        return;
    place->line += ends_line;
    place->column = ends_line ? 1 : place->column + !tt_continues_character(*cursor->at);
}

void tt_cursor_seek(tt_cursor *cursor, tt_place place)
{
    while (*cursor->at &&
           (cursor->place.line < place.line ||
            (cursor->place.line == place.line && cursor->place.column < place.column)))
        tt_cursor_advance(cursor);
}

bool tt_cursor_respace(tt_cursor cursor, const char *text, tt_text *spaced, tt_place *start)
{
    const char opening = *cursor.at;
    if (opening == '|' || opening == '>')
        tt_cursor_seek(&cursor, (tt_place){.line = cursor.place.line + 1});
    else if (opening == '\'' || opening == '"')
        tt_cursor_advance(&cursor);
    while (is_space(*cursor.at))
        tt_cursor_advance(&cursor);
    *start = cursor.place;

    for (text += strspn(text, SPACES); *text; text += 1 + strspn(text + 1, SPACES)) {
        for (; is_space(*cursor.at); tt_cursor_advance(&cursor))
            tt_text_add_bytes(spaced, is_line_end(cursor.at) ? "\n" : cursor.at, 1);
        if (*cursor.at != *text)
            return false;
        tt_text_add_bytes(spaced, text, 1);
        tt_cursor_advance(&cursor);
        /* Single quotes hold a prime as two. */
        if (opening == '\'' && *text == '\'' && *cursor.at == '\'') {
            tt_text_add_bytes(spaced, " ", 1);
            tt_cursor_advance(&cursor);
        }
    }
    return true;
}
