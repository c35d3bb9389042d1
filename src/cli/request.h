/* The command line, read. */
#ifndef TT_CLI_REQUEST_H
#define TT_CLI_REQUEST_H

#include "failure.h"

#include <stdbool.h>

typedef enum flag {
    OUTPUT,
    FORCE,
    RESUME,
    CHECKPOINT,
    SHARD,
    DRY_RUN,
    SET,
    MEMBER,
    EVERY,
    RK4,
    BACKEND,
    DEVICE,
    THREADS,
    PRECISION,
    JSON,
    QUIET,
    HELP,
    FLAGS
} flag;

#define FLAG(name) (1U << (name))

typedef struct request {
    const char *operand;   /* the first; or NULL */
    const char **operands; /* to free() */
    size_t operand_count;
    const char *values[FLAGS]; /* NULL if a flag was not given, and "" if it takes no value */
    char **settings;           /* each --set, in order; to free() */
    size_t setting_count;
} request;

typedef struct command {
    const char *name;
    const char *operand; /* as the usage shows it: "[NAME]" if optional, "NAME..." if repeated, and
                            "" if there is none */
    const char *purpose;
    unsigned flags;
    /* Sets `members_failed` if the work was done, but not every member came through. It is NULL
     * for a command of the Python package, which reads its own words. */
    tt_status (*carry_out)(const request *r, bool *members_failed, tt_error *error);
} command;

/* `words` begins with the command's name. */
tt_status read_request(const command *c, int count, char **words, request *r, tt_error *error);

const char *flag_name(flag f);
void print_command_help(const command *c);

#endif
