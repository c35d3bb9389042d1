#include "model/formula/formula.h"

#include "codegen/emit.h"
#include "codegen/lower.h"
#include "expression/rewrite.h"

#include <stdlib.h>
#include <string.h>

static tt_status bind_variable(tt_formulas *f, size_t index, tt_id *symbol, tt_error *error)
{
    *symbol = tt_symbol(&f->graph, TT_ARGUMENT, index);
    return tt_scope_bind(&f->scope, f->system->variables[index].label.name, *symbol, error);
}

/* As in the model itself, a definition hides an observable of the same name. */
tt_status tt_formulas_begin(tt_formulas *formulas, tt_system *system, tt_error *error)
{
    *formulas = (tt_formulas){.system = system, .scope = {.graph = &formulas->graph}};
    const tt_model *model = system->model;
    const tt_node *definitions = tt_system_key(system, "define");
    tt_scope *scope = &formulas->scope;
    tt_id state[TT_MOST_STARTS];
    for (size_t i = 0; i < model->state_count; i++)
        TT_TRY(bind_variable(formulas, i, &state[i], error));
    for (size_t i = 0; i < model->input_count; i++)
        TT_TRY(tt_scope_bind(scope, model->inputs[i].label.name,
                             tt_symbol(&formulas->graph, TT_INPUT, i), error));
    TT_TRY(tt_scope_bind(scope, "t", tt_symbol(&formulas->graph, TT_TIME, 0), error));
    TT_EACH_ITEM (entry, definitions)
        TT_TRY(
            tt_scope_define(scope, entry->key, entry->expression, entry->expression_place, error));
    if (system->formulation->bind)
        TT_TRY(system->formulation->bind(system, scope, state, error));
    for (size_t i = model->state_count; i < model->variable_count; i++)
        TT_TRY(bind_variable(formulas, i, &(tt_id){0}, error));
    return TT_OK;
}

void tt_formulas_free(tt_formulas *formulas)
{
    tt_scope_free(&formulas->scope);
    tt_graph_free(&formulas->graph);
}

tt_status tt_formulas_add_signal(tt_formulas *formulas, tt_id id, tt_place place, tt_error *error)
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
    TT_TRY(tt_formulas_add_signal(formulas, id, place, error));
    formulas->kinds[formulas->record_count++] = kind;
    return TT_OK;
}

/* `units` has those of the operands. */
static const char *unit_of(const tt_model *model, tt_vertex v, const char *const *units)
{
    if (v.kind == TT_INPUT)
        return model->inputs[v.index].label.unit;
    if (v.kind == TT_ARGUMENT)
        return model->variables[v.index].label.unit;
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
        units[each] = unit_of(formulas->system->model, tt_graph_at(&formulas->graph, each), units);
    const char *unit = units[id];
    free(units);
    return unit;
}

static bool has_switch(tt_formulas *formulas, tt_id root)
{
    tt_graph *g = &formulas->graph;
    tt_system *s = formulas->system;
    uint32_t *needed = tt_graph_count_uses(g, &root, 1, NULL);
    bool found = tt_has_switch(g, &root, 1);
    for (tt_id id = 0; needed && id <= root; id++)
        if (needed[id] && tt_graph_at(g, id).kind == TT_ARGUMENT)
            found |= tt_has_switch(&s->graph, &s->variable_ids[tt_graph_at(g, id).index], 1);
    free(needed);
    return found;
}

bool tt_formulas_average_a_switch(tt_formulas *formulas)
{
    for (size_t k = 0; k < formulas->record_count; k++)
        if ((formulas->kinds[k] == TT_RECORD_MEAN || formulas->kinds[k] == TT_RECORD_STD) &&
            has_switch(formulas, formulas->signals[k]))
            return true;
    return false;
}

/* Only a smooth variable is plain: a parabola through a jump or a kink overshoots it. */
static void describe_signals(const tt_formulas *formulas, tt_program *program)
{
    program->record_count = (int)formulas->record_count;
    program->event_end = (int)(formulas->signal_count - formulas->kink_count);
    program->signal_count = (int)formulas->signal_count;
    program->plain = formulas->record_count == formulas->signal_count;
    for (size_t k = 0; k < formulas->record_count; k++) {
        tt_signal *signal = &program->signals[k];
        const tt_vertex v = tt_graph_at(&formulas->graph, formulas->signals[k]);
        signal->kind = (int)formulas->kinds[k];
        signal->plain = v.kind == TT_ARGUMENT && tt_system_is_smooth(formulas->system, v.index);
        program->plain &= signal->plain;
        if (signal->kind == TT_RECORD_MIN || signal->kind == TT_RECORD_MAX)
            signal->saved_state = program->saved_state_count++;
    }
}

tt_status tt_formulas_assemble(tt_formulas *formulas, tt_place place, tt_program *program,
                               tt_error *error)
{
    tt_lower(&formulas->graph, formulas->signals, formulas->signal_count);
    tt_emit_program(&formulas->graph, formulas->signals, formulas->signal_count, program);
    describe_signals(formulas, program);
    TT_TRY(tt_graph_check(&formulas->system->graph, place, error));
    TT_TRY(tt_graph_check(&formulas->graph, place, error));
    if (program->end > TT_MOST_INSTRUCTIONS)
        return tt_fail_at(error, place,
                          "record and stop need %d operations, beyond the limit of %d; put the "
                          "long expression under 'observe' in a model file",
                          program->end, TT_MOST_INSTRUCTIONS);
    return TT_OK;
}
