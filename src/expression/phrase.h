/* A line of a model, such as `V: m*g*z`, and where its two halves were written. */
#ifndef TT_EXPRESSION_PHRASE_H
#define TT_EXPRESSION_PHRASE_H

#include "support/error.h"

#include <string.h>

typedef struct tt_phrase {
    const char *name; /* NULL where only the text counts */
    const char *text; /* NULL where only the name counts */
    tt_place name_place, place;
} tt_phrase;

typedef struct tt_phrases {
    const tt_phrase *items;
    size_t count;
} tt_phrases;

/* NULL if none has that name. */
static inline const tt_phrase *tt_phrase_find(const tt_phrases *phrases, const char *name)
{
    for (size_t i = 0; i < phrases->count; i++)
        if (strcmp(phrases->items[i].name, name) == 0)
            return &phrases->items[i];
    return NULL;
}

#endif
