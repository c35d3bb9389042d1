#include "integrate/executor.h"

#include "host/batch.h"

#include <stdlib.h>
#include <string.h>

/* In nanoseconds: a run that is long enough to repay compiling a kernel for its program. */
#define WORK_WORTH_COMPILING 2e9

enum {
    /* A batch of resident members costs a dozen commands and the latency of its sums, however many
     * they are. So it has this many, or fills the device this many times. */
    RESIDENT_BATCH = 1 << 18,
    RESIDENT_FILLS = 4,
    /* The few members that take the most adaptive steps should still fill some blocks. */
    ADAPTIVE_FILLS = 4,
    /* A member that takes under so many nanoseconds would spend much of them waiting for memory,
     * unless its batch stayed in a core's own cache. */
    BRIEF_RUN = 2000,
    BRIEF_BATCHES_IN_A_FILL = 4,
    MANY_MEMBERS = 1000
};

tt_executor tt_executor_in_double(tt_job *job, const tt_target *chosen)
{
    return (tt_executor){.job = job,
                         .target.threads = chosen->threads,
                         .fallback = tt_target_backend(chosen)->is_host ? NULL : chosen};
}

tt_executor tt_executor_doubled(const tt_executor *executor)
{
    if (!executor->kernel->device->has_double)
        return tt_executor_in_double(executor->job, &executor->target);
    tt_executor doubled = {executor->job, .target = executor->target};
    doubled.target.precision = TT_DOUBLE;
    return doubled;
}

/* A typed model has to be compiled anyway. With few members it is still better compiled without its
 * program, which can then be changed at no cost. */
static bool is_worth_compiling(const tt_executor *executor, const tt_design *design)
{
    const char *asked = getenv("TEETOTUM_INTERPRET");
    if (asked && *asked)
        return strcmp(asked, "0") == 0;
    return executor->work >= WORK_WORTH_COMPILING ||
           (!design->built_in && design->members >= MANY_MEMBERS);
}

static tt_status open_kernel(tt_executor *executor, const tt_design *design,
                             const tt_method *method, tt_error *error)
{
    const tt_monitoring monitoring = {design->routines, is_worth_compiling(executor, design)};
    tt_target target = executor->target;
    target.poll = tt_job_poll(executor->job);
    const tt_status status =
        tt_compiled_kernel_open(&target, method->kernel, monitoring, &executor->kernel, error);
    if (status != TT_SYSTEM_ERROR || !executor->fallback)
        return status;
    target = *executor->fallback;
    target.precision = TT_DOUBLE;
    target.poll = tt_job_poll(executor->job);
    return tt_compiled_kernel_open(&target, method->kernel, monitoring, &executor->kernel, error);
}

tt_status tt_executor_load(tt_executor *executor, const tt_design *design, const tt_method *method,
                           tt_error *error)
{
    size_t at = 0;
    while (at < executor->loaded_count && executor->loaded[at].method != method)
        at++;
    if (at == executor->loaded_count) {
        TT_TRY(open_kernel(executor, design, method, error));
        executor->loaded[at].method = method;
        executor->loaded[at].kernel = executor->kernel;
        executor->loaded_count++;
    }
    executor->kernel = executor->loaded[at].kernel;
    return TT_OK;
}

void tt_executor_close(tt_executor *executor)
{
    while (executor->loaded_count > 0)
        tt_compiled_kernel_close(executor->loaded[--executor->loaded_count].kernel);
    executor->kernel = NULL;
}

bool tt_executor_is_device(const tt_executor *executor)
{
    return !tt_target_backend(&executor->target)->is_host;
}

size_t tt_executor_batch_size(const tt_executor *executor, const tt_design *design,
                              const tt_plan *plan, size_t unit, bool resident)
{
    const tt_device *device = executor->kernel->device;
    const tt_stepping stepping = tt_stepping_of(design, plan);
    size_t wanted = device->busy_members;
    if (plan->adaptive && !tt_executor_is_device(executor))
        wanted *= ADAPTIVE_FILLS;
    else if (!tt_executor_is_device(executor) &&
             plan->method->cost * (double)plan->steps < BRIEF_RUN)
        wanted /= BRIEF_BATCHES_IN_A_FILL;
    if (resident && tt_can_reside(device))
        wanted =
            RESIDENT_FILLS * wanted > RESIDENT_BATCH ? RESIDENT_FILLS * wanted : RESIDENT_BATCH;
    return tt_batch_size_near(executor->kernel, &stepping, wanted, unit);
}

void tt_executor_describe(const tt_executor *executor, tt_summary *summary)
{
    const tt_device *device = executor->kernel->device;
    snprintf(summary->backend, sizeof summary->backend, "%s", device->backend->name);
    snprintf(summary->device, sizeof summary->device, "%s", device->name);
    summary->precision = device->precision;
}
