#ifndef TT_SUPPORT_SIZES_H
#define TT_SUPPORT_SIZES_H

#include <stddef.h>
#include <stdint.h>

enum {
    TT_CACHE_LINE = 64
};

static inline size_t tt_least(uint64_t a, size_t b)
{
    return a < b ? (size_t)a : b;
}

#endif
