#include "support/yaml_spacing.h"

#include <string.h>

#define SPACES " \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static char peek(const tt_cursor *cursor)
{
    return (char)(cursor->at < cursor->end ? *cursor->at : '\0');
}

static bool sees_space(const tt_cursor *cursor)
{
    return peek(cursor) && strchr(SPACES, peek(cursor));
}

/* Of CRLF, only the second byte. */
static bool sees_line_end(const tt_cursor *cursor)
{
    const bool before_feed = cursor->end - cursor->at > 1 && cursor->at[1] == '\n';
    return peek(cursor) == '\n' || (peek(cursor) == '\r' && !before_feed);
}

/* By one byte. */
static void advance(tt_cursor *cursor)
{
    const bool ends_line = sees_line_end(cursor);
    cursor->at++;
    if (ends_line) {
        cursor->place.line++;
        cursor->place.column = 1;
    } else if (!tt_continues_character(peek(cursor))) {
        cursor->place.column++;
    }
}

tt_cursor tt_cursor_start(const char *name, const char *bytes, size_t length)
{
    const size_t mark = strlen(BYTE_ORDER_MARK);
    const bool marked = length >= mark && memcmp(bytes, BYTE_ORDER_MARK, mark) == 0;
    return (tt_cursor){marked ? bytes + mark : bytes, bytes + length, {name, 1, 1}};
}

void tt_cursor_seek(tt_cursor *cursor, tt_place place)
{
    while (cursor->at < cursor->end &&
           (cursor->place.line < place.line ||
            (cursor->place.line == place.line && cursor->place.column < place.column)))
        advance(cursor);
}

bool tt_cursor_respace(tt_cursor cursor, const char *text, tt_text *spaced, tt_place *start)
{
    const char opening = peek(&cursor);
    if (opening == '|' || opening == '>')
        tt_cursor_seek(&cursor, (tt_place){.line = cursor.place.line + 1});
    else if (opening == '\'' || opening == '"')
        advance(&cursor);
    while (sees_space(&cursor))
        advance(&cursor);
    *start = cursor.place;

    for (text += strspn(text, SPACES); *text; text += 1 + strspn(text + 1, SPACES)) {
        for (; sees_space(&cursor); advance(&cursor))
            tt_text_add_bytes(spaced, sees_line_end(&cursor) ? "\n" : cursor.at, 1);
        if (peek(&cursor) != *text)
            return false;
        tt_text_add_bytes(spaced, text, 1);
        advance(&cursor);
        /* Single quotes hold a prime as two. */
        if (opening == '\'' && *text == '\'' && peek(&cursor) == '\'') {
            tt_text_add_bytes(spaced, " ", 1);
            advance(&cursor);
        }
    }
    return true;
}
