/* A number for each of many names, found in a time that does not grow with their count. */
#ifndef TT_SUPPORT_NAMES_H
#define TT_SUPPORT_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/* Start from {0}. The names must outlive it. */
typedef struct tt_names {
    struct tt_named *slots;
    size_t count, capacity;
} tt_names;

/* A name that is already there keeps its number. Returns false if memory has run out. */
bool tt_names_add(tt_names *names, const char *name, size_t number);

/* `number` may be NULL. */
bool tt_names_find(const tt_names *names, const char *name, size_t *number);

void tt_names_free(tt_names *names);

#endif
