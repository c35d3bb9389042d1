/* The key `start_from`: what a study takes from an earlier result, and what it may say besides. */
#include "model/values.h"
#include "study/earlier.h"
#include "support/number.h"

#include <math.h>
#include <string.h>

/* ---- Names ---- */

const char *tt_earlier_name(tt_draft *draft, size_t earlier_input)
{
    const tt_design *earlier = draft->earlier->design;
    const tt_input *input = &earlier->model->inputs[earlier_input];
    return input->is_start && earlier->values[earlier_input].source == TT_FROM_AXIS
               ? tt_system_print(&draft->system, "earlier_%s", input->label.name)
               : input->label.name;
}

/* The extra value from which one of an event's columns starts. */
static const char *start_name(tt_draft *draft, const tt_label *column)
{
    return tt_system_print(&draft->system, "%s_0", column->name);
}

static bool has_output(const tt_design *design, const char *name)
{
    return tt_output_find(design, name, (tt_place){0}, &(size_t){0}, NULL) == TT_OK;
}

static bool had_column(const tt_draft *draft, const tt_label *column)
{
    const tt_model *model = draft->earlier->design->model;
    for (const tt_event *e = model->events; e < model->events + model->event_count; e++)
        for (size_t i = 0; i < e->column_count; i++)
            if (strcmp(e->columns[i].name, column->name) == 0)
                return true;
    return false;
}

/* Whether an earlier input said where that run began, which is no part of its members now. */
static bool is_spent(const tt_design *earlier, size_t index)
{
    const tt_input *input = &earlier->model->inputs[index];
    const tt_value_origin source = earlier->values[index].source;
    return (input->is_start && source != TT_FROM_AXIS) || input->may_be_missing ||
           (earlier->start_from && source == TT_FROM_TABLE &&
            strcmp(input->label.name, TT_START_TIME_NAME) == 0);
}

/* ---- Opening it ---- */

static tt_status open_result(tt_draft *draft, const tt_node *key, tt_error *error)
{
    tt_earlier *e = draft->earlier = tt_arena_alloc(&draft->design->arena, 1, sizeof *e);
    draft->design->table_file = tt_draft_path(draft, key);
    if (!e || !draft->design->table_file)
        return tt_fail_memory(error);
    e->place = key->place;
    TT_TRY(tt_dataset_open(&e->dataset, draft->design->table_file, error));
    TT_TRY(tt_result_design(&e->dataset, &e->design, error));
    if (tt_dataset_has(&e->dataset, "shards"))
        return tt_fail_at(error, key->place, "%s is a shard; merge the shards first", key->text);
    return tt_earlier_find_end(e, error);
}

static tt_status add_extra(tt_draft *draft, tt_label label, tt_error *error)
{
    if (tt_may_be_extra(draft, label.name))
        return tt_add_extra_value(&draft->system, label, error);
    return tt_fail_at(error, draft->earlier->place,
                      "start_from needs the name '%s' for a value, but it already has a meaning",
                      label.name);
}

static tt_status add_earlier_extras(tt_draft *draft, tt_error *error)
{
    const tt_design *earlier = draft->earlier->design;
    const tt_model *model = draft->design->model;
    for (size_t i = 0; i < earlier->model->input_count; i++) {
        tt_label label = earlier->model->inputs[i].label;
        label.name = tt_earlier_name(draft, i);
        const bool kept = i >= earlier->model->input_count - earlier->model->extra_count ||
                          tt_value_varies(&earlier->values[i]) ||
                          tt_is_among(label.name, draft->wanted);
        if (kept && !is_spent(earlier, i) &&
            tt_input_index(model, label.name) == model->input_count)
            TT_TRY(add_extra(draft, label, error));
    }
    return TT_OK;
}

tt_status tt_draft_open_earlier(tt_draft *draft, tt_error *error)
{
    const tt_node *key = tt_draft_key(draft, "start_from");
    if (!tt_is_given(key))
        return TT_OK;
    TT_TRY(tt_require_text(key, "start_from", "the path of a netCDF result", error));
    draft->design->start_from = tt_arena_print(&draft->design->arena, "%s", key->text);
    const char *entries = draft->stored ? draft->stored->earlier_entries : NULL;
    draft->design->earlier_entries = tt_system_print(&draft->system, "%s", entries ? entries : "");
    if (!draft->design->start_from)
        return tt_fail_memory(error);
    if (draft->stored)
        return TT_OK;
    TT_TRY(open_result(draft, key, error));
    return add_earlier_extras(draft, error);
}

