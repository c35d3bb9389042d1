#include "integrate/executor.h"

#include "host/batch.h"

enum {
    /* Resident members cost the host a dozen commands to the device, however many they are. */
    RESIDENT_BATCH = 1 << 18
};

tt_executor tt_executor_in_double(tt_job *job, const tt_target *chosen)
{
    return (tt_executor){.job = job,
                         .target.threads = chosen->threads,
                         .spare = chosen->kind == TT_CPU ? NULL : chosen};
}

tt_status tt_executor_load(tt_executor *executor, const tt_design *design, const tt_method *method,
                           tt_error *error)
{
    if (executor->backend && executor->method == method)
        return TT_OK;
    tt_executor_close(executor);
    executor->method = method;
    tt_target target = executor->target;
    target.poll = tt_job_poll(executor->job);
    const tt_status status =
        tt_backend_open(&target, method->kernel, design->program, &executor->backend, error);
    if (status != TT_SYSTEM_ERROR || !executor->spare)
        return status;
    target = *executor->spare;
    target.precision = TT_DOUBLE;
    target.poll = tt_job_poll(executor->job);
    return tt_backend_open(&target, method->kernel, design->program, &executor->backend, error);
}

void tt_executor_close(tt_executor *executor)
{
    tt_backend_close(executor->backend);
    executor->backend = NULL;
}

bool tt_executor_is_device(const tt_executor *executor)
{
    return executor->target.kind != TT_CPU;
}

size_t tt_executor_batch_size(const tt_executor *executor, const tt_design *design,
                              const tt_run_plan *plan, size_t unit, bool resident)
{
    const tt_backend *backend = executor->backend;
    const tt_plan stepping = tt_plan_for_batch(design, plan);
    const bool grows = resident && backend->open_annex && backend->busy_members < RESIDENT_BATCH;
    return tt_batch_size_near(backend, &stepping, grows ? RESIDENT_BATCH : backend->busy_members,
                              unit);
}

void tt_executor_describe(const tt_executor *executor, tt_summary *summary)
{
    snprintf(summary->backend, sizeof summary->backend, "%s", executor->backend->name);
    snprintf(summary->device, sizeof summary->device, "%s", executor->backend->device);
    summary->precision = executor->backend->precision;
}
