/* Finding what a mistyped name was meant to be. */
#ifndef TT_SUPPORT_SUGGEST_H
#define TT_SUPPORT_SUGGEST_H

#include <stdbool.h>
#include <stddef.h>

/* Start from {.typed = name}, offer each known name, then ask for the hint. */
typedef struct tt_suggestion {
    const char *typed;
    const char *nearest; /* NULL unless one is near enough to have been meant */
    size_t distance;
    char known[320];
    bool full; /* `known` is */
    char hint[352];
} tt_suggestion;

void tt_suggestion_offer(tt_suggestion *suggestion, const char *name);

/* "did you mean 'NAME'?" if one is near, and otherwise "expected one of: A, B, C". */
const char *tt_suggestion_hint(tt_suggestion *suggestion);

#endif
