#include "run/pipeline.h"

tt_status tt_pipeline_open(tt_pipeline *pipeline, const tt_worker_context *worker, size_t capacity,
                           tt_error *error)
{
    const tt_assignment *assignment = worker->assignment;
    tt_executor *executor = worker->executor;
    pipeline->accumulator = worker->accumulator;
    TT_TRY(tt_integrator_open_saving(&pipeline->integrator, executor, assignment->design,
                                     assignment->plan, capacity, assignment->journaled, error));
    if (assignment->design->verifies_each)
        TT_TRY(tt_verifier_open(&pipeline->verifier, &pipeline->integrator,
                                tt_verifying_of(assignment->design, executor->target.precision),
                                executor, NULL, error));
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
    tt_verifier_close(&pipeline->verifier);
    tt_integrator_close(&pipeline->integrator);
}

tt_status tt_pipeline_start(tt_pipeline *pipeline, uint64_t first, size_t count, tt_error *error)
{
    tt_integrator *integrator = &pipeline->integrator;
    if (pipeline->resident)
        return tt_resident_start(pipeline->resident, first, count, error);
    TT_TRY(tt_fill_inputs(integrator->design, tt_design_inputs, first, count,
                          integrator->snapshot.inputs, 0, error));
    return tt_pipeline_start_filled(pipeline, first, count, error);
}

static bool verifies_each(const tt_pipeline *pipeline)
{
    return pipeline->integrator.design->verifies_each;
}

tt_status tt_pipeline_start_filled(tt_pipeline *pipeline, uint64_t first, size_t count,
                                   tt_error *error)
{
    TT_TRY(tt_integrator_start(&pipeline->integrator, first, count, error));
    if (verifies_each(pipeline))
        tt_verifier_start(&pipeline->verifier);
    return TT_OK;
}

tt_status tt_pipeline_finish(tt_pipeline *pipeline, tt_poll poll, tt_error *error)
{
    if (verifies_each(pipeline))
        return tt_verifier_work(&pipeline->verifier, poll, error);
    const tt_instant end = tt_last_instant(pipeline->integrator.plan);
    TT_TRY(tt_integrator_advance(&pipeline->integrator, end, poll, error));
    return pipeline->resident ? TT_OK : tt_integrator_read(&pipeline->integrator, end, error);
}

tt_status tt_pipeline_pack(tt_pipeline *pipeline, tt_text *bytes, tt_error *error)
{
    return verifies_each(pipeline) ? tt_verifier_pack(&pipeline->verifier, bytes, error)
                                   : tt_batch_pack(pipeline->integrator.batch, bytes, error);
}

tt_status tt_pipeline_unpack(tt_pipeline *pipeline, tt_reader *reader, tt_error *error)
{
    return verifies_each(pipeline) ? tt_verifier_unpack(&pipeline->verifier, reader, error)
                                   : tt_batch_unpack(pipeline->integrator.batch, reader, error);
}

tt_status tt_pipeline_accumulate(tt_pipeline *pipeline, tt_error *error)
{
    const tt_snapshot *results = &pipeline->integrator.snapshot;
    if (pipeline->resident)
        return tt_resident_accumulate(pipeline->resident, error);
    for (size_t i = 0; verifies_each(pipeline) && i < results->count; i++)
        tt_count_error(tt_accumulator_errors(pipeline->accumulator), results->first + i,
                       pipeline->verifier.verdicts[i].own, pipeline->integrator.design->tolerance);
    return tt_accumulate_results(pipeline->accumulator, results, error);
}

tt_status tt_pipeline_flush(tt_pipeline *pipeline, tt_error *error)
{
    return pipeline->resident ? tt_resident_flush(pipeline->resident, error) : TT_OK;
}
