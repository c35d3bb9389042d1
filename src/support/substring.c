#include "support/substring.h"

#include "support/format.h"
#include "support/lookalike.h"

#include <string.h>

bool tt_consume(const char **text, const char *prefix)
{
    size_t length = 0;
    for (; prefix[length]; length++)
        if ((*text)[length] != prefix[length])
            return false;
    *text += length;
    return true;
}

bool tt_consume_like(const char **text, const char *plain)
{
    const tt_lookalike *found = tt_lookalike_at(*text);
    const bool like = found && strcmp(found->replacement, plain) == 0;
    return tt_consume(text, like ? found->spelling : plain);
}

bool tt_consume_space(const char **text)
{
    if ((unsigned char)**text < 0x80)
        return tt_consume(text, " ") || tt_consume(text, "\t") || tt_consume(text, "\n");
    const tt_lookalike *found = tt_lookalike_at(*text);
    return found && tt_is_blank(found) && tt_consume(text, found->spelling);
}

tt_substring tt_substring_of(const char *text)
{
    return (tt_substring){text, strlen(text)};
}

tt_substring tt_trim(tt_substring span)
{
    const char *start = span.start;
    const char *end = start + span.length;
    while (start < end && tt_consume_space(&start))
        continue;
    while (start < end) {
        const char *last = end - 1;
        while (last > start && tt_continues_character(*last))
            last--;
        const char *after = last;
        if (!tt_consume_space(&after))
            break;
        end = last;
    }
    return (tt_substring){start, (size_t)(end - start)};
}

bool tt_equals(tt_substring span, const char *word)
{
    return strlen(word) == span.length && memcmp(span.start, word, span.length) == 0;
}

static int lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool tt_equals_in_any_case(tt_substring span, const char *word)
{
    for (size_t i = 0; i < span.length; i++)
        if (lower_case(span.start[i]) != lower_case(word[i]))
            return false;
    return word[span.length] == '\0';
}
