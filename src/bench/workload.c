#include "bench/workload.h"

#include "model/built_in.h"
#include "model/formula/formula.h"

#include <math.h>
#include <string.h>

/* No workload comes to its end, and energy is checked as seldom as in any long run. */
#define ENDLESS (UINT64_C(1) << 36)

enum {
    MEMBER_UNIT = 1024
};

static tt_status add_record(tt_formulas *formulas, tt_record_kind kind, const char *text,
                            tt_error *error)
{
    tt_id id = TT_ZERO;
    TT_TRY(tt_scope_read(&formulas->scope, text, (tt_place){0}, &id, error));
    return tt_formulas_record(formulas, kind, id, (tt_place){0}, error);
}

static tt_status assemble(tt_formulas *formulas, const tt_case *which, tt_system *system,
                          tt_program *program, tt_error *error)
{
    tt_id stop = TT_ZERO;
    TT_TRY(tt_formulas_begin(formulas, system, error));
    TT_TRY(add_record(formulas, TT_RECORD_MAX, which->maximum, error));
    TT_TRY(add_record(formulas, TT_RECORD_MEAN, which->mean, error));
    TT_TRY(tt_scope_read(&formulas->scope, which->stop, (tt_place){0}, &stop, error));
    TT_TRY(tt_formulas_stop(formulas, stop, (tt_place){0}, error));
    return tt_formulas_assemble(formulas, (tt_place){0}, program, error);
}

static tt_status add_program(tt_workload *workload, const tt_case *which, tt_system *system,
                             tt_stepping *stepping, tt_error *error)
{
    tt_program *program = tt_arena_alloc(&workload->arena, 1, sizeof *program);
    if (!program)
        return tt_fail_memory(error);
    stepping->program = program;
    tt_formulas formulas;
    const tt_status status = assemble(&formulas, which, system, program, error);
    tt_formulas_free(&formulas);
    return status;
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

/* The system is needed only for the program. */
static tt_status read_model(tt_workload *workload, const tt_case *which, const tt_model **model,
                            tt_stepping *stepping, tt_error *error)
{
    tt_system system;
    tt_status status =
        tt_built_in_read(&system, which->model, true, (tt_place){0}, &workload->arena, error);
    if (status == TT_OK && which->stop)
        status = add_program(workload, which, &system, stepping, error);
    *model = system.model;
    tt_system_free(&system);
    return status;
}

tt_status tt_workload_open(tt_workload *workload, const tt_case *which, const tt_target *target,
                           size_t members, tt_error *error)
{
    tt_stepping stepping = {which->step * (double)ENDLESS, which->step, ENDLESS, NULL};
    const tt_model *model = NULL;
    if (which->model)
        TT_TRY(read_model(workload, which, &model, &stepping, error));
    tt_kernel peak = {.source = "kernels/peak.h", .block = TT_LOOP_BLOCK};
    tt_kernel_take_prebuilt(&peak, "peak");
    const tt_kernel *kernel = model ? tt_model_method(model, which->method)->kernel : &peak;

    tt_target polled = *target;
    polled.poll = workload->poll;
    TT_TRY(tt_device_kernel_open(&polled, kernel, stepping.program, &workload->kernel, error));
    workload->members =
        members > 0 ? members : tt_batch_best_size(workload->kernel, &stepping, MEMBER_UNIT);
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
    tt_device_kernel_close(workload->kernel);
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
