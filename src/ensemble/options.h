#ifndef TT_ENSEMBLE_OPTIONS_H
#define TT_ENSEMBLE_OPTIONS_H

#include "host/target.h"
#include "output/writer.h"

struct tt_options {
    tt_target target;
    bool precision_given;

    const char *output;
    bool force;
    FILE *stream;
    tt_collection *collections;
    size_t collection_count;

    tt_progress_fn *progress;
    void *progress_context;
    tt_warning_fn *warn;
    void *warn_context;

    tt_arena arena;
};

const tt_options *tt_options_or_defaults(const tt_options *options);
void tt_options_warn(const tt_options *options, const char *message);

#endif
