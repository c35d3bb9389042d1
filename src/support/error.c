#include "support/error.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static char *with_place(tt_place place, const char *words)
{
    if (!place.file)
        return tt_format("%s", words);
    if (place.line == 0)
        return tt_format("%s: %s", place.file, words);
    if (place.column == 0)
        return tt_format("%s:%" PRIu64 ": %s", place.file, place.line, words);
    return tt_format("%s:%" PRIu64 ":%zu: %s", place.file, place.line, place.column, words);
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
    va_list arguments;
    va_start(arguments, format);
    char *words = tt_format_list(format, arguments);
    va_end(arguments);

    char *message = words ? with_place(place, words) : NULL;
    fit(error, message ? message : "out of memory");
    free(message);
    free(words);
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = ' ';
}
