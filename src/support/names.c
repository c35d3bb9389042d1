#include "support/names.h"

#include <stdint.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 16
};

typedef struct tt_named {
    const char *name;
    size_t number;
} named;

/* The name's slot, or the empty one where it belongs. The hash is FNV-1a. */
static named *slot_of(const tt_names *names, const char *name)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (const char *c = name; *c; c++)
        hash = (hash ^ (unsigned char)*c) * UINT64_C(0x100000001b3);
    size_t at = (hash ^ hash >> 32) & (names->capacity - 1);
    while (names->slots[at].name && strcmp(names->slots[at].name, name) != 0)
        at = (at + 1) & (names->capacity - 1);
    return &names->slots[at];
}

static bool grow(tt_names *names, tt_arena *arena)
{
    const size_t capacity = names->capacity ? 2 * names->capacity : FIRST_CAPACITY;
    const tt_names larger = {tt_arena_alloc(arena, capacity, sizeof(named)), names->count,
                             capacity};
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < names->capacity; i++)
        if (names->slots[i].name)
            *slot_of(&larger, names->slots[i].name) = names->slots[i];
    *names = larger;
    return true;
}

bool tt_names_add(tt_names *names, const char *name, size_t number, tt_arena *arena)
{
    if (2 * names->count >= names->capacity && !grow(names, arena))
        return false;
    named *slot = slot_of(names, name);
    if (!slot->name) {
        *slot = (named){name, number};
        names->count++;
    }
    return true;
}

bool tt_names_find(const tt_names *names, const char *name, size_t *number)
{
    const named *slot = names->count > 0 ? slot_of(names, name) : NULL;
    if (slot && slot->name && number)
        *number = slot->number;
    return slot && slot->name;
}
