/* The key `values`: constants, grid axes and draws. */
#include "model/values.h"
#include "study/axis.h"
#include "study/draft.h"
#include "study/draws/discrete.h"
#include "study/draws/distribution.h"
#include "support/number.h"

tt_status tt_read_constant(const tt_node *node, tt_range range, tt_value *value, tt_error *error)
{
    double *constant = &value->constant;
    TT_TRY(tt_read_number(node, node->key, constant, error));
    if ((range == TT_POSITIVE && *constant <= 0) || (range == TT_NOT_NEGATIVE && *constant < 0))
        return tt_fail_at(error, node->place, "%s must %s, but is %s", node->key,
                          range == TT_POSITIVE ? "be positive" : "not be negative",
                          tt_number_text(*constant).text);
    return TT_OK;
}

static const tt_distribution *distribution_in(const tt_node *mapping)
{
    for (const tt_distribution *known = tt_distributions; known->name; known++)
        if (tt_node_find(mapping, known->name))
            return known;
    return NULL;
}

/* For a mapping that names no distribution, though it may have been meant to. */
static tt_status check_axis_keys(const tt_node *mapping, tt_error *error)
{
    for (const tt_node *entry = mapping->first; entry; entry = entry->next) {
        if (tt_is_among(entry->key, tt_axis_keys))
            continue;
        tt_suggestion suggestion = {.typed = entry->key};
        for (const tt_distribution *known = tt_distributions; known->name; known++)
            tt_suggestion_offer(&suggestion, known->name);
        tt_offer_all(&suggestion, tt_axis_keys);
        return tt_fail_at(error, entry->key_place, "unknown key '%s' in %s; %s", entry->key,
                          mapping->key, tt_key_hint(&suggestion));
    }
    return TT_OK;
}

static tt_status read_value(tt_draft *draft, const tt_node *node, tt_error *error)
{
    tt_design *design = draft->design;
    size_t input = 0;
    TT_TRY(tt_draft_find_given(draft, node->key, node->key_place, &input, error));
    tt_value *value = &draft->values[input];

    if (node->kind == TT_NODE_TEXT || node->kind == TT_NODE_EMPTY) {
        value->source = TT_FROM_CONSTANT;
        draft->texts[input] = node; /* which may use a column of the table, and so must wait */
        return TT_OK;
    }
    const tt_distribution *distribution = distribution_in(node);
    if (distribution) {
        value->source = TT_FROM_DRAW;
        if (distribution->family == TT_LISTED)
            return tt_outcomes_read(node, &design->arena, value, error);
        return tt_draw_read(node, distribution, &value->draw, error);
    }
    if (node->kind == TT_NODE_MAPPING)
        TT_TRY(check_axis_keys(node, error));
    value->source = TT_FROM_AXIS;
    draft->varying[design->varying_count++] = input;
    design->axis_count++;
    TT_TRY(tt_axis_read(node, &design->arena, &value->axis, error));
    return tt_draft_multiply(draft, value->axis.count, node->place, error);
}

/* A stored study spells its defaults out, so that it outlasts a change to the model's. */
static tt_status restore_defaults(tt_draft *draft, tt_error *error)
{
    size_t *inputs = NULL;
    size_t count = 0;
    TT_TRY(tt_draft_stored_inputs(draft, draft->stored->defaults, &inputs, &count, error));
    for (size_t i = 0; i < count; i++)
        if (draft->values[inputs[i]].source == TT_FROM_CONSTANT)
            draft->values[inputs[i]].source = TT_FROM_DEFAULT;
    return TT_OK;
}

tt_status tt_draft_values(tt_draft *draft, tt_error *error)
{
    tt_design *design = draft->design;
    size_t count = design->model->input_count;
    if (design->start_from || tt_draft_key(draft, "table")) /* which may bring more */
        count += TT_MOST_EXTRA_VALUES;
    draft->texts = tt_arena_alloc(&draft->system.scope.arena, count, sizeof(const tt_node *));
    design->values = draft->values = tt_arena_alloc(&design->arena, count, sizeof(tt_value));
    design->varying = draft->varying = tt_arena_alloc(&design->arena, count, sizeof(size_t));
    if (!draft->values || !draft->varying || !draft->texts)
        return tt_fail_memory(error);
    for (size_t i = 0; i < design->model->input_count; i++)
        draft->values[i].constant = design->model->inputs[i].default_value;

    const tt_node *values = tt_draft_key(draft, "values");
    for (const tt_node *node = values ? values->first : NULL; node; node = node->next)
        if (!tt_is_whole_attitude(design->model, node->key))
            TT_TRY(read_value(draft, node, error));
    return draft->stored ? restore_defaults(draft, error) : TT_OK;
}
