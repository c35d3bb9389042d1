#ifndef TT_INTEGRATE_OPTIONS_H
#define TT_INTEGRATE_OPTIONS_H

#include "host/target.h"
#include "output/writer.h"

/* The ranks of a run, and the way to them. All zeros is one process. */
typedef struct tt_communicator {
    int rank, ranks;
    tt_send_fn *send;
    tt_receive_fn *receive;
    void *context;
} tt_communicator;

struct tt_options {
    tt_target target;
    bool precision_given;

    const char *output;
    bool force;
    bool resume;
    double checkpoint; /* or 0 for the default */
    tt_shard shard;
    tt_communicator communicator;
    FILE *stream;
    tt_collection *collections;
    size_t collection_count;

    tt_progress_fn *progress;
    void *progress_context;
    tt_trajectory_fn *take_column;
    void *column_context;
    tt_warning_fn *warn;
    void *warn_context;

    tt_arena arena;
};

const tt_options *tt_options_or_defaults(const tt_options *options);

/* Refuses those that a run cannot take together. */
tt_status tt_options_check(const tt_options *options, tt_error *error);

double tt_checkpoint_seconds(const tt_options *options);
/* Does nothing if the message is NULL. */
void tt_options_warn(const tt_options *options, const char *message);

#endif
