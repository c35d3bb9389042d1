#include "support/suggest.h"

#include <stdbool.h>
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

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours, whatever the letter case. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strlen(a);
    const size_t columns = strlen(b);
    if (rows > LONGEST_NAME || columns > LONGEST_NAME)
        return SIZE_MAX;
    size_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            edits[i][j] = least(least(edits[i - 1][j], edits[i][j - 1]) + 1,
                                edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = least(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[rows][columns];
}

static void list(tt_suggestion *suggestion, const char *name)
{
    const size_t used = strlen(suggestion->known);
    const size_t room = sizeof suggestion->known - used;
    if (strstr(suggestion->known, "..."))
        return;
    const bool fits = strlen(name) + sizeof ", , ..." <= room;
    snprintf(suggestion->known + used, room, "%s%s", used ? ", " : "", fits ? name : "...");
}

void tt_suggestion_offer(tt_suggestion *suggestion, const char *name)
{
    list(suggestion, name);
    const size_t distance = edit_distance(suggestion->typed, name);
    if (!suggestion->nearest || distance < suggestion->distance) {
        suggestion->nearest = name;
        suggestion->distance = distance;
    }
}

const char *tt_suggestion_hint(tt_suggestion *suggestion)
{
    const size_t length = strlen(suggestion->typed);
    if (suggestion->nearest && suggestion->distance <= (length + 1) / 3)
        snprintf(suggestion->hint, sizeof suggestion->hint, "did you mean '%s'?",
                 suggestion->nearest);
    else
        snprintf(suggestion->hint, sizeof suggestion->hint, "expected one of: %s",
                 suggestion->known);
    return suggestion->hint;
}
