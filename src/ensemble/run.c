/* A whole run: study -> sampled inputs -> back end -> statistics and writers, a chunk at a time. */
#include "ensemble/group.h"
#include "ensemble/pilot/estimate.h"
#include "ensemble/pilot/pilot.h"
#include "ensemble/statistics.h"
#include "ensemble/trajectories.h"
#include "support/clock.h"
#include "support/sizes.h"

enum {
    MOST_WRITERS = 3
};

typedef struct run {
    const tt_options *options;
    const tt_design *design;
    tt_summary *summary;
    tt_writer *writers[MOST_WRITERS];
    size_t writer_count;
    tt_writer *trajectory_writer;
    tt_backend *backend;
    tt_group group;
    tt_tally *tally;
    bool estimates; /* the error, after the run */
} run;

/* The file is last, so that it is put in place only when all else has gone well. */
static tt_status open_writers(run *r, tt_error *error)
{
    const tt_options *o = r->options;
    if (o->collection_count > 0) {
        TT_TRY(tt_writer_open_arrays(o->collections, o->collection_count, r->design,
                                     &r->writers[r->writer_count], error));
        r->writer_count++;
    }
    if (o->stream) {
        TT_TRY(tt_writer_open_stream(o->stream, r->design, &r->writers[r->writer_count], error));
        r->writer_count++;
    }
    if (o->output) {
        TT_TRY(tt_writer_open_file(o->output, o->force, r->design, &r->writers[r->writer_count],
                                   error));
        r->writer_count++;
    }
    if (r->design->save.count == 0)
        return TT_OK;
    if (o->output)
        r->trajectory_writer = r->writers[r->writer_count - 1];
    else
        tt_options_warn(o, "the study saves trajectories, but they are kept only in a result file");
    return TT_OK;
}

static tt_status run_chunk(run *r, uint64_t first, size_t count, tt_job *job, tt_error *error)
{
    const tt_plan *plan = &r->design->plan;
    TT_TRY(tt_group_sample(&r->group, 0, first, count, error));
    TT_TRY(tt_group_start(&r->group, first, count, error));
    TT_TRY(tt_group_look(&r->group, tt_last_moment(plan), tt_job_next(job, count, plan->steps),
                         error));
    tt_tally_add(r->tally, &r->group.chunk);
    for (size_t i = 0; i < r->writer_count; i++)
        TT_TRY(r->writers[i]->members(r->writers[i], &r->group.chunk, error));
    return TT_OK;
}

static tt_status run_members(run *r, tt_job *job, tt_error *error)
{
    const uint64_t members = r->design->members;
    const size_t best = tt_batch_best_size(r->backend, &r->design->plan, TT_LEAF);
    const size_t size = tt_least(members, best);
    TT_TRY(tt_group_open(&r->group, r->design, r->backend, size, error));
    TT_TRY(tt_tally_create(r->design->output_count, size, &r->tally, error));
    for (uint64_t first = 0; first < members; first += size)
        TT_TRY(run_chunk(r, first, tt_least(members - first, size), job, error));
    tt_group_close(&r->group);
    return TT_OK;
}

static tt_status estimate(run *r, tt_job *job, tt_error *error)
{
    const double tolerance = r->design->tolerance;
    tt_accuracy *accuracy = &r->summary->accuracy;
    const tt_accuracy piloted = *accuracy;
    TT_TRY(tt_estimate(r->design, &r->options->target, r->backend, job, accuracy, error));
    accuracy->cut_short = piloted.cut_short;
    accuracy->single =
        tt_accuracy_meets(&piloted, tolerance) && !tt_accuracy_meets(accuracy, tolerance);
    return TT_OK;
}

static tt_status work(tt_job *job, void *context, tt_error *error)
{
    run *r = context;
    tt_summary *summary = r->summary;
    tt_target target = r->options->target;
    target.watcher = tt_job_next(job, 0, 1);
    TT_TRY(tt_backend_open(&target, r->design->method->kernel, r->design->plan.program, &r->backend,
                           error));
    snprintf(summary->backend, sizeof summary->backend, "%s", r->backend->name);
    snprintf(summary->device, sizeof summary->device, "%s", r->backend->device);
    summary->precision = r->backend->precision;

    const double began = tt_now();
    TT_TRY(run_members(r, job, error));
    if (r->trajectory_writer)
        TT_TRY(tt_save_trajectories(r->design, r->backend, job, r->trajectory_writer, error));
    summary->seconds = tt_now() - began;

    tt_tally_finish(r->tally, summary);
    if (tt_summary_failures(summary) == r->design->members)
        summary->accuracy = (tt_accuracy){0};
    else if (r->estimates)
        TT_TRY(estimate(r, job, error));
    TT_TRY(tt_summary_compose(summary, error));
    for (size_t i = 0; i < r->writer_count; i++)
        TT_TRY(r->writers[i]->finish(r->writers[i], summary, error));
    return TT_OK;
}

/* A file holds the plan and so is begun after the pilot, but nobody should wait to hear that it
 * cannot be written. */
static tt_status try_output(const run *r, tt_error *error)
{
    tt_writer *writer = NULL;
    TT_TRY(tt_writer_open_file(r->options->output, r->options->force, r->design, &writer, error));
    writer->close(writer);
    return TT_OK;
}

static tt_status carry_out(run *r, const tt_study *study, bool summarizes, tt_error *error)
{
    tt_design *design = NULL;
    TT_TRY(tt_design_resolve(study, &design, error));
    TT_TRY(tt_summary_create(design, &r->summary, error));
    r->design = design;
    const tt_options *o = r->options;
    const bool piloted = design->tolerance > 0;
    if (piloted && o->output)
        TT_TRY(try_output(r, error));
    TT_TRY(tt_pilot(design, o, &r->summary->accuracy, error));
    /* The pilot's own estimate holds for every run in double precision. */
    r->estimates = piloted ? o->target.precision != TT_DOUBLE : summarizes || o->output;

    TT_TRY(open_writers(r, error));
    const uint64_t again = r->trajectory_writer ? design->save.count : 0;
    TT_TRY(tt_job_run(o, (double)(design->members + again), work, r, error));
    if (r->summary->accuracy.single)
        tt_warn_of_shortfall(design, &r->summary->accuracy, o);
    return TT_OK;
}

tt_status tt_run(const tt_study *study, const tt_options *options, tt_summary **summary,
                 tt_error *error)
{
    run r = {.options = tt_options_or_defaults(options)};
    const tt_status status = carry_out(&r, study, summary != NULL, error);

    tt_tally_free(r.tally);
    tt_group_close(&r.group);
    tt_backend_close(r.backend);
    for (size_t i = 0; i < r.writer_count; i++)
        r.writers[i]->close(r.writers[i]);
    if (status == TT_OK && summary)
        *summary = r.summary;
    else
        tt_summary_free(r.summary);
    return status;
}
