/* A study that is resolved, planned and compiled once, and then run with new numbers in its arrays.
 *
 * Only arrays may change, since nothing is inferred from their numbers as it is from a fixed value.
 * Each run gives the design another table, and takes its members through the chunks of any run. */
#include "analysis/pilot/pilot.h"
#include "run/chunk.h"
#include "run/memory.h"
#include "study/study.h"
#include "support/sizes.h"
#include "support/suggest.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Whether records and events are worth compiling depends on how often they will run. */
#define EXPECTED_RUNS 1000.0

struct tt_prepared {
    tt_study given; /* only its arrays are used, as they were last set */
    size_t array_count;
    tt_design *design;
    tt_plan plan;
    tt_executor executor;
    pid_t process; /* that loaded the kernel */

    /* Of the latest run. */
    tt_design current;
    tt_memory results;
    tt_arena arena;
};

/* ---- Arrays ---- */

static tt_status count_rows(const tt_array *arrays, size_t *rows, tt_error *error)
{
    const tt_array *first = NULL; /* of those with several numbers */
    *rows = 1;
    for (const tt_array *array = arrays; array; array = array->next) {
        if (array->count == 1)
            continue;
        if (first && array->count != first->count)
            return tt_fail_at(error, array->place,
                              "has %zu numbers but '%s' has %zu; all arrays must have one length, "
                              "or a single number",
                              array->count, first->name, first->count);
        first = first ? first : array;
        *rows = array->count;
    }
    return TT_OK;
}

/* The arrays at one length, with single numbers repeated. */
static tt_status broadcast(tt_prepared *p, double ***columns, size_t *rows, tt_error *error)
{
    TT_TRY(count_rows(p->given.arrays, rows, error));
    double **column = *columns = tt_arena_columns(&p->arena, p->array_count, *rows);
    if (!column)
        return tt_fail_memory(error);
    for (const tt_array *array = p->given.arrays; array; array = array->next, column++)
        for (size_t row = 0; row < *rows; row++)
            (*column)[row] = array->values[array->count > 1 ? row : 0];
    return TT_OK;
}

tt_status tt_prepared_set_array(tt_prepared *prepared, const char *name, const double *values,
                                size_t count, tt_error *error)
{
    for (const tt_array *array = prepared->given.arrays; array; array = array->next)
        if (strcmp(array->name, name) == 0)
            return tt_study_set_array(&prepared->given, name, values, count, error);
    tt_suggestion suggestion = {.typed = name};
    for (const tt_array *array = prepared->given.arrays; array; array = array->next)
        tt_suggestion_offer(&suggestion, array->name);
    return tt_fail(error, TT_INPUT_ERROR,
                   "'%s' was not an array when the study was prepared, so it cannot change%s%s",
                   name, prepared->array_count > 0 ? "; " : "",
                   prepared->array_count > 0 ? tt_suggestion_hint(&suggestion) : "");
}

/* ---- Preparing ---- */

static tt_status resolve(tt_prepared *p, const tt_study *study, tt_error *error)
{
    for (const tt_array *array = study->arrays; array; array = array->next, p->array_count++)
        TT_TRY(tt_study_set_array(&p->given, array->name, array->values, array->count, error));
    if (p->array_count == 0)
        return tt_design_resolve(study, &p->design, error);
    double **columns = NULL;
    size_t rows = 0;
    TT_TRY(broadcast(p, &columns, &rows, error));
    tt_study even = *study;
    tt_array *arrays = even.arrays = tt_arena_alloc(&p->arena, p->array_count, sizeof *arrays);
    if (!arrays)
        return tt_fail_memory(error);
    for (const tt_array *array = study->arrays; array; array = array->next, arrays++)
        *arrays = (tt_array){array->name, array->place, *columns++, rows,
                             array->next ? arrays + 1 : NULL};
    return tt_design_resolve(&even, &p->design, error);
}