void tt_draft_close_earlier(tt_draft *draft)
{
    if (!draft->earlier)
        return;
    tt_design_free(draft->earlier->design);
    tt_dataset_close(&draft->earlier->dataset);
}

/* ---- What it takes ---- */

static void add_column(tt_draft *draft, tt_inherited column)
{
    draft->earlier->columns[draft->earlier->column_count++] = column;
}

static tt_status take_axis(tt_draft *draft, size_t earlier_input, tt_error *error)
{
    tt_design *design = draft->design;
    const char *name = tt_earlier_name(draft, earlier_input);
    const size_t input = tt_input_index(design->model, name);
    tt_axis axis = draft->earlier->design->values[earlier_input].axis;
    if (input == design->model->input_count)
        return tt_fail_memory(error);
    tt_withdraw_if_repeated(draft, input, &draft->earlier->design->values[earlier_input]);
    if (draft->values[input].source != TT_FROM_DEFAULT || design->model->inputs[input].is_start)
        return tt_refuse_given(draft, name, error);
    if (axis.listed) {
        double *points = tt_arena_alloc(&design->arena, axis.count, sizeof *points);
        if (!points)
            return tt_fail_memory(error);
        axis.listed = memcpy(points, axis.listed, axis.count * sizeof *points);
    }
    draft->values[input] = (tt_value){TT_FROM_AXIS, .axis = axis};
    draft->varying[design->varying_count++] = input;
    design->axis_count++;
    return tt_draft_multiply(draft, axis.count, draft->earlier->place, error);
}

/* An expression is worked out anew, in case one of its values has been changed. */
static tt_status take_expression(tt_draft *draft, size_t input, const tt_value *was,
                                 tt_error *error)
{
    const char *own = draft->system.inputs[input].default_expression;
    const char *line = own ? tt_draft_one_line(draft, own, strlen(own)) : NULL;
    if (was->is_default && line && strcmp(line, was->expression) == 0)
        return TT_OK;
    tt_node *node = tt_arena_alloc(&draft->system.scope.arena, 1, sizeof *node);
    if (!node)
        return tt_fail_memory(error);
    *node = tt_earlier_text(draft, draft->system.inputs[input].label.name, was->expression);
    draft->values[input].source = TT_FROM_CONSTANT;
    draft->texts[input] = node;
    return TT_OK;
}

static tt_status take_values(tt_draft *draft, tt_error *error)
{
    const tt_design *earlier = draft->earlier->design;
    const tt_model *model = draft->design->model;
    for (size_t i = 0; i < earlier->axis_count; i++)
        TT_TRY(take_axis(draft, earlier->varying[i], error));
    for (size_t then = 0; then < earlier->model->input_count; then++) {
        const size_t input = tt_input_index(model, earlier->model->inputs[then].label.name);
        const tt_value *was = &earlier->values[then];
        if (input == model->input_count || model->inputs[input].is_start ||
            is_spent(earlier, then) || draft->values[input].source != TT_FROM_DEFAULT)
            continue;
        if (tt_stays_derived(draft, input, was))
            TT_TRY(take_expression(draft, input, was, error));
        else if (tt_value_varies(was) || !isfinite(was->constant))
            add_column(draft, (tt_inherited){input, .earlier_input = then});
        else
            draft->values[input] = (tt_value){TT_FROM_CONSTANT, .constant = was->constant};
    }
    return TT_OK;
}

static tt_status take_state(tt_draft *draft, tt_error *error)
{
    const tt_model *model = draft->design->model;
    for (const tt_variable *v = model->variables; v < model->variables + model->state_count; v++) {
        const char *start = model->inputs[v->start].label.name;
        const bool given = draft->values[v->start].source != TT_FROM_DEFAULT;
        const bool had = has_output(draft->earlier->design, v->label.name);
        if (had && given)
            return tt_refuse_given(draft, start, error);
        if (!had && !given)
            return tt_fail_at(error, draft->earlier->place,
                              "%s has no column '%s' to start from; give %s under 'values'",
                              draft->design->start_from, v->label.name, start);
        if (had)
            add_column(draft, (tt_inherited){v->start, .output = v->label.name});
    }
    return TT_OK;
}

