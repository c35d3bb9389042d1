/* What a run would take, from a brief trial of one chunk. */
#include "analysis/pilot/pilot.h"
#include "integrate/group.h"
#include "integrate/job.h"
#include "output/journal/journal.h"
#include "run/ledger.h"
#include "run/resident/resident.h"
#include "support/clock.h"
#include "support/sizes.h"

#include <stdlib.h>

#define TRIAL_SECONDS 0.3
/* What it takes to journal, build and sync a byte of a result, on a modest disk. */
#define SECONDS_FOR_A_BYTE 2e-9

typedef struct trial {
    const tt_options *options;
    tt_assignment assignment;
    tt_device_kernel *integrator;
    tt_group group;
    tt_accumulator *accumulator;
    tt_resident *resident; /* or NULL */
    double until;
    uint64_t step;
    double seconds; /* for a member */
} trial;

static bool go_on(void *context, uint64_t step)
{
    trial *t = context;
    t->step = step;
    return step == 0 || tt_now() < t->until;
}

static tt_status start(trial *t, uint64_t first, size_t count, tt_error *error)
{
    if (t->resident)
        return tt_resident_start(t->resident, first, count, error);
    TT_TRY(tt_group_sample(&t->group, 0, first, count, error));
    return tt_group_start(&t->group, first, count, error);
}

static tt_status count_results(trial *t, tt_error *error)
{
    if (t->resident)
        return tt_resident_accumulate(t->resident, error);
    TT_TRY(tt_group_look(&t->group, (tt_moment){.step = t->step}, (tt_poll){0}, error));
    return tt_accumulate_results(t->accumulator, &t->group.chunk, error);
}

/* A member's time in steps is scaled up from the trial's. A look costs the same however far it is.
 */
static tt_status time_chunk(trial *t, size_t count, tt_error *error)
{
    const tt_assignment *assignment = &t->assignment;
    const tt_design *design = assignment->design;
    const double began = tt_now();
    TT_TRY(start(t, assignment->members.first, count, error));
    const double started = tt_now();
    t->until = started + TRIAL_SECONDS;
    const tt_status status =
        tt_batch_advance(t->group.batch, design->plan.steps, 0, (tt_poll){go_on, t}, error);
    if (status != TT_CANCELLED)
        TT_TRY(status);
    const double stepped = tt_now();
    TT_TRY(count_results(t, error));

    const double look = tt_now() - stepped;
    const double run =
        started - began + (stepped - started) * (double)design->plan.steps / (double)t->step;
    const double looks = 1 + (assignment->over_time ? (double)design->save.times.count : 0);
    t->seconds = (run * (double)tt_runs_for_a_member(assignment) + look * looks) / (double)count;
    return TT_OK;
}

/* The first trial pays for a device's compiling and for fresh memory. */
static tt_status work(tt_job *job, void *context, tt_error *error)
{
    trial *t = context;
    const tt_assignment *assignment = &t->assignment;
    const tt_design *design = assignment->design;
    tt_target target = t->options->target;
    target.poll = tt_job_next(job, 0, 1);
    TT_TRY(tt_device_kernel_open(&target, design->method->kernel, design->plan.program,
                                 &t->integrator, error));
    const size_t best = tt_batch_best_size(t->integrator, &design->plan, assignment->leaf);
    const size_t count = tt_least(assignment->members.end - assignment->members.first, best);
    if (count == 0)
        return TT_OK;
    TT_TRY(tt_group_open(&t->group, design, t->integrator, count, error));
    TT_TRY(tt_accumulator_create(design, false, &t->accumulator, error));
    if (tt_may_reside(assignment)) /* or else the host does it, as in a run */
        (void)tt_resident_open(design, t->group.batch, t->integrator->device, t->accumulator,
                               target.poll, &t->resident, NULL);
    TT_TRY(time_chunk(t, count, error));
    tt_accumulator_clear(t->accumulator);
    return time_chunk(t, count, error);
}

static double disk_bytes(const trial *t)
{
    const tt_assignment *assignment = &t->assignment;
    if (!t->options->output)
        return 0;
    const double journal = tt_journal_bytes(assignment->design, assignment->members);
    return journal + (t->options->shard.count > 0
                          ? journal
                          : tt_writer_bytes(t->options->output, assignment->design));
}

tt_status tt_forecast(const tt_study *study, const tt_options *options, uint64_t *members,
                      double *seconds, double *bytes, tt_error *error)
{
    trial t = {.options = tt_options_or_defaults(options)};
    tt_design *design = NULL;
    TT_TRY(tt_options_check(t.options, error));
    TT_TRY(tt_design_resolve(study, &design, error));
    tt_options_warn(t.options, tt_table_warning(design->table));
    tt_status status = tt_pilot(design, t.options, NULL, error);
    if (status == TT_OK)
        status = tt_assign(design, t.options, &t.assignment, error);
    if (status == TT_OK)
        status = tt_job_prepare(t.options, 1, work, &t, error);
    if (status == TT_OK) {
        const int ranks = t.options->team.ranks > 1 ? t.options->team.ranks : 1;
        *members = t.assignment.members.end - t.assignment.members.first;
        *bytes = disk_bytes(&t);
        *seconds = (double)*members * t.seconds / ranks + *bytes * SECONDS_FOR_A_BYTE;
    }
    tt_resident_close(t.resident);
    tt_accumulator_free(t.accumulator);
    tt_group_close(&t.group);
    tt_device_kernel_close(t.integrator);
    tt_design_free(design);
    return status;
}
