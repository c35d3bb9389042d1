/* Many allocations that are released together. */
#ifndef TT_SUPPORT_ARENA_H
#define TT_SUPPORT_ARENA_H

#include "support/error.h"

/* Start from {0}. Each function returns NULL when memory runs out. */
typedef struct tt_arena {
    struct tt_allocation *newest;
} tt_arena;

/* `count` items, zeroed. */
void *tt_arena_alloc(tt_arena *arena, size_t count, size_t size);
/* `count` columns of `length` zeros, one after another in memory. */
double **tt_arena_columns(tt_arena *arena, size_t count, size_t length);
/* A string of the first `length` bytes. */
char *tt_arena_copy(tt_arena *arena, const char *text, size_t length);
char *tt_arena_print(tt_arena *arena, const char *format, ...) TT_PRINTF(2, 3);
void tt_arena_free(tt_arena *arena);

#endif
