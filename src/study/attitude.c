/* A body starts in the product of three parametrizations of attitude, so all but one must be the
 * identity. */
#include "study/draft.h"
#include "study/draws/distribution.h"
#include "study/earlier.h"

#include <math.h>
#include <string.h>

#define WHOLE_ATTITUDE "attitude_0"

bool tt_is_whole_attitude(const tt_model *model, const char *name)
{
    return strcmp(name, WHOLE_ATTITUDE) == 0 && tt_input_index(model, name) == model->input_count;
}

bool tt_is_euler_start(const tt_model *model, size_t input)
{
    return model->inputs[input].attitude == TT_EULER_ANGLES;
}

/* A stored study names the parametrization that it used even where those values were defaults. */
static bool is_set(const tt_draft *draft, size_t input)
{
    return draft->values[input].source != TT_FROM_DEFAULT ||
           (!draft->earlier && tt_node_find(tt_draft_key(draft, "values"),
                                            draft->design->model->inputs[input].label.name));
}

static tt_place place_of(const tt_draft *draft, const char *first, const char *second)
{
    const tt_node *values = tt_draft_key(draft, "values");
    const tt_node *node = tt_node_find(values, second);
    if (!node)
        node = tt_node_find(values, first);
    return node ? node->key_place : (tt_place){.file = draft->study->file};
}

/* The study's, or else the model's. */
static tt_status find_parametrization(const tt_draft *draft, tt_attitude *used, tt_error *error)
{
    const tt_model *model = draft->design->model;
    const char *first = NULL;
    *used = model->start_attitude;
    for (size_t i = 0; i < model->input_count; i++) {
        const char *name = model->inputs[i].label.name;
        if (model->inputs[i].attitude == TT_NO_ATTITUDE || !is_set(draft, i))
            continue;
        if (first && model->inputs[i].attitude != *used)
            return tt_fail_two_attitudes(first, name, place_of(draft, first, name), error);
        first = name;
        *used = model->inputs[i].attitude;
    }
    return TT_OK;
}

/* Every attitude is equally likely if the body's third axis is, and also the turn about it. */
static tt_draw euler_draw(const char *name)
{
    const bool tilt = strcmp(name, "theta_0") == 0;
    return (tt_draw){.family = tilt ? TT_TILT : TT_UNIFORM,
                     .parameters = {0, 2 * M_PI},
                     .stream = tt_draw_stream(name)};
}

static tt_status draw_attitude(tt_draft *draft, const tt_node *node, tt_error *error)
{
    const tt_model *model = draft->design->model;
    if (model->start_attitude == TT_NO_ATTITUDE)
        return tt_fail_at(error, node->key_place, "%s is not a rigid body, so it has no value '%s'",
                          model->name, node->key);
    if (strcmp(node->text, "uniform") != 0)
        return tt_fail_at(error, node->place,
                          "%s can only be 'uniform'; give any other attitude by its quaternion or "
                          "its angles",
                          node->key);
    for (size_t i = 0; i < model->input_count; i++) {
        const char *name = model->inputs[i].label.name;
        if (model->inputs[i].attitude != TT_NO_ATTITUDE && is_set(draft, i))
            return tt_fail_at(error, place_of(draft, node->key, name),
                              "'%s: uniform' and %s both give the start attitude; use only one",
                              node->key, name);
        if (tt_is_euler_start(model, i))
            draft->values[i] = (tt_value){.source = TT_FROM_DRAW, .draw = euler_draw(name)};
    }
    draft->design->uniform_attitude = true;
    return TT_OK;
}

tt_status tt_draft_attitude(tt_draft *draft, tt_error *error)
{
    const tt_model *model = draft->design->model;
    const tt_node *whole = tt_node_find(tt_draft_key(draft, "values"), WHOLE_ATTITUDE);
    const bool drawn_before = draft->earlier && tt_drew_attitude(draft);
    if (whole && !drawn_before && tt_is_whole_attitude(model, whole->key))
        TT_TRY(draw_attitude(draft, whole, error));
    if (model->start_attitude == TT_NO_ATTITUDE)
        return TT_OK;
    tt_attitude used = TT_NO_ATTITUDE;
    TT_TRY(find_parametrization(draft, &used, error));
    for (size_t i = 0; i < model->input_count; i++) {
        const tt_input *input = &model->inputs[i];
        if (input->attitude != TT_NO_ATTITUDE && input->attitude != used)
            draft->values[i] =
                (tt_value){.constant = strcmp(input->label.name, "qw_0") == 0, .unused = true};
    }
    return TT_OK;
}
