#include "analysis/cause.h"

#include "integrate/integrate.h"

static tt_status run_member(tt_integrator *integrator, tt_executor *executor, tt_summary *summary,
                            tt_error *error)
{
    const tt_design *design = summary->design;
    const tt_instant end = tt_last_instant(&summary->plan);
    const uint64_t member = summary->first_with[TT_MEMBER_UNRESOLVED];
    TT_TRY(tt_integrator_open(integrator, executor, design, &summary->plan, 1, error));
    TT_TRY(tt_design_inputs(design, member, 1, integrator->snapshot.inputs, error));
    TT_TRY(tt_integrator_start(integrator, member, 1, error));
    TT_TRY(tt_integrator_advance(integrator, end, tt_job_poll(executor->job), error));
    TT_TRY(tt_integrator_read(integrator, end, error));
    summary->cause = (tt_cause)*tt_batch_output(integrator->batch, tt_cause_output(design));
    return TT_OK;
}

tt_status tt_find_cause(tt_summary *summary, tt_job *job, const tt_target *chosen, tt_error *error)
{
    const tt_program *program = summary->design->program;
    if (!program || program->trigger_count == 0 || summary->counts[TT_MEMBER_UNRESOLVED] == 0)
        return TT_OK;
    tt_executor executor = {job, .target = *chosen};
    tt_integrator integrator = {0};
    executor.target.precision = summary->precision;
    const tt_status status = run_member(&integrator, &executor, summary, error);
    tt_integrator_close(&integrator);
    tt_executor_close(&executor);
    return status == TT_CANCELLED ? status : TT_OK;
}
