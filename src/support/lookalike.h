/* Characters that web pages, word processors and keyboards put where a plain one was meant. A
 * message that only quoted one would seem to refuse good text. */
#ifndef TT_SUPPORT_LOOKALIKE_H
#define TT_SUPPORT_LOOKALIKE_H

#include <stdbool.h>

typedef struct tt_lookalike {
    const char *spelling;
    const char *replacement; /* in ASCII; empty if it cannot be seen */
    const char *fault;       /* "an en dash; write -" */
} tt_lookalike;

static inline bool tt_is_blank(const tt_lookalike *character)
{
    return *character->replacement <= ' ';
}

/* The one that the text begins with, or NULL. */
const tt_lookalike *tt_lookalike_at(const char *text);

/* The first in the text, or NULL. */
const tt_lookalike *tt_lookalike_in(const char *text);

#endif
