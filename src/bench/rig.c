#include "bench/rig.h"

#include "model/formula/formula.h"

#include <math.h>

/* No rig comes to its end, and energy is checked as seldom as in any long run. */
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

static tt_status assemble(tt_formulas *formulas, const tt_case *which, const tt_model *model,
                          tt_program *program, tt_error *error)
{
    tt_id stop = TT_ZERO;
    TT_TRY(tt_formulas_begin(formulas, model, error));
    TT_TRY(add_record(formulas, TT_RECORD_MAX, which->greatest, error));
    TT_TRY(add_record(formulas, TT_RECORD_MEAN, which->mean, error));
    TT_TRY(tt_scope_read(&formulas->scope, which->stop, (tt_place){0}, &stop, error));
    TT_TRY(tt_formulas_stop(formulas, stop, (tt_place){0}, error));
    return tt_formulas_assemble(formulas, (tt_place){0}, program, error);
}

static tt_status add_program(tt_rig *rig, const tt_case *which, const tt_model *model,
                             tt_stepping *plan, tt_error *error)
{
    tt_program *program = tt_arena_alloc(&rig->arena, 1, sizeof *program);
    if (!program)
        return tt_fail_memory(error);
    plan->program = program;
    tt_formulas formulas;
    const tt_status status = assemble(&formulas, which, model, program, error);
    tt_formulas_free(&formulas);
    return status;
}

static tt_spread_input spread_of(const tt_case *which, const tt_input *input)
{
    for (const tt_spread_input *spread = which->spreads; spread->input; spread++)
        if (strcmp(spread->input, input->label.name) == 0)
            return *spread;
    return (tt_spread_input){input->label.name, input->default_value, input->default_value};
}

/* Steps of an irrational size round a circle fill an interval evenly. */
static void fill_inputs(const tt_rig *rig, const tt_case *which, const tt_model *model)
{
    for (size_t input = 0; input < model->input_count; input++) {
        const tt_spread_input spread = spread_of(which, &model->inputs[input]);
        const double stride = sqrt(4 * (double)input + 2);
        for (size_t i = 0; i < rig->members; i++)
            tt_batch_inputs(rig->batch)[input][i] =
                spread.low + (spread.high - spread.low) * fmod(stride * (double)(i + 1), 1);
    }
}

tt_status tt_rig_open(tt_rig *rig, const tt_case *which, const tt_target *target, size_t members,
                      tt_error *error)
{
    tt_stepping plan = {which->step * (double)ENDLESS, which->step, ENDLESS, NULL};
    const tt_model *model = NULL;
    if (which->model)
        TT_TRY(tt_lagrangian_model(which->model, &rig->arena, &model, error));
    if (which->stop)
        TT_TRY(add_program(rig, which, model, &plan, error));

    tt_target watched = *target;
    watched.poll = rig->poll;
    TT_TRY(tt_device_kernel_open(&watched, which->kernel, plan.program, &rig->kernel, error));
    rig->members = members > 0 ? members : tt_batch_best_size(rig->kernel, &plan, MEMBER_UNIT);
    TT_TRY(tt_batch_create(rig->kernel, &plan, rig->members, &rig->batch, error));
    if (model)
        fill_inputs(rig, which, model);
    TT_TRY(tt_batch_start(rig->batch, rig->members, NULL, error));
    TT_TRY(tt_rig_advance(rig, TT_FIRST_STEPS, error));
    return tt_batch_report(rig->batch, error);
}

void tt_rig_close(tt_rig *rig)
{
    tt_batch_free(rig->batch);
    tt_device_kernel_close(rig->kernel);
    tt_arena_free(&rig->arena);
}

tt_status tt_rig_advance(tt_rig *rig, uint64_t steps, tt_error *error)
{
    rig->steps += steps;
    return tt_batch_advance(rig->batch, rig->steps, 0, rig->poll, error);
}

tt_status tt_rig_count_live(tt_rig *rig, size_t *live, tt_error *error)
{
    TT_TRY(tt_batch_report(rig->batch, error));
    const double *statuses = tt_batch_output(rig->batch, TT_OUT_STATUS);
    *live = 0;
    for (size_t i = 0; i < rig->members; i++)
        *live += statuses[i] == TT_STATUS_OK;
    return TT_OK;
}
