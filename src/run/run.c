/* A whole run: study -> plan -> workers -> ledger and journal -> summary and result. */
#include "analysis/pilot/estimate.h"
#include "analysis/pilot/pilot.h"
#include "output/journal/checkpoint.h"
#include "run/coordinator.h"
#include "run/destination.h"
#include "run/team.h"
#include "run/worker.h"

#include <math.h>

/* Work that is worth a checkpoint before the result is built. */
#define SECONDS_WORTH_SAVING 10.0

typedef struct run {
    tt_options options;
    tt_summary *summary;
    tt_assignment assignment;
    tt_device_kernel *integrator;
    /* The rest is rank 0's alone. */
    tt_destination destination;
    tt_coordinator coordinator;
    tt_error warning;
    bool estimates; /* the error, after the run */
    bool began;     /* to run members */
    bool served;    /* the other ranks */
} run;

static tt_status open_backend(run *r, tt_job *job, tt_error *error)
{
    const tt_design *design = r->summary->design;
    tt_target target = r->options.target;
    target.poll = tt_job_next(job, 0, 1);
    return tt_device_kernel_open(&target, design->method->kernel, design->plan.program,
                                 &r->integrator, error);
}

static double total_work(const tt_assignment *assignment)
{
    return (double)(assignment->members.end - assignment->members.first) *
           (double)tt_runs_for_a_member(assignment);
}

/* ---- On the other ranks ---- */

static tt_status follow(tt_job *job, void *context, tt_error *error)
{
    run *r = context;
    tt_link link;
    tt_link_open(&link, &r->options.team, &r->assignment);
    TT_TRY(open_backend(r, job, error));
    const tt_workshop shop = {&r->assignment, r->integrator, job, .employer = &link.employer};
    return tt_work(&shop, tt_checkpoint_seconds(&r->options), error);
}

/* ---- On rank 0 ---- */

/* Another rank's failure is the cause of an interruption here. */
static tt_status work_with_team(run *r, const tt_workshop *shop, tt_error *error)
{
    tt_server server = {&r->options.team, &r->assignment, shop->employer, .job = shop->job};
    TT_TRY(tt_serve_beside(&server, error));
    r->served = true;
    const tt_status own = tt_work(shop, r->coordinator.interval, error);
    if (own != TT_OK)
        shop->employer->stopping = true;
    tt_job_relay(shop->job, &shop->employer->stopping);
    pthread_join(server.thread, NULL);
    tt_job_relay(shop->job, NULL);
    if (server.status == TT_OK || (own != TT_OK && own != TT_CANCELLED))
        return own;
    return tt_fail(error, server.status, "%s", server.error.message);
}

static tt_status run_members(run *r, tt_job *job, tt_error *error)
{
    tt_coordinator *coordinator = &r->coordinator;
    const tt_workshop shop = {&r->assignment,
                              r->integrator,
                              job,
                              &coordinator->employer,
                              NULL,
                              r->destination.writers,
                              r->destination.writer_count,
                              &r->warning};
    TT_TRY(tt_coordinator_start(coordinator, error));
    tt_job_credit(job, (double)(tt_ledger_finished(&coordinator->ledger) *
                                tt_runs_for_a_member(&r->assignment)));
    r->began = true;
    if (r->options.team.ranks > 1)
        TT_TRY(work_with_team(r, &shop, error));
    else
        TT_TRY(tt_work(&shop, r->assignment.journaled ? coordinator->interval : HUGE_VAL, error));
    if (tt_ledger_finished(&coordinator->ledger) !=
        r->assignment.members.end - r->assignment.members.first)
        return tt_fail(error, TT_SYSTEM_ERROR, "some members' results did not arrive");
    r->summary->seconds = tt_coordinator_seconds(coordinator);
    tt_coordinator_save(coordinator, SECONDS_WORTH_SAVING);
    return TT_OK;
}

static tt_status estimate(run *r, tt_job *job, tt_error *error)
{
    const tt_design *design = r->summary->design;
    tt_accuracy *accuracy = &r->summary->accuracy;
    const tt_accuracy piloted = *accuracy;
    TT_TRY(tt_estimate(design, &r->options.target, r->integrator, job, accuracy, error));
    accuracy->cut_short = piloted.cut_short;
    accuracy->single = tt_accuracy_meets(&piloted, design->tolerance) &&
                       !tt_accuracy_meets(accuracy, design->tolerance);
    return TT_OK;
}

static void describe_machine(const run *r, tt_summary *summary)
{
    const int ranks = r->options.team.ranks;
    snprintf(summary->backend, sizeof summary->backend, "%s", r->integrator->device->backend->name);
    if (ranks > 1)
        snprintf(summary->device, sizeof summary->device, "%s; rank 0 of %d",
                 r->integrator->device->name, ranks);
    else
        snprintf(summary->device, sizeof summary->device, "%s", r->integrator->device->name);
    summary->precision = r->integrator->device->precision;
}

static tt_status lead(tt_job *job, void *context, tt_error *error)
{
    run *r = context;
    tt_summary *summary = r->summary;
    TT_TRY(open_backend(r, job, error));
    describe_machine(r, summary);
    TT_TRY(run_members(r, job, error));
    TT_TRY(tt_accumulator_finish(r->coordinator.ledger.accumulator, summary, error));
    if (tt_summary_failures(summary) == summary->design->members)
        summary->accuracy = (tt_accuracy){0};
    else if (r->estimates)
        TT_TRY(estimate(r, job, error));
    TT_TRY(tt_summary_compose(summary, error));
    return tt_destination_finish(&r->destination, &r->coordinator.ledger, summary, job, error);
}

