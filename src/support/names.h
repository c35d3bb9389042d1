/* A number for each of many names, found in a time that does not grow with their count. */
#ifndef TT_SUPPORT_NAMES_H
#define TT_SUPPORT_NAMES_H

#include "support/arena.h"

#include <stdbool.h>

/* Start from {0}, and always give it the same arena. The names must outlive it. */
typedef struct tt_names {
    struct tt_named *slots;
    size_t count, capacity;
} tt_names;

/* A name that is already there keeps its number. Returns false if memory has run out. */
bool tt_names_add(tt_names *names, const char *name, size_t number, tt_arena *arena);

/* `number` may be NULL. */
bool tt_names_find(const tt_names *names, const char *name, size_t *number);

#endif
