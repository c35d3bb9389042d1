#include "support/suggest.h"

#include "support/sizes.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_NAME = 63
};

static bool same_letter(char a, char b)
{
    const bool letter = (a | 0x20) >= 'a' && (a | 0x20) <= 'z';
    return a == b || (letter && (a ^ b) == 0x20);
}

/* Insertions, deletions, replacements and swaps of neighbours, whatever the letter case. It gives
 * up, with SIZE_MAX, once there must be more than `most`. */
static size_t edit_distance(const char *a, const char *b, size_t most)
{
    const size_t rows = strnlen(a, LONGEST_NAME + 1);
    const size_t columns = strnlen(b, LONGEST_NAME + 1);
    if (rows > LONGEST_NAME || columns > LONGEST_NAME || rows > columns + most ||
        columns > rows + most)
        return SIZE_MAX;
    unsigned char edits[3][LONGEST_NAME + 1] = {{0}}; /* the latest three rows */
    for (size_t j = 0; j <= columns; j++)
        edits[0][j] = (unsigned char)j;
    for (size_t i = 1; i <= rows; i++) {
        unsigned char *row = edits[i % 3];
        const unsigned char *above = edits[(i + 2) % 3];
        size_t fewest = row[0] = (unsigned char)i;
        for (size_t j = 1; j <= columns; j++) {
            size_t count = tt_least(tt_least(above[j], row[j - 1]) + 1,
                                    (size_t)above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                count = tt_least(count, (size_t)edits[(i + 1) % 3][j - 2] + 1);
            row[j] = (unsigned char)count;
            fewest = tt_least(fewest, count);
        }
        if (fewest > most)
            return SIZE_MAX;
    }
    return edits[rows % 3][columns];
}

static void list(tt_suggestion *suggestion, const char *name)
{
    const size_t used = strlen(suggestion->known);
    const size_t room = sizeof suggestion->known - used;
    suggestion->full = strlen(name) + sizeof ", , ..." > room;
    snprintf(suggestion->known + used, room, "%s%s", used ? ", " : "",
             suggestion->full ? "..." : name);
}

/* Callers offer names as they search, before they know of a fault, so this must cost little. */
void tt_suggestion_offer(tt_suggestion *suggestion, const char *name)
{
    if (!suggestion->full)
        list(suggestion, name);
    if (suggestion->nearest && suggestion->distance == 0)
        return;
    const size_t most = suggestion->nearest ? suggestion->distance - 1
                                            : (strnlen(suggestion->typed, LONGEST_NAME) + 1) / 3;
    const size_t distance = edit_distance(suggestion->typed, name, most);
    if (distance <= most) {
        suggestion->nearest = name;
        suggestion->distance = distance;
    }
}

const char *tt_suggestion_hint(tt_suggestion *suggestion)
{
    if (suggestion->nearest)
        snprintf(suggestion->hint, sizeof suggestion->hint, "did you mean '%s'?",
                 suggestion->nearest);
    else
        snprintf(suggestion->hint, sizeof suggestion->hint, "expected one of: %s",
                 suggestion->known);
    return suggestion->hint;
}