static tt_status take_as_extra(tt_draft *draft, tt_label label, const char *output, tt_error *error)
{
    add_column(draft, (tt_inherited){draft->design->model->input_count, .output = output});
    return add_extra(draft, label, error);
}

static tt_status take_time(tt_draft *draft, tt_error *error)
{
    tt_earlier *e = draft->earlier;
    const tt_node *key = tt_draft_key(draft, "start_time");
    if (tt_is_given(key) && !tt_repeats_start_time(draft, key))
        return tt_fail_at(error, key->key_place,
                          "start_time is given twice: here, and by start_from, whose members go on "
                          "from the time that they reached; leave it out");
    const tt_label label = {TT_START_TIME_NAME, "s", "time of the start"};
    const char *text = isnan(e->end)
                           ? label.name
                           : tt_system_print(&draft->system, "%s", tt_number_text(e->end).text);
    e->start_time = tt_earlier_text(draft, label.name, text);
    return isnan(e->end) ? take_as_extra(draft, label, "t", error) : TT_OK;
}

/* The motion may depend on what an event has done, so its columns go on from where they were. */
static tt_status take_event(tt_draft *draft, size_t index, tt_error *error)
{
    const tt_event *event = &draft->design->model->events[index];
    const tt_node *node = draft->system.event_nodes[index];
    if (had_column(draft, event->columns) && tt_node_find(node, "when") &&
        tt_node_find(node, "delay"))
        return tt_fail_at(error, draft->earlier->place,
                          "start_from cannot continue the event '%s', since a result does not say "
                          "whether its delay was running",
                          event->name);
    for (const tt_label *c = event->columns; c < event->columns + event->column_count; c++) {
        const char *meaning = tt_system_print(&draft->system, "%s at the start", c->name);
        if (had_column(draft, c))
            TT_TRY(take_as_extra(draft, (tt_label){start_name(draft, c), c->unit, meaning}, c->name,
                                 error));
    }
    return TT_OK;
}

tt_status tt_draft_earlier_rows(tt_draft *draft, tt_error *error)
{
    tt_earlier *e = draft->earlier;
    tt_design *design = draft->design;
    const tt_model *model = design->model;
    if (draft->study->arrays || (design->table_path && !tt_repeats_table(draft)))
        return tt_fail_at(error, e->place,
                          "start_from gives the study its members, so it cannot also have a table "
                          "or arrays");
    design->table_path = NULL;
    design->earlier_rows = tt_has_rows(e->design) ? e->design->rows : 0;
    design->earlier_samples = e->design->samples;
    e->columns = tt_arena_alloc(&e->dataset.arena, model->input_count + TT_MOST_EXTRA_VALUES + 1,
                                sizeof *e->columns);
    if (!e->columns)
        return tt_fail_memory(error);
    TT_TRY(tt_earlier_check_motion(draft, error));
    TT_TRY(tt_pass_over_repeats(draft, error));
    TT_TRY(take_values(draft, error));
    TT_TRY(take_state(draft, error));
    TT_TRY(take_time(draft, error));
    for (size_t k = 0; k < model->event_count; k++)
        TT_TRY(take_event(draft, k, error));
    return tt_earlier_read_table(draft, error);
}

void tt_draft_continue_events(tt_draft *draft)
{
    tt_system *s = &draft->system;
    const tt_model *model = s->model;
    for (const tt_event *e = model->events; e < model->events + model->event_count; e++) {
        for (size_t i = 0; i < e->column_count; i++) {
            const size_t input = tt_input_index(model, start_name(draft, &e->columns[i]));
            if (input == model->input_count || input < model->input_count - model->extra_count ||
                draft->values[input].source != TT_FROM_TABLE)
                continue;
            s->inputs[input].may_be_missing = true;
            s->discretes->starts[e->first_discrete + i] = tt_symbol(&s->graph, TT_INPUT, input);
        }
    }
}
