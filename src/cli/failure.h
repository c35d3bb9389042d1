/* The command's own error messages. */
#ifndef TT_CLI_FAILURE_H
#define TT_CLI_FAILURE_H

#include "teetotum.h"

void write_message(tt_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
void add_to_message(tt_error *error, const char *before, const char *word);

/* Each writes the message and returns its status. */
#define bad_usage(error, ...) (write_message(error, __VA_ARGS__), (tt_status)TT_INPUT_ERROR)
#define machine_failed(error, ...) (write_message(error, __VA_ARGS__), (tt_status)TT_SYSTEM_ERROR)

/* Passes a failure on. */
#define TRY(call)                       \
    do {                                \
        const tt_status tried = (call); \
        if (tried != TT_OK)             \
            return tried;               \
    } while (0)

#endif
