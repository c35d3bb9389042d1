#include "integrate/integrate.h"

#include <string.h>

tt_status tt_inputs_of(const tt_design *design, uint64_t first, size_t count, tt_arena *arena,
                       tt_inputs *inputs, tt_error *error)
{
    *inputs = (tt_inputs){first, count, tt_arena_columns(arena, design->model->input_count, count)};
    if (!inputs->columns)
        return tt_fail_memory(error);
    return tt_fill_inputs(design, tt_design_inputs, first, count, inputs->columns, 0, error);
}

static tt_status visit_times(tt_integrator *integrator, const tt_inputs *inputs, tt_times times,
                             tt_observer observer, tt_poll poll, tt_error *error)
{
    for (size_t i = 0; i < integrator->design->model->input_count; i++)
        memcpy(integrator->snapshot.inputs[i], inputs->columns[i], inputs->count * sizeof(double));
    TT_TRY(tt_integrator_start(integrator, inputs->first, inputs->count, error));
    for (uint64_t i = 0; i < times.count; i++) {
        const tt_instant instant = tt_instant_at(integrator->plan, &times, i);
        TT_TRY(tt_integrator_advance(integrator, instant, poll, error));
        TT_TRY(tt_integrator_read(integrator, instant, error));
        TT_TRY(observer.observe(observer.context, i, &integrator->snapshot, error));
    }
    return TT_OK;
}

tt_status tt_integrate(tt_executor *executor, const tt_design *design, const tt_plan *plan,
                       const tt_inputs *inputs, tt_times times, tt_observer observer,
                       tt_error *error)
{
    const tt_poll poll = tt_job_next(executor->job, executor->weight, plan);
    tt_integrator integrator;
    tt_status status =
        tt_integrator_open(&integrator, executor, design, plan, inputs->count, error);
    if (status == TT_OK)
        status = visit_times(&integrator, inputs, times, observer, poll, error);
    tt_integrator_close(&integrator);
    return status;
}

typedef struct keeper {
    size_t output_count;
    tt_arena *arena;
    tt_snapshot *kept;
} keeper;

static tt_status keep(void *context, uint64_t index, const tt_snapshot *snapshot, tt_error *error)
{
    const keeper *k = context;
    return tt_snapshot_copy(snapshot, k->output_count, k->arena, &k->kept[index], error);
}

tt_status tt_integrate_into(tt_executor *executor, const tt_design *design, const tt_plan *plan,
                            const tt_inputs *inputs, tt_times times, tt_arena *arena,
                            tt_snapshot *kept, tt_error *error)
{
    keeper k = {design->output_count, arena, kept};
    return tt_integrate(executor, design, plan, inputs, times, (tt_observer){keep, &k}, error);
}
