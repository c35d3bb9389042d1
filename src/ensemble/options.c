#include "ensemble/options.h"

#include <stdlib.h>
#include <string.h>

tt_status tt_options_create(tt_options **options, tt_error *error)
{
    *options = calloc(1, sizeof **options);
    return *options ? TT_OK : tt_fail_memory(error);
}

tt_status tt_options_set(tt_options *options, const char *name, const char *value, tt_error *error)
{
    if (strcmp(name, "output") == 0) {
        options->output = tt_arena_print(&options->arena, "%s", value);
        return options->output ? TT_OK : tt_fail_memory(error);
    }
    if (strcmp(name, "force") == 0) {
        if (strcmp(value, "true") != 0 && strcmp(value, "false") != 0)
            return tt_fail(error, TT_INPUT_ERROR, "force must be true or false, not '%s'", value);
        options->force = strcmp(value, "true") == 0;
        return TT_OK;
    }
    TT_TRY(tt_target_set(&options->target, name, value, error));
    options->precision_given |= strcmp(name, "precision") == 0;
    return TT_OK;
}

void tt_options_stream(tt_options *options, FILE *csv)
{
    options->stream = csv;
}

tt_status tt_options_collect(tt_options *options, const char *column, double *values,
                             size_t capacity, tt_error *error)
{
    const size_t count = options->collection_count;
    tt_collection *grown = realloc(options->collections, (count + 1) * sizeof *grown);
    if (!grown)
        return tt_fail_memory(error);
    options->collections = grown;
    grown[count].column = tt_arena_print(&options->arena, "%s", column);
    grown[count].values = values;
    grown[count].capacity = capacity;
    if (!grown[count].column)
        return tt_fail_memory(error);
    options->collection_count++;
    return TT_OK;
}

void tt_options_on_progress(tt_options *options, tt_progress_fn *progress, void *context)
{
    options->progress = progress;
    options->progress_context = context;
}

void tt_options_on_warning(tt_options *options, tt_warning_fn *warn, void *context)
{
    options->warn = warn;
    options->warn_context = context;
}

void tt_options_free(tt_options *options)
{
    if (!options)
        return;
    free(options->collections);
    tt_arena_free(&options->arena);
    free(options);
}

const tt_options *tt_options_or_defaults(const tt_options *options)
{
    static const tt_options defaults;
    return options ? options : &defaults;
}

void tt_options_warn(const tt_options *options, const char *message)
{
    if (options->warn)
        options->warn(options->warn_context, message);
}