/* A job that is queued again after it has finished has nothing to do. */
static bool take_up_finished_result(run *r)
{
    const tt_options *o = &r->options;
    tt_summary *stored = NULL;
    if (!o->resume || o->stream || o->collection_count > 0 ||
        tt_summary_load(o->output, &stored, NULL) != TT_OK)
        return false;
    const bool same = stored->fingerprint == r->summary->fingerprint &&
                      stored->shard.index == o->shard.index &&
                      stored->shard.count == o->shard.count;
    tt_summary_free(same ? r->summary : stored);
    if (same) {
        r->summary = stored;
        tt_options_warn(o, "the result is already complete");
    }
    return same;
}

static void warn_of_omissions(const run *r)
{
    const tt_design *design = r->summary->design;
    const char *output = r->options.output;
    if (design->save.count > 0 && !output)
        tt_options_warn(&r->options,
                        "the study saves trajectories, but they are kept only in a result file");
    else if (design->save.count > 0 && design->members > 1 && tt_names_netcdf(output) &&
             !r->assignment.over_time)
        tt_options_warn(&r->options, "there are too many save times for statistics at each; the "
                                     "limit on times x quantities is 65536");
}

static tt_status direct(run *r, bool summarizes, tt_error *error)
{
    const tt_options *o = &r->options;
    const tt_design *design = r->summary->design;
    tt_journal *journal = o->output ? &r->destination.journal : NULL;
    r->summary->fingerprint = r->assignment.fingerprint;
    r->summary->shard = o->shard;
    /* The pilot's own estimate holds for every run in double precision. */
    r->estimates =
        design->tolerance > 0 ? o->target.precision != TT_DOUBLE : summarizes || o->output;

    TT_TRY(tt_destination_find(&r->destination, &r->assignment, o, error));
    TT_TRY(tt_coordinator_open(&r->coordinator, &r->assignment, journal, o, error));
    const bool resumed = o->resume && tt_checkpoint_exists(journal);
    if (resumed)
        TT_TRY(tt_coordinator_resume(&r->coordinator, error));
    if (take_up_finished_result(r))
        return TT_OK;
    TT_TRY(tt_destination_open(&r->destination, &r->assignment, o, resumed, error));
    warn_of_omissions(r);
    TT_TRY(tt_job_run(o, total_work(&r->assignment), lead, r, error));
    if (r->summary->accuracy.single)
        tt_warn_of_shortfall(design, &r->summary->accuracy, o);
    return TT_OK;
}

/* ---- On every rank ---- */

/* A file holds the plan and so is begun after the pilot, but nobody should wait to hear that it
 * cannot be written. */
static tt_status try_output(const run *r, tt_error *error)
{
    const tt_options *o = &r->options;
    tt_staged file = {0};
    const tt_design *design = r->summary->design;
    tt_status status = tt_staged_open(&file, o->output, o->force || o->resume, design, error);
    if (status == TT_OK && o->shard.count == 0 && !o->resume)
        status = tt_staged_check_room(&file, 0, tt_writer_bytes(o->output, design), error);
    tt_staged_discard(&file);
    return status;
}

static tt_status carry_out(run *r, const tt_study *study, bool summarizes, tt_error *error)
{
    const bool leads = r->options.team.rank == 0;
    tt_design *design = NULL;
    TT_TRY(tt_options_check(&r->options, error));
    TT_TRY(tt_design_resolve(study, &design, error));
    tt_options_warn(&r->options, tt_table_warning(design->table));
    TT_TRY(tt_summary_create(design, &r->summary, error));
    if (leads && design->tolerance > 0 && r->options.output)
        TT_TRY(try_output(r, error));
    TT_TRY(tt_pilot(design, &r->options, &r->summary->accuracy, error));
    TT_TRY(tt_assign(design, &r->options, &r->assignment, error));
    if (leads)
        return direct(r, summarizes, error);
    return tt_job_run(&r->options, total_work(&r->assignment), follow, r, error);
}

/* After a failure, saves what can be saved, and says so. */
static tt_status wind_up(run *r, tt_status status, const tt_error *failure, tt_error *error)
{
    if (r->options.team.ranks > 1 && !r->served)
        tt_serve(&(tt_server){.team = &r->options.team});
    if (status != TT_OK && r->began)
        tt_coordinator_save(&r->coordinator, 0);
    if (*r->coordinator.lapse.message)
        tt_options_warn(&r->options, r->coordinator.lapse.message);
    if (status == TT_OK && *r->warning.message)
        tt_options_warn(&r->options, r->warning.message);
    tt_coordinator_close(&r->coordinator);
    const bool resumable = tt_destination_close(&r->destination, status == TT_OK) && r->began;
    if (status == TT_OK)
        return TT_OK;
    return tt_fail(error, status, "%s%s", failure->message,
                   resumable ? "; the work so far is kept, and --resume goes on from it" : "");
}

tt_status tt_run(const tt_study *study, const tt_options *options, tt_summary **summary,
                 tt_error *error)
{
    run r = {.options = *tt_options_or_defaults(options)};
    const bool leads = r.options.team.rank == 0;
    if (!leads)
        r.options.warn = NULL;
    tt_error failure = {""};
    tt_status status = carry_out(&r, study, summary != NULL, &failure);
    tt_device_kernel_close(r.integrator);
    status = leads ? wind_up(&r, status, &failure, error)
                   : tt_say_farewell(&r.options.team, status, failure.message, error);
    if (status == TT_OK && summary)
        *summary = leads ? r.summary : NULL;
    if (status != TT_OK || !summary || !leads)
        tt_summary_free(r.summary);
    return status;
}
