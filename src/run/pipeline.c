#include "run/pipeline.h"

tt_status tt_pipeline_open(tt_pipeline *pipeline, const tt_worker_context *worker, size_t capacity,
                           tt_error *error)
{
    const tt_assignment *assignment = worker->assignment;
    tt_executor *executor = worker->executor;
    pipeline->accumulator = worker->accumulator;
    TT_TRY(tt_integrator_open(&pipeline->integrator, executor, assignment->design, assignment->plan,
                              capacity, error));
    if (!tt_may_reside(assignment))
        return TT_OK;
    tt_error why;
    const tt_status status = tt_resident_open(
        assignment->design, pipeline->integrator.batch, executor->kernel->device,
        worker->accumulator, tt_job_poll(executor->job), &pipeline->resident, &why);
    if (status == TT_CANCELLED)
        return tt_fail(error, status, "%s", why.message);
    if (status != TT_OK) /* which costs only time */
        tt_error_write(worker->warning, (tt_place){0},
                       "the host drew and summed the members, which is slower, because %s",
                       why.message);
    return TT_OK;
}

void tt_pipeline_close(tt_pipeline *pipeline)
{
    tt_resident_close(pipeline->resident);
    tt_integrator_close(&pipeline->integrator);
}

tt_status tt_pipeline_start(tt_pipeline *pipeline, uint64_t first, size_t count, tt_error *error)
{
    tt_integrator *integrator = &pipeline->integrator;
    if (pipeline->resident)
        return tt_resident_start(pipeline->resident, first, count, error);
    TT_TRY(tt_fill_inputs(integrator->design, tt_design_inputs, first, count,
                          integrator->snapshot.inputs, 0, error));
    return tt_integrator_start(integrator, first, count, error);
}

tt_status tt_pipeline_accumulate(tt_pipeline *pipeline, tt_error *error)
{
    tt_integrator *integrator = &pipeline->integrator;
    if (pipeline->resident)
        return tt_resident_accumulate(pipeline->resident, error);
    TT_TRY(tt_integrator_read(integrator, tt_last_instant(integrator->plan), error));
    return tt_accumulate_results(pipeline->accumulator, &integrator->snapshot, error);
}

tt_status tt_pipeline_flush(tt_pipeline *pipeline, tt_error *error)
{
    return pipeline->resident ? tt_resident_flush(pipeline->resident, error) : TT_OK;
}
