/* One member's trajectory, from a study or from a stored result. */
#include "analysis/pilot/pilot.h"
#include "integrate/group.h"
#include "integrate/job.h"
#include "output/stored.h"

typedef struct replay {
    const tt_design *design;
    uint64_t member;
    const double *inputs; /* or NULL, to sample them */
    tt_target target;
    tt_schedule times;

    tt_writer *writer;
    tt_device_kernel *integrator;
    tt_group group;
    tt_member_status ending;
} replay;

static tt_status start(replay *r, tt_error *error)
{
    TT_TRY(tt_device_kernel_open(&r->target, r->design->method->kernel, r->design->plan.program,
                                 &r->integrator, error));
    TT_TRY(tt_group_open(&r->group, r->design, r->integrator, 1, error));
    if (r->inputs)
        for (size_t i = 0; i < r->design->model->input_count; i++)
            r->group.chunk.inputs[i][0] = r->inputs[i];
    else
        TT_TRY(tt_group_sample(&r->group, 0, r->member, 1, error));
    return tt_group_start(&r->group, r->member, 1, error);
}

static double time_reached(const replay *r)
{
    return r->group.chunk.outputs[0][0];
}

/* Writes the rows before the time at which the member ends. */
static tt_status write_passage(replay *r, double end, tt_poll poll, tt_error *error)
{
    for (uint64_t i = 0; i < r->times.count; i++) {
        const tt_moment moment = tt_schedule_moment(&r->design->plan, &r->times, i);
        if (moment.time >= end)
            break;
        TT_TRY(tt_group_look(&r->group, moment, poll, error));
        if (r->group.chunk.status[0] == TT_MEMBER_OK)
            TT_TRY(r->writer->members(r->writer, &r->group.chunk, error));
    }
    return TT_OK;
}

/* The member runs twice: first to learn when it ends, so that no time has two rows. */
static tt_status work(tt_job *job, void *context, tt_error *error)
{
    replay *r = context;
    const tt_plan *plan = &r->design->plan;
    r->target.poll = tt_job_next(job, 0, 1);
    TT_TRY(start(r, error));
    TT_TRY(tt_group_look(&r->group, tt_last_moment(plan), tt_job_next(job, 0, plan->steps), error));
    const double end = time_reached(r);

    const tt_poll poll = tt_job_next(job, 1, plan->steps);
    TT_TRY(tt_group_start(&r->group, r->member, 1, error));
    TT_TRY(write_passage(r, end, poll, error));
    TT_TRY(tt_group_look(&r->group, tt_last_moment(plan), poll, error));
    r->ending = (tt_member_status)r->group.chunk.status[0];
    TT_TRY(r->writer->members(r->writer, &r->group.chunk, error));
    return r->writer->finish(r->writer, NULL, error);
}

static tt_status carry_out(replay *r, double every, const tt_options *options, FILE *csv,
                           tt_member_status *ending, tt_error *error)
{
    const tt_design *design = r->design;
    TT_TRY(tt_design_check_member(design, r->member, error));
    if (every == 0)
        every = design->save.count > 0 ? design->save.times.every : design->plan.step;
    TT_TRY(tt_schedule_make(&design->plan, every, (tt_place){0}, &r->times, error));
    TT_TRY(tt_writer_open_stream(csv, design, &r->writer, error));

    const tt_status status = tt_job_run(options, 1, work, r, error);
    if (status == TT_OK && ending)
        *ending = r->ending;
    tt_group_close(&r->group);
    tt_device_kernel_close(r->integrator);
    r->writer->close(r->writer);
    return status;
}

tt_status tt_replay(const tt_study *study, uint64_t member, double every, const tt_options *options,
                    FILE *csv, tt_member_status *status, tt_error *error)
{
    options = tt_options_or_defaults(options);
    tt_design *design = NULL;
    TT_TRY(tt_design_resolve(study, &design, error));
    tt_options_warn(options, tt_table_warning(design->table));
    replay r = {.design = design, .member = member, .target = options->target};
    tt_status outcome = member < design->members ? tt_pilot(design, options, NULL, error) : TT_OK;
    if (outcome == TT_OK)
        outcome = carry_out(&r, every, options, csv, status, error);
    tt_design_free(design);
    return outcome;
}

tt_status tt_replay_result(const char *path, uint64_t member, double every,
                           const tt_options *options, FILE *csv, tt_member_status *status,
                           tt_error *error)
{
    options = tt_options_or_defaults(options);
    tt_stored_member stored;
    TT_TRY(tt_stored_member_read(path, member, &stored, error));
    if (stored.arithmetic_version != TT_ARITHMETIC_VERSION)
        tt_options_warn(options, "the kernels' arithmetic has changed since this result was made, "
                                 "so the replay may differ from it");
    replay r = {.design = stored.design,
                .member = member,
                .inputs = stored.inputs,
                .target = options->target};
    if (!options->precision_given)
        r.target.precision = stored.precision;
    const tt_status outcome = carry_out(&r, every, options, csv, status, error);
    tt_stored_member_free(&stored);
    return outcome;
}
