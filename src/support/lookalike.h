/* Characters that web pages, word processors and keyboards put where a plain one was meant. A
 * message that only quoted one would seem to refuse good text. */
#ifndef TT_SUPPORT_LOOKALIKE_H
#define TT_SUPPORT_LOOKALIKE_H

typedef enum tt_likeness {
    TT_LIKE_SPACE,
    TT_LIKE_NOTHING, /* it cannot be seen */
    TT_LIKE_QUOTE,
    TT_LIKE_PUNCTUATION,
    TT_LIKE_DASH,
    TT_LIKE_OPERATOR
} tt_likeness;

typedef struct tt_lookalike {
    const char *spelling;
    tt_likeness likeness;
    const char *fault; /* "a no-break space; use a plain one" */
} tt_lookalike;

/* The one that the text begins with, or NULL. It reads up to three bytes, but not past a NUL. */
const tt_lookalike *tt_lookalike_at(const char *text);

/* The first in the text, or NULL. */
const tt_lookalike *tt_lookalike_in(const char *text);

#endif
