/* A body starts in the product of three ways of giving an attitude, so all but one must be no turn
 * at all. */
#include "model/lagrangian/lagrangian.h"
#include "study/body_file.h"
#include "study/draft.h"

/* A stored study names the way that it used even where those values were defaults. */
static bool is_set(const tt_draft *draft, size_t input)
{
    return draft->values[input].source != TT_FROM_DEFAULT ||
           tt_node_find(tt_draft_key(draft, "values"),
                        draft->design->model->inputs[input].label.name);
}

static tt_place place_of(const tt_draft *draft, const char *first, const char *second)
{
    const tt_node *values = tt_draft_key(draft, "values");
    const tt_node *node = tt_node_find(values, second);
    if (!node)
        node = tt_node_find(values, first);
    return node ? node->key_place : (tt_place){.file = draft->study->file};
}

/* The study's way, or else the model's. */
static tt_status find_way(const tt_draft *draft, tt_attitude_way *way, tt_error *error)
{
    const tt_model *model = draft->design->model;
    const char *first = NULL;
    TT_TRY(tt_default_attitude_way(&model->lagrangian->starts, way, error));
    for (size_t i = model->lagrangian->parameters.count; i < model->input_count; i++) {
        const char *name = model->inputs[i].label.name;
        if (tt_attitude_way_of(name) == TT_NO_WAY || !is_set(draft, i))
            continue;
        if (first && tt_attitude_way_of(name) != *way)
            return tt_fail_two_ways(first, name, place_of(draft, first, name), error);
        first = name;
        *way = tt_attitude_way_of(name);
    }
    return TT_OK;
}

tt_status tt_draft_attitude(tt_draft *draft, tt_error *error)
{
    const tt_model *model = draft->design->model;
    if (!model->lagrangian || !model->lagrangian->body)
        return TT_OK;
    tt_attitude_way used = TT_NO_WAY;
    TT_TRY(find_way(draft, &used, error));
    for (size_t i = model->lagrangian->parameters.count; i < model->input_count; i++) {
        const char *name = model->inputs[i].label.name;
        const tt_attitude_way way = tt_attitude_way_of(name);
        if (way != TT_NO_WAY && way != used)
            draft->values[i] = (tt_value){.constant = strcmp(name, "qw_0") == 0, .unused = true};
    }
    return TT_OK;
}
