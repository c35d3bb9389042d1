/* What a run would take, from a brief timing of its first chunk. */
#include "analysis/pilot/pilot.h"
#include "output/journal/journal.h"
#include "run/pipeline.h"
#include "support/clock.h"
#include "support/sizes.h"

#define TIMING_SECONDS 0.3
/* What it takes to journal, build and sync a byte of a result, on a modest disk. */
#define SECONDS_FOR_A_BYTE 2e-9

typedef struct forecast {
    const tt_options *options;
    tt_plan plan;
    tt_assignment assignment;
    tt_executor executor;
    tt_accumulator *accumulator;
    tt_pipeline pipeline;
    double deadline; /* by the wall clock */
    double reached;  /* the members' time */
    double seconds;  /* for a member */
} forecast;

static bool has_time_left(void *context, uint64_t step)
{
    forecast *f = context;
    f->reached = tt_step_time(&f->plan, step);
    return step == 0 || tt_now() < f->deadline;
}

/* A first run that was stopped has taken no time for its twin yet, unless they went by turns. */
static double scale_up(const forecast *f, bool finished)
{
    const bool twin_to_come =
        f->assignment.design->verifies_each && f->pipeline.verifier.first.check == 0;
    return finished ? 1 : (twin_to_come ? TT_VERIFIED_RUNS : 1) * f->plan.duration / f->reached;
}

/* The time in steps is scaled up to the duration. Reading costs the same however far they go. */
static tt_status time_chunk(forecast *f, size_t count, tt_error *error)
{
    const tt_assignment *assignment = &f->assignment;
    const double began = tt_now();
    TT_TRY(tt_pipeline_start(&f->pipeline, assignment->members.first, count, error));
    const double started = tt_now();
    f->deadline = started + TIMING_SECONDS;
    const tt_status status = tt_pipeline_finish(&f->pipeline, (tt_poll){has_time_left, f}, error);
    if (status != TT_CANCELLED)
        TT_TRY(status);
    const double stepped = tt_now();
    if (!f->pipeline.resident)
        TT_TRY(tt_integrator_read(&f->pipeline.integrator, tt_last_instant(&f->plan), error));
    TT_TRY(tt_pipeline_accumulate(&f->pipeline, error));

    const double reading = tt_now() - stepped;
    const double run = started - began + (stepped - started) * scale_up(f, status == TT_OK);
    const double readings = 1 + (assignment->over_time ? (double)f->plan.save_times.count : 0);
    f->seconds =
        (run * (double)tt_runs_for_a_member(assignment) + reading * readings) / (double)count;
    return TT_OK;
}

/* The first timing pays for a device's compiling and for fresh memory. */
static tt_status forecast_job(tt_job *job, void *context, tt_error *error)
{
    forecast *f = context;
    const tt_assignment *assignment = &f->assignment;
    f->executor = (tt_executor){job, .target = f->options->target};
    TT_TRY(tt_executor_load(&f->executor, assignment->design, f->plan.method, error));
    const size_t count = tt_least(assignment->members.end - assignment->members.first,
                                  tt_chunk_members(assignment, &f->executor));
    if (count == 0)
        return TT_OK;
    TT_TRY(tt_accumulator_create(assignment->design, 0, &f->accumulator, error));
    const tt_worker_context worker = {assignment, &f->executor, .accumulator = f->accumulator};
    TT_TRY(tt_pipeline_open(&f->pipeline, &worker, count, error));
    TT_TRY(time_chunk(f, count, error));
    TT_TRY(tt_pipeline_flush(&f->pipeline, error));
    tt_accumulator_clear(f->accumulator);
    return time_chunk(f, count, error);
}

static double disk_bytes(const forecast *f)
{
    const tt_design *design = f->assignment.design;
    if (!f->options->output)
        return 0;
    const double journal = tt_journal_bytes(design, &f->plan, f->assignment.members);
    return journal + (f->options->shard.count > 0
                          ? journal
                          : tt_writer_bytes(f->options->output, design, &f->plan));
}

tt_status tt_forecast(const tt_study *study, const tt_options *options, uint64_t *members,
                      double *seconds, double *bytes, tt_error *error)
{
    forecast f = {.options = tt_options_or_defaults(options)};
    tt_design *design = NULL;
    TT_TRY(tt_options_check(f.options, error));
    TT_TRY(tt_design_resolve(study, &design, error));
    tt_status status = tt_choose_plan(design, f.options, &f.plan, NULL, error);
    if (status == TT_OK)
        status = tt_assign(design, &f.plan, f.options, TT_ARITHMETIC_VERSION, &f.assignment, error);
    if (status == TT_OK)
        status = tt_job_prepare(f.options, 1, forecast_job, &f, error);
    if (status == TT_OK) {
        const int ranks = f.options->communicator.ranks > 1 ? f.options->communicator.ranks : 1;
        *members = f.assignment.members.end - f.assignment.members.first;
        *bytes = disk_bytes(&f);
        *seconds = (double)*members * f.seconds / ranks + *bytes * SECONDS_FOR_A_BYTE;
    }
    tt_pipeline_close(&f.pipeline);
    tt_accumulator_free(f.accumulator);
    tt_executor_close(&f.executor);
    tt_design_free(design);
    return status;
}