static tt_status refuse_destinations(const tt_options *o, tt_error *error)
{
    if (o->output || o->stream || o->collection_count > 0 || o->shard.count > 0 || o->resume ||
        o->communicator.ranks > 1)
        return tt_fail(error, TT_INPUT_ERROR,
                       "a prepared study keeps its results in memory, and so takes no output, "
                       "stream, collected column, shard, resume or ranks");
    return TT_OK;
}

static tt_status load_job(tt_job *job, void *context, tt_error *error)
{
    tt_prepared *p = context;
    p->executor.job = job;
    return tt_executor_load(&p->executor, p->design, p->plan.method, error);
}

static tt_status prepare(tt_prepared *p, const tt_study *study, const tt_options *options,
                         tt_error *error)
{
    TT_TRY(refuse_destinations(options, error));
    TT_TRY(resolve(p, study, error));
    const tt_design *design = p->design;
    if (design->sensitive_count > 0)
        return tt_fail(error, TT_INPUT_ERROR,
                       "a prepared study takes no statistics, and so cannot have 'sensitivity'");
    if (p->array_count > 0 && design->save.count > 0 && design->timing.of[TT_DURATION].differs)
        return tt_fail(error, TT_INPUT_ERROR,
                       "a prepared study's save times are fixed, so with 'save' its duration must "
                       "be the same for all members");
    TT_TRY(tt_choose_plan(design, options, &p->plan, NULL, error));
    if (design->tolerance > 0 && !design->verifies_each)
        tt_options_warn(options, "under 'verify: sample' the tolerance is checked only for the "
                                 "values that the study is prepared with; 'verify: each' checks "
                                 "every run");
    const double steps = (double)design->members * (double)tt_usual_steps(&p->plan);
    p->executor = (tt_executor){.target = options->target,
                                .work = EXPECTED_RUNS * steps * p->plan.method->cost};
    p->process = getpid();
    return tt_job_prepare(options, (double)design->members, load_job, p, error);
}

tt_status tt_prepare(const tt_study *study, const tt_options *options, tt_prepared **prepared,
                     tt_error *error)
{
    *prepared = calloc(1, sizeof **prepared);
    if (!*prepared)
        return tt_fail_memory(error);
    const tt_status status = prepare(*prepared, study, tt_options_or_defaults(options), error);
    if (status != TT_OK) {
        tt_prepared_free(*prepared);
        *prepared = NULL;
    }
    return status;
}

/* A driver's threads are not copied by fork(), so any call to it could wait for ever. */
static bool has_lost_device(const tt_prepared *p)
{
    return tt_executor_is_device(&p->executor) && p->process != getpid();
}

void tt_prepared_free(tt_prepared *prepared)
{
    if (!prepared)
        return;
    if (!has_lost_device(prepared))
        tt_executor_close(&prepared->executor);
    tt_memory_close(&prepared->results);
    tt_design_free(prepared->design);
    for (tt_array *array = prepared->given.arrays; array; array = array->next)
        free(array->values);
    tt_arena_free(&prepared->given.arena);
    tt_arena_free(&prepared->arena);
    free(prepared);
}

/* ---- Running ---- */

/* Gives `current` a table of its own, over the arrays as they now are. */
static tt_status take_arrays(tt_prepared *p, tt_error *error)
{
    tt_design *design = &p->current;
    tt_table_shape shape = *tt_table_shape_of(design->table);
    const uint64_t for_a_row = design->members / design->rows;
    double **columns = NULL;
    size_t rows = 0;
    tt_arena_free(&p->arena);
    TT_TRY(broadcast(p, &columns, &rows, error));
    if (rows > TT_MOST_MEMBERS / for_a_row)
        return tt_fail(error, TT_INPUT_ERROR,
                       "the arrays make more than the limit of 2^40 members");
    design->rows = shape.rows = rows;
    design->members = for_a_row * rows;
    return tt_table_wrap(&shape, (const double *const *)columns, &design->table, error);
}

