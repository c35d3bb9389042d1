#include "support/yaml_spacing.h"

#include <string.h>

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
