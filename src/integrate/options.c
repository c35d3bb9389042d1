#include "integrate/options.h"

#include "support/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A rank's work waits once for its report and once for the checkpoint, and so for about 30 s at
 * most. */
#define CHECKPOINT_SECONDS 15.0
/* Rank 0 takes some tens of milliseconds over a report, and must keep up with them all. */
#define SECONDS_FOR_A_RANK 0.15

tt_status tt_options_create(tt_options **options, tt_error *error)
{
    *options = calloc(1, sizeof **options);
    return *options ? TT_OK : tt_fail_memory(error);
}

static tt_status read_switch(const char *name, const char *value, bool *on, tt_error *error)
{
    if (strcmp(value, "true") != 0 && strcmp(value, "false") != 0)
        return tt_fail(error, TT_INPUT_ERROR, "%s must be true or false, not '%s'", name, value);
    *on = strcmp(value, "true") == 0;
    return TT_OK;
}

static tt_status read_seconds(const char *value, double *seconds, tt_error *error)
{
    double number = 0;
    if (value[tt_number_read(value, &number)] != '\0' || number <= 0)
        return tt_fail(error, TT_INPUT_ERROR,
                       "checkpoint must be a positive number of seconds, not '%s'", value);
    *seconds = number;
    return TT_OK;
}

static tt_status read_shard(const char *value, tt_shard *shard, tt_error *error)
{
    const size_t above = strspn(value, "0123456789");
    const size_t below = value[above] == '/' ? strspn(value + above + 1, "0123456789") : 0;
    const bool well_formed = above > 0 && below > 0 && value[above + 1 + below] == '\0';
    const tt_shard read = {strtoull(value, NULL, 10),
                           well_formed ? strtoull(value + above + 1, NULL, 10) : 0};
    if (read.index >= read.count || read.count > TT_MOST_MEMBERS)
        return tt_fail(error, TT_INPUT_ERROR,
                       "shard must be I/N with I from 0 to N - 1, such as 0/4, not '%s'", value);
    *shard = read;
    return TT_OK;
}

tt_status tt_options_set(tt_options *options, const char *name, const char *value, tt_error *error)
{
    if (strcmp(name, "output") == 0) {
        options->output = tt_arena_print(&options->arena, "%s", value);
        return options->output ? TT_OK : tt_fail_memory(error);
    }
    if (strcmp(name, "force") == 0)
        return read_switch(name, value, &options->force, error);
    if (strcmp(name, "resume") == 0)
        return read_switch(name, value, &options->resume, error);
    if (strcmp(name, "checkpoint") == 0)
        return read_seconds(value, &options->checkpoint, error);
    if (strcmp(name, "shard") == 0)
        return read_shard(value, &options->shard, error);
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

void tt_options_on_trajectory(tt_options *options, tt_trajectory_fn *take, void *context)
{
    options->take_column = take;
    options->column_context = context;
}

void tt_options_on_warning(tt_options *options, tt_warning_fn *warn, void *context)
{
    options->warn = warn;
    options->warn_context = context;
}

tt_status tt_options_join(tt_options *options, int rank, int ranks, int local_rank,
                          tt_send_fn *send, tt_receive_fn *receive, void *context, tt_error *error)
{
    if (rank < 0 || rank >= ranks || local_rank < 0 || !send || !receive)
        return tt_fail(error, TT_INPUT_ERROR,
                       "a rank is from 0 to ranks - 1, and needs both callbacks");
    options->communicator = (tt_communicator){rank, ranks, send, receive, context};
    options->target.turn = (size_t)local_rank;
    return TT_OK;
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

tt_status tt_options_check(const tt_options *options, tt_error *error)
{
    const tt_options *o = options;
    const bool direct = o->stream || o->collection_count > 0;
    if ((o->resume || o->checkpoint > 0) && !o->output)
        return tt_fail(error, TT_INPUT_ERROR,
                       "--%s needs -o FILE, since checkpoints are kept beside the result",
                       o->resume ? "resume" : "checkpoint");
    if (o->shard.count > 0 && (direct || !o->output || !tt_names_netcdf(o->output)))
        return tt_fail(error, TT_INPUT_ERROR,
                       "a shard is written to a netCDF file alone: -o FILE.nc");
    if (o->communicator.ranks > 1 && direct && !o->output)
        return tt_fail(error, TT_INPUT_ERROR,
                       "with several ranks, members' results need a file: -o FILE");
    return o->output ? tt_writer_check_name(o->output, error) : TT_OK;
}

double tt_checkpoint_seconds(const tt_options *options)
{
    if (options->checkpoint > 0)
        return options->checkpoint;
    return fmax(CHECKPOINT_SECONDS, SECONDS_FOR_A_RANK * options->communicator.ranks);
}

void tt_options_warn(const tt_options *options, const char *message)
{
    if (options->warn && message)
        options->warn(options->warn_context, message);
}
