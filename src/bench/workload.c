#include "bench/workload.h"

#include "model/built_in.h"

#include <math.h>
#include <string.h>

/* No workload comes to its end, and energy is checked as seldom as in any long run. */
#define ENDLESS (UINT64_C(1) << 36)

enum {
    MEMBER_UNIT = 1024
};

static tt_status add_program(tt_workload *w, const tt_case *which, tt_error *error)
{
    tt_formulas *f = &w->formulas;
    const tt_place none = {0};
    tt_id id = TT_ZERO;
    TT_TRY(tt_formulas_begin(f, &w->system, error));
    if (!which->stop)
        return tt_formulas_assemble(f, none, &w->routines, error);
    TT_TRY(tt_scope_read(&f->scope, which->maximum, none, &id, error));
    TT_TRY(tt_formulas_record(f, TT_RECORD_MAX, id, none, error));
    TT_TRY(tt_scope_read(&f->scope, which->mean, none, &id, error));
    TT_TRY(tt_formulas_record(f, TT_RECORD_MEAN, id, none, error));
    TT_TRY(tt_scope_read(&f->scope, which->stop, none, &id, error));
    TT_TRY(tt_formulas_stop(f, id, none, error));
    return tt_formulas_assemble(f, none, &w->routines, error);
}

static tt_input_interval interval_of(const tt_case *which, const tt_input *input)
{
    for (const tt_input_interval *interval = which->intervals; interval->input; interval++)
        if (strcmp(interval->input, input->label.name) == 0)
            return *interval;
    return (tt_input_interval){input->label.name, input->default_value, input->default_value};
}

/* Steps of an irrational size round a circle fill an interval evenly. */
static void fill_inputs(const tt_workload *workload, const tt_case *which, const tt_model *model)
{
    for (size_t input = 0; input < model->input_count; input++) {
        const tt_input_interval interval = interval_of(which, &model->inputs[input]);
        const double stride = sqrt(4 * (double)input + 2);
        for (size_t i = 0; i < workload->members; i++)
            tt_batch_inputs(workload->batch)[input][i] =
                interval.low + (interval.high - interval.low) * fmod(stride * (double)(i + 1), 1);
    }
}

tt_status tt_workload_open(tt_workload *workload, const tt_case *which, const tt_target *target,
                           size_t members, tt_error *error)
{
    if (which->model) {
        TT_TRY(tt_built_in_read(&workload->system, which->model, true, (tt_place){0},
                                &workload->arena, error));
        TT_TRY(add_program(workload, which, error));
    }
    const tt_routines *routines = workload->routines;
    const tt_stepping stepping = {which->step * (double)ENDLESS, which->step, ENDLESS,
                                  .program = routines ? &routines->program : NULL};
    const tt_model *model = workload->system.model;
    tt_kernel peak = {.source = "kernels/peak.h", .block = TT_LOOP_BLOCK};
    tt_kernel_take_prebuilt(&peak, "peak");
    const tt_kernel *kernel = model ? tt_model_method(model, which->method)->kernel : &peak;

    tt_target polled = *target;
    polled.poll = workload->poll;
    TT_TRY(tt_compiled_kernel_open(&polled, kernel, (tt_monitoring){routines, true},
                                   &workload->kernel, error));
    workload->members =
        members > 0 ? members
                    : tt_batch_size_near(workload->kernel, &stepping,
                                         workload->kernel->device->busy_members, MEMBER_UNIT);
    TT_TRY(
        tt_batch_create(workload->kernel, &stepping, workload->members, &workload->batch, error));
    if (model)
        fill_inputs(workload, which, model);
    TT_TRY(tt_batch_start(workload->batch, workload->members, NULL, error));
    TT_TRY(tt_workload_advance(workload, TT_FIRST_STEPS, error));
    return tt_batch_report(workload->batch, error);
}

void tt_workload_close(tt_workload *workload)
{
    tt_batch_free(workload->batch);
    tt_compiled_kernel_close(workload->kernel);
    tt_formulas_free(&workload->formulas);
    tt_system_free(&workload->system);
    tt_arena_free(&workload->arena);
}

tt_status tt_workload_advance(tt_workload *workload, uint64_t steps, tt_error *error)
{
    workload->steps += steps;
    return tt_batch_advance(workload->batch, workload->steps, 0, workload->poll, error);
}

tt_status tt_workload_count_live(tt_workload *workload, size_t *live, tt_error *error)
{
    TT_TRY(tt_batch_report(workload->batch, error));
    const double *statuses = tt_batch_output(workload->batch, TT_OUT_STATUS);
    *live = 0;
    for (size_t i = 0; i < workload->members; i++)
        *live += statuses[i] == TT_STATUS_OK;
    return TT_OK;
}
