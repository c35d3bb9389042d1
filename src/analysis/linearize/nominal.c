/* The nominal member: its inputs, its run, and from those what to nudge and when to look. */
#include "analysis/linearize/linearization.h"
#include "model/lagrangian/lagrangian.h"
#include "study/draws/moments.h"
#include "support/sizes.h"

#include <math.h>

static tt_status run(tt_linearization *l, tt_group *group, tt_error *error)
{
    const tt_design *design = l->design;
    TT_TRY(tt_group_sample(group, 0, l->first_member, 1, error));
    for (size_t i = 0; i < design->model->input_count; i++) {
        if (design->values[i].source == TT_FROM_DRAW)
            group->chunk.inputs[i][0] = tt_draw_moments(&design->values[i].draw).mean;
        l->inputs[i] = group->chunk.inputs[i][0];
    }
    const tt_poll poll = tt_job_next(l->job, 1, design->plan.steps);
    TT_TRY(tt_group_start(group, 0, 1, error));
    TT_TRY(tt_group_look(group, tt_last_moment(&design->plan), poll, error));
    l->status = (tt_member_status)group->chunk.status[0];
    return tt_group_keep(group, &l->arena, &l->nominal, error);
}

/* Each nudge is one that the nominal value can take exactly, or else NaN. */
static void add_cause(tt_linearization *l, size_t input)
{
    const tt_value *value = &l->design->values[input];
    const double size = fabs(l->inputs[input]);
    tt_cause *cause = &l->causes[l->cause_count++];
    cause->input = input;
    cause->sd = value->source == TT_FROM_DRAW ? tt_draw_moments(&value->draw).sd : 0;
    cause->scale = fmax(size, cause->sd);
    double nudge = fmax(cause->scale, 1) / 16;
    for (int k = 0; k < TT_NUDGES; k++) {
        cause->nudges[k] = nudge > 0x1p-50 * size ? (size + nudge) - size : (double)NAN;
        nudge /= TT_NUDGE_RATIO;
    }
}

static void choose_causes(tt_linearization *l)
{
    const tt_design *design = l->design;
    const tt_model *model = design->model;
    for (size_t i = 0; i < design->varying_count; i++)
        add_cause(l, design->varying[i]);
    const bool body = model->lagrangian && model->lagrangian->body;
    const size_t first_start =
        body ? model->lagrangian->parameters.count : model->input_count - model->state_count;
    for (size_t i = first_start; i < model->input_count; i++) {
        const tt_value *value = &design->values[i];
        if (!value->unused &&
            (value->source == TT_FROM_DEFAULT || value->source == TT_FROM_CONSTANT))
            add_cause(l, i);
    }
}

static void choose_looks(tt_linearization *l)
{
    const tt_plan *plan = &l->design->plan;
    const double before_stop = fmax(ceil(l->nominal.outputs[0][0] / plan->step) - 1, 0);
    const uint64_t steps = l->status == TT_MEMBER_OK ? plan->steps : (uint64_t)before_stop;
    l->look_count = tt_least(steps, TT_MOST_LOOKS);
    for (size_t i = 0; i < l->look_count; i++)
        l->looks[i] = steps * (i + 1) / l->look_count;
}

tt_status tt_linearization_run_nominal(tt_linearization *l, tt_error *error)
{
    const size_t count = l->design->model->input_count;
    l->inputs = tt_arena_alloc(&l->arena, count, sizeof *l->inputs);
    l->causes = tt_arena_alloc(&l->arena, count, sizeof *l->causes);
    if (!l->inputs || !l->causes)
        return tt_fail_memory(error);
    tt_group group;
    tt_status status = tt_group_open(&group, l->design, l->integrator, 1, error);
    if (status == TT_OK)
        status = run(l, &group, error);
    tt_group_close(&group);
    if (status == TT_OK && !tt_member_failed(l->status)) {
        choose_causes(l);
        choose_looks(l);
    }
    return status;
}