static tt_status work_through(tt_chunk *chunk, uint64_t members, size_t capacity, tt_job *job,
                              tt_error *error)
{
    for (uint64_t first = 0; first < members; first += capacity) {
        const tt_task task = {.members = {first, tt_least(first + capacity, members)}};
        bool finished = false;
        TT_TRY(tt_chunk_begin(chunk, &task, error));
        TT_TRY(tt_chunk_work(chunk, tt_job_poll(job), &finished, error));
        if (!finished)
            return tt_fail(error, TT_CANCELLED, "interrupted");
    }
    return TT_OK;
}

static tt_status run_job(tt_job *job, void *context, tt_error *error)
{
    tt_prepared *p = context;
    const tt_design *design = &p->current;
    const tt_assignment assignment = {design,    &p->plan,          {0, design->members},
                                      .leaf = 1, .journaled = true, .wants_rows = true};
    const tt_worker_context worker = {&assignment, &p->executor,
                                      .scheduler = &p->results.scheduler};
    p->executor.job = job;
    TT_TRY(tt_memory_open(&p->results, design, &p->plan, error));
    TT_TRY(tt_executor_load(&p->executor, design, p->plan.method, error));
    const size_t capacity = tt_least(design->members, tt_chunk_members(&assignment, &p->executor));
    tt_chunk *chunk = NULL;
    tt_status status = tt_chunk_create(&worker, capacity, &chunk, error);
    if (status == TT_OK)
        status = work_through(chunk, design->members, capacity, job, error);
    tt_chunk_free(chunk);
    return status;
}

static void warn_of_unmet(const tt_prepared *p, const tt_options *options)
{
    const tt_design *design = &p->current;
    if (design->tolerance == 0 || !design->verifies_each)
        return;
    size_t output = design->output_count;
    while (design->outputs[output].kind != TT_OUTPUT_ESTIMATED_ERROR)
        output++;
    const double *errors = p->results.status[1 + output].values;
    uint64_t unmet = 0;
    uint64_t first = 0;
    for (uint64_t member = 0; member < design->members; member++)
        if (errors[member] > design->tolerance && unmet++ == 0)
            first = member;
    if (unmet == 0)
        return;
    tt_error warning;
    tt_error_write(&warning, (tt_place){0},
                   "the tolerance is NOT met by %" PRIu64 " of %" PRIu64
                   " members, of which the first is member %" PRIu64 "; see %s",
                   unmet, design->members, first, design->outputs[output].label.name);
    tt_options_warn(options, warning.message);
}

static tt_status run_current(tt_prepared *p, const tt_options *options, tt_error *error)
{
    tt_design *design = &p->current;
    TT_TRY(refuse_destinations(options, error));
    if (has_lost_device(p))
        return tt_fail(error, TT_INPUT_ERROR,
                       "a study that was prepared for an OpenCL device cannot run in a forked "
                       "process");
    if (p->array_count > 0)
        TT_TRY(take_arrays(p, error));
    if (design->save.count > 0)
        design->save = (tt_save){design->save.every, .count = design->members};
    tt_options own = *options;
    own.target = p->executor.target;
    TT_TRY(tt_job_run(&own, (double)design->members, run_job, p, error));
    warn_of_unmet(p, options);
    return TT_OK;
}

tt_status tt_prepared_run(tt_prepared *prepared, const tt_options *options, tt_error *error)
{
    tt_memory_close(&prepared->results);
    prepared->current = *prepared->design;
    const tt_status status = run_current(prepared, tt_options_or_defaults(options), error);
    if (prepared->current.table != prepared->design->table)
        tt_table_free(prepared->current.table);
    if (status != TT_OK)
        tt_memory_close(&prepared->results);
    return status;
}

const char *tt_prepared_name(const tt_prepared *prepared, size_t index)
{
    return index < prepared->results.count ? prepared->results.columns[index].name : NULL;
}

const double *tt_prepared_column(const tt_prepared *prepared, const char *name, size_t *count)
{
    const tt_memory *results = &prepared->results;
    size_t i = 0;
    while (i < results->count && strcmp(results->columns[i].name, name) != 0)
        i++;
    if (count)
        *count = i < results->count ? results->columns[i].count : 0;
    return i < results->count ? results->columns[i].values : NULL;
}
