/* Failing with a message. */
#ifndef TT_SUPPORT_ERROR_H
#define TT_SUPPORT_ERROR_H

#include "support/format.h"
#include "teetotum.h"

#define TT_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Where something was written. Lines and columns count from 1; 0 leaves them out of a message. */
typedef struct tt_place {
    const char *file; /* or another source, such as "--set step"; NULL for none */
    uint64_t line;
    size_t column;
} tt_place;

/* Writes "FILE:LINE:COLUMN: message", kept to one printable line whatever user text it quotes. */
void tt_error_write(tt_error *error, tt_place place, const char *format, ...) TT_PRINTF(3, 4);

/* Macros, so that a static analyser can see that the status is not TT_OK. */
#define tt_fail(error, status, ...) \
    (tt_error_write(error, (tt_place){0}, __VA_ARGS__), (tt_status)(status))
#define tt_fail_at(error, place, ...) \
    (tt_error_write(error, place, __VA_ARGS__), (tt_status)TT_INPUT_ERROR)
#define tt_fail_memory(error) tt_fail(error, TT_SYSTEM_ERROR, "out of memory")

/* Returns from the caller if the call fails. */
#define TT_TRY(call)                    \
    do {                                \
        const tt_status tried = (call); \
        if (tried != TT_OK)             \
            return tried;               \
    } while (0)

#endif
