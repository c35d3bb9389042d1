#include "model/formula/formula.h"

#include "model/body/system.h"

#include <stdlib.h>

static tt_status bind_quantities(tt_formulas *f, size_t end, tt_error *error)
{
    for (size_t i = 0; i < end; i++)
        TT_TRY(tt_scope_bind(&f->scope, f->model->quantities[i].name,
                             tt_symbol(&f->graph, TT_ARGUMENT, i), error));
    return TT_OK;
}

static tt_status furnish_body(tt_formulas *f, const tt_body *body, tt_error *error)
{
    tt_id state[TT_FREE_STATES];
    tt_id rotation[9];
    for (size_t i = 0; i < TT_FREE_STATES; i++)
        state[i] = i < f->model->state_count ? tt_symbol(&f->graph, TT_ARGUMENT, i) : TT_ZERO;
    tt_rotation_of(&f->graph, state, rotation);
    TT_TRY(tt_body_bind_vectors(&f->scope, body, state, rotation, error));
    return tt_body_read_inertia(&f->scope, body, error);
}

/* As in the model itself, a definition hides an observable of the same name. */
tt_status tt_formulas_begin(tt_formulas *formulas, const tt_model *model, tt_error *error)
{
    *formulas = (tt_formulas){.model = model, .scope = {.graph = &formulas->graph}};
    tt_scope *scope = &formulas->scope;
    TT_TRY(bind_quantities(formulas, model->state_count, error));
    for (size_t i = 0; i < model->input_count; i++)
        TT_TRY(tt_scope_bind(scope, model->inputs[i].label.name,
                             tt_symbol(&formulas->graph, TT_INPUT, i), error));
    TT_TRY(tt_scope_bind(scope, "t", tt_symbol(&formulas->graph, TT_TIME, 0), error));
    for (size_t i = 0; i < model->definitions.count; i++)
        TT_TRY(tt_scope_define(scope, &model->definitions.items[i], error));
    if (model->lagrangian && model->lagrangian->body)
        TT_TRY(furnish_body(formulas, model->lagrangian->body, error));
    return bind_quantities(formulas, model->quantity_count, error);
}

void tt_formulas_free(tt_formulas *formulas)
{
    tt_scope_free(&formulas->scope);
    tt_graph_free(&formulas->graph);
}

tt_status tt_formulas_follow(tt_formulas *formulas, tt_id id, tt_place place, tt_error *error)
{
    if (formulas->signal_count == TT_MOST_SIGNALS)
        return tt_fail_at(error, place, "this is beyond the limit of %d records and parts of stop",
                          TT_MOST_SIGNALS);
    formulas->signals[formulas->signal_count++] = id;
    return TT_OK;
}

tt_status tt_formulas_record(tt_formulas *formulas, tt_record_kind kind, tt_id id, tt_place place,
                             tt_error *error)
{
    TT_TRY(tt_formulas_follow(formulas, id, place, error));
    formulas->kinds[formulas->record_count++] = kind;
    return TT_OK;
}

/* `units` has those of the operands. */
static const char *unit_of(const tt_model *model, tt_vertex v, const char *const *units)
{
    if (v.kind == TT_INPUT)
        return model->inputs[v.index].label.unit;
    if (v.kind == TT_ARGUMENT)
        return model->quantities[v.index].unit;
    if (v.kind != TT_OPERATION)
        return v.kind == TT_TIME ? "s" : "";
    if (v.operation >= TT_LESS && v.operation <= TT_NOT)
        return "1";
    const bool keeps = v.operation == TT_ADD || v.operation == TT_NEGATE || v.operation == TT_ABS ||
                       v.operation == TT_MIN || v.operation == TT_MAX;
    const char *first = units[v.operands[0]];
    const char *second = units[v.operands[1]];
    if (!keeps || (*first && *second && strcmp(first, second) != 0))
        return "";
    return *first ? first : second;
}

const char *tt_formulas_unit(tt_formulas *formulas, tt_id id)
{
    const char **units = tt_graph_table(&formulas->graph, sizeof *units);
    if (!units)
        return "";
    for (tt_id each = 0; each <= id; each++)
        units[each] = unit_of(formulas->model, tt_graph_at(&formulas->graph, each), units);
    const char *unit = units[id];
    free(units);
    return unit;
}
