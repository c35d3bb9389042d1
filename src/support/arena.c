#include "support/arena.h"

#include "support/text.h"

#include <stdlib.h>
#include <string.h>

struct tt_allocation {
    struct tt_allocation *older;
    max_align_t data[];
};

void *tt_arena_alloc(tt_arena *arena, size_t count, size_t size)
{
    if (size > 0 && count > (SIZE_MAX - sizeof(struct tt_allocation)) / size)
        return NULL;
    struct tt_allocation *allocation = calloc(1, sizeof *allocation + count * size);
    if (!allocation)
        return NULL;
    allocation->older = arena->newest;
    arena->newest = allocation;
    return allocation->data;
}

double **tt_arena_columns(tt_arena *arena, size_t count, size_t length)
{
    double **columns = tt_arena_alloc(arena, count, sizeof *columns);
    double *numbers = tt_arena_alloc(arena, count, length * sizeof *numbers);
    if (!columns || !numbers)
        return NULL;
    for (size_t i = 0; i < count; i++)
        columns[i] = numbers + i * length;
    return columns;
}

char *tt_arena_copy(tt_arena *arena, const char *text, size_t length)
{
    char *copy = tt_arena_alloc(arena, length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *tt_arena_print(tt_arena *arena, const char *format, ...)
{
    tt_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    tt_text_add_list(&text, format, arguments);
    va_end(arguments);
    char *copy = text.failed ? NULL : tt_arena_copy(arena, text.data, text.length);
    tt_text_free(&text);
    return copy;
}

void tt_arena_free(tt_arena *arena)
{
    while (arena->newest) {
        struct tt_allocation *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
