#include "support/error.h"

#include "support/text.h"

#include <inttypes.h>
#include <string.h>

static void add_place(tt_text *text, tt_place place)
{
    if (!place.file)
        return;
    tt_text_add(text, "%s:", place.file);
    if (place.line > 0)
        tt_text_add(text, "%" PRIu64 ":", place.line);
    if (place.line > 0 && place.column > 0)
        tt_text_add(text, "%zu:", place.column);
    tt_text_add(text, " ");
}

/* A long message quotes long user text. Its cause and remedy are at its ends, so cut the middle. */
static void fit(tt_error *error, const char *message)
{
    const size_t length = strlen(message);
    if (length < sizeof error->message) {
        memcpy(error->message, message, length + 1);
        return;
    }
    size_t head = sizeof error->message / 2 - 4;
    size_t tail = length - head;
    while (head > 0 && tt_continues_character(message[head]))
        head--;
    while (tt_continues_character(message[tail]))
        tail++;
    snprintf(error->message, sizeof error->message, "%.*s...%s", (int)head, message,
             message + tail);
}

void tt_error_write(tt_error *error, tt_place place, const char *format, ...)
{
    if (!error)
        return;
    tt_text text = {0};
    add_place(&text, place);
    va_list arguments;
    va_start(arguments, format);
    tt_text_add_list(&text, format, arguments);
    va_end(arguments);

    fit(error, text.failed ? "out of memory" : text.data);
    tt_text_free(&text);
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = ' ';
}
