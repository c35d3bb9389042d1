/* A line of a model, such as `V: m*g*z`, and where its two halves were written. */
#ifndef TT_MODEL_PHRASE_H
#define TT_MODEL_PHRASE_H

#include "support/error.h"

typedef struct tt_phrase {
    const char *name; /* NULL where only the text counts */
    const char *text; /* NULL where only the name counts */
    tt_place name_place, place;
} tt_phrase;

typedef struct tt_phrases {
    const tt_phrase *items;
    size_t count;
} tt_phrases;

#endif
