#include "study/draws/distribution.h"

#include "study/fields.h"

#include <math.h>

static tt_status read_parameters(const tt_node *list, tt_draw *draw, tt_error *error)
{
    const tt_distribution *distribution = tt_distribution_of(draw);
    if (distribution->parameter_count == 1 && list->kind == TT_NODE_TEXT)
        return tt_read_number(list, "a parameter", &draw->parameters[0], error);
    if (list->kind != TT_NODE_LIST || tt_node_count(list) != distribution->parameter_count)
        return tt_fail_at(error, list->place, "expected %s: %s", distribution->name,
                          distribution->form);
    size_t i = 0;
    for (const tt_node *item = list->first; item; item = item->next)
        TT_TRY(tt_read_number(item, "a parameter", &draw->parameters[i++], error));
    return TT_OK;
}

static tt_status read_bound(const tt_node *node, double *bound, tt_error *error)
{
    static const char *const endless[] = {"inf", ".inf", "Infinity", NULL};
    const size_t minus = tt_dash_length(node->text);
    if (!tt_is_among(node->text + minus + (*node->text == '+'), endless))
        return tt_read_number(node, "a bound", bound, error);
    *bound = minus ? -HUGE_VAL : HUGE_VAL;
    return TT_OK;
}

static tt_status read_bounds(const tt_node *list, tt_draw *draw, tt_error *error)
{
    if (list->kind != TT_NODE_LIST || tt_node_count(list) != 2)
        return tt_fail_at(error, list->place, "expected bounds: [low, high]");
    draw->bounded = true;
    TT_TRY(read_bound(list->first, &draw->bounds[0], error));
    TT_TRY(read_bound(list->first->next, &draw->bounds[1], error));
    if (draw->bounds[0] >= draw->bounds[1])
        return tt_fail_at(error, list->place, "the low bound must be below the high one");
    return TT_OK;
}

tt_status tt_draw_read(const tt_node *value, const tt_distribution *distribution, tt_draw *draw,
                       tt_error *error)
{
    const char *const keys[] = {distribution->name,
                                distribution->family == TT_NORMAL ? "bounds" : NULL, NULL};
    const tt_node *parameters = tt_node_find(value, distribution->name);
    const tt_node *bounds = tt_node_find(value, "bounds");
    *draw = (tt_draw){.family = distribution->family, .stream = tt_draw_stream(value->key)};
    TT_TRY(tt_check_keys(value, value->key, keys, error));
    TT_TRY(read_parameters(parameters, draw, error));
    if (bounds)
        TT_TRY(read_bounds(bounds, draw, error));
    const char *fault = distribution->prepare(draw);
    if (fault)
        return tt_fail_at(error, parameters->place, "%s is %s: %s, but %s", value->key,
                          distribution->name, distribution->form, fault);
    return TT_OK;
}
