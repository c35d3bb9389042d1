/* The command line, read, and the commands that carry it out. */
#ifndef TT_CLI_REQUEST_H
#define TT_CLI_REQUEST_H

#include "failure.h"
#include "progress.h"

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
#define TARGET_FLAGS (FLAG(BACKEND) | FLAG(DEVICE) | FLAG(THREADS) | FLAG(PRECISION))

typedef struct request {
    const char *operand;   /* the first; or NULL */
    const char **operands; /* to free() */
    size_t operand_count;
    const char *values[FLAGS]; /* NULL if a flag was not given, and "" if it takes no value */
    char **settings;           /* each --set, in order; to free() */
    size_t setting_count;

    /* What the command makes. Its caller prints the text, and frees them all. */
    tt_options *options;
    tt_study *study;
    char *text;
    progress progress;
    bool members_failed; /* the work was done, but not every member came through */
} request;

typedef struct command {
    const char *name;
    const char *operand; /* as the usage shows it: "[NAME]" if optional, "NAME..." if repeated, and
                            "" if there is none */
    const char *purpose;
    unsigned flags;
    /* NULL for a command of the Python package, which reads its own words. */
    tt_status (*execute)(request *r, tt_error *error);
} command;

/* `words` begins with the command's name. */
tt_status read_request(const command *c, int count, char **words, request *r, tt_error *error);

void print_command_help(const command *c);

/* Whether CSV goes to standard output. */
bool streams(const request *r);

tt_status make_options(request *r, tt_error *error);
tt_status load_study(request *r, tt_error *error);

/* Ends with one that has no name. */
extern const command commands[];

tt_status run_study(request *r, tt_error *error);
tt_status merge_shards(request *r, tt_error *error);

/* Becomes `python3 -m teetotum WORDS`, and so returns only if it cannot. */
tt_status hand_to_python(int count, char **words, tt_error *error);

#endif
