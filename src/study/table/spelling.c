#include "study/table/spelling.h"

#include "support/text.h"

#include <string.h>

/* No-break, figure, thin, zero-width, narrow and ideographic spaces, and a stray byte-order mark.
 */
static const char *const wide_spaces[] = {"\u00a0", "\u2007", "\u2009", "\u200b",
                                          "\u202f", "\u3000", "\ufeff"};

bool tt_skip(const char **text, const char *prefix)
{
    size_t length = 0;
    for (; prefix[length]; length++)
        if ((*text)[length] != prefix[length])
            return false;
    *text += length;
    return true;
}

bool tt_skip_space(const char **text)
{
    if ((unsigned char)**text < 0x80)
        return tt_skip(text, " ") || tt_skip(text, "\t") || tt_skip(text, "\n");
    for (size_t i = 0; i < TT_COUNT(wide_spaces); i++)
        if (tt_skip(text, wide_spaces[i]))
            return true;
    return false;
}

bool tt_skip_minus(const char **text)
{
    /* Word processors turn a hyphen into the last, an en dash. */
    return tt_skip(text, "-") || tt_skip(text, "\u2212") || tt_skip(text, "\u2013");
}

tt_span tt_span_of(const char *text)
{
    return (tt_span){text, strlen(text)};
}

tt_span tt_span_trim(tt_span span)
{
    const char *start = span.start;
    const char *end = start + span.length;
    while (start < end && tt_skip_space(&start))
        continue;
    while (start < end) {
        const char *last = end - 1;
        while (last > start && tt_continues_character(*last))
            last--;
        const char *after = last;
        if (!tt_skip_space(&after))
            break;
        end = last;
    }
    return (tt_span){start, (size_t)(end - start)};
}

bool tt_span_is(tt_span span, const char *word)
{
    return strlen(word) == span.length && memcmp(span.start, word, span.length) == 0;
}

static int lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool tt_span_is_in_any_case(tt_span span, const char *word)
{
    for (size_t i = 0; i < span.length; i++)
        if (lower_case(span.start[i]) != lower_case(word[i]))
            return false;
    return word[span.length] == '\0';
}
