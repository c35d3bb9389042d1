/* The formulas' scope, and the records. */
#include "model/formula/formula.h"

#include "expression/algebra.h"
#include "expression/rewrite.h"
#include "model/curves.h"
#include "model/noise.h"

#include <stdlib.h>
#include <string.h>

/* A state with no rate is a discrete variable, and stays one. */
tt_id tt_variable_symbol(tt_formulas *f, size_t variable)
{
    const tt_model *model = f->system->model;
    return variable >= model->moving_count && variable < model->state_count
               ? f->system->variable_ids[variable]
               : tt_register_symbol(f, TT_QUANTITY_REGISTERS + (int)variable);
}

static tt_status bind_variable(tt_formulas *f, size_t index, tt_id *symbol, tt_error *error)
{
    *symbol = tt_variable_symbol(f, index);
    return tt_scope_bind(&f->scope, f->system->variables[index].label.name, *symbol, error);
}

static tt_status bind_constants(tt_formulas *f, tt_error *error)
{
    const tt_model *model = f->system->model;
    for (size_t i = 0; i < model->input_count; i++)
        TT_TRY(tt_scope_bind(&f->scope, model->inputs[i].label.name,
                             tt_symbol(f->graph, TT_INPUT, i), error));
    for (const tt_event *e = model->events; e < model->events + model->event_count; e++)
        for (size_t i = 0; i < e->column_count; i++)
            TT_TRY(tt_scope_bind(&f->scope, e->columns[i].name,
                                 tt_symbol(f->graph, TT_DISCRETE, e->first_discrete + i), error));
    return TT_OK;
}

/* As in the model itself, a definition hides an observable of the same name. */
static tt_status bind_names(tt_formulas *f, tt_error *error)
{
    tt_system *system = f->system;
    const tt_model *model = system->model;
    const tt_node *definitions = tt_system_key(system, "define");
    tt_id state[TT_MOST_STARTS];
    for (size_t i = 0; i < model->state_count; i++)
        TT_TRY(bind_variable(f, i, &state[i], error));
    TT_TRY(bind_constants(f, error));
    TT_TRY(tt_bind_curves(system, &f->scope, error));
    TT_TRY(tt_bind_noise(system, &f->scope, error));
    TT_TRY(tt_scope_bind(&f->scope, "t", tt_symbol(f->graph, TT_TIME, 0), error));
    TT_EACH_ITEM (entry, definitions)
        TT_TRY(tt_scope_define(&f->scope, entry->key, entry->expression, entry->expression_place,
                               error));
    if (system->formulation->bind)
        TT_TRY(system->formulation->bind(system, &f->scope, state, error));
    for (size_t i = model->state_count; i < model->variable_count; i++)
        TT_TRY(bind_variable(f, i, &(tt_id){0}, error));
    return TT_OK;
}

tt_status tt_formulas_begin(tt_formulas *f, tt_system *system, tt_error *error)
{
    const tt_model *model = system->model;
    *f = (tt_formulas){system, &system->graph, .scope = {.graph = &system->graph},
                       .routines = tt_arena_alloc(system->arena, 1, sizeof(tt_routines)),
                       .model_switch_count = system->discretes->switch_count};
    if (!f->routines)
        return tt_fail_memory(error);
    f->program = &f->routines->program;
    f->program->stretches = true; /* until something rules that out */
    f->program->state_count = (int)model->state_count;
    f->program->inputs = TT_QUANTITY_REGISTERS + 2 * (int)model->variable_count;
    f->program->discretes = f->program->inputs + (int)model->input_count;
    return bind_names(f, error);
}

void tt_formulas_free(tt_formulas *f)
{
    tt_scope_free(&f->scope);
    free(f->stores.items);
}

/* ---- Between the two scopes ---- */

void tt_import(tt_formulas *f, tt_id *roots, size_t count)
{
    tt_system *s = f->system;
    tt_id registers[TT_MOST_STARTS];
    if (s->formulation->in_state)
        s->formulation->in_state(s, roots, count);
    for (size_t i = 0; i < s->model->moving_count; i++)
        registers[i] = tt_variable_symbol(f, i);
    tt_substitute(f->graph, roots, count,
                  (tt_substitution){s->variable_ids, registers, s->model->moving_count});
}

typedef struct expansion {
    const tt_system *system;
    size_t first;
} expansion;

static tt_id expand_one(tt_graph *g, tt_id id, const tt_id *operands, void *context)
{
    const expansion *e = context;
    const tt_vertex v = tt_graph_at(g, id);
    const size_t variable = (size_t)v.index - TT_QUANTITY_REGISTERS;
    return v.kind == TT_ARGUMENT && variable >= e->first &&
                   variable < e->system->model->variable_count
               ? e->system->variable_ids[variable]
               : tt_rebuild(g, id, operands);
}

void tt_expand(tt_formulas *f, size_t first, tt_id *roots, size_t count)
{
    tt_rewrite(f->graph, roots, count, expand_one, &(expansion){f->system, first});
    tt_import(f, roots, count);
}

void tt_store_if_acting(tt_formulas *f, int routine, tt_id symbol, tt_id value)
{
    const int target = tt_register_of(f->program, tt_graph_at(f->graph, symbol));
    if (value != symbol)
        tt_add_store(f->graph, &f->stores, routine, target,
                     tt_if(f->graph, tt_register_symbol(f, TT_ACTING), value, symbol));
}

/* ---- Records and the stop ---- */

/* An average is summed on each side of a switch apart, which keeps the method's order. */
static void freeze_average(tt_formulas *f, tt_id *signal)
{
    tt_id expanded = *signal;
    tt_expand(f, f->system->model->state_count + 1, &expanded, 1);
    if (!tt_has_switch(f->graph, &expanded, 1))
        return;
    *signal = expanded;
    tt_freeze(f->graph, f->system->discretes, signal, 1, false);
    f->averages_a_jump |= tt_has_switch(f->graph, signal, 1);
    tt_continue_branches(f->graph, f->system->discretes, signal, 1);
}

/* Only a smooth variable is plain: a parabola through a jump or a kink overshoots it. */
tt_status tt_formulas_record(tt_formulas *f, tt_record_kind kind, tt_id id, tt_place place,
                             tt_error *error)
{
    tt_program *program = f->program;
    if (program->record_count == TT_MOST_RECORDS)
        return tt_fail_at(error, place, "this is beyond the limit of %d records", TT_MOST_RECORDS);
    const bool is_extreme = kind == TT_RECORD_MIN || kind == TT_RECORD_MAX;
    if (!is_extreme)
        freeze_average(f, &id);
    const tt_vertex v = tt_graph_at(f->graph, id);
    const size_t quantity = v.kind == TT_ARGUMENT ? v.index - TT_QUANTITY_REGISTERS : 0;
    f->signals[program->record_count] = id;
    program->record[program->record_count++] =
        (tt_record){(short)kind, (short)(is_extreme ? program->saved_state_count++ : 0),
                    (short)(v.kind == TT_ARGUMENT && tt_system_is_smooth(f->system, quantity)),
                    .quantity = (int)quantity};
    return TT_OK;
}

tt_status tt_formulas_stop(tt_formulas *f, tt_id truth, tt_place place, tt_error *error)
{
    f->has_stop = true;
    return tt_make_condition(f->graph, truth, "stop", place, &f->stop, error);
}

/* `units` has those of the operands. */
static const char *unit_of(const tt_model *model, tt_vertex v, const char *const *units)
{
    if (v.kind == TT_INPUT)
        return model->inputs[v.index].label.unit;
    if (v.kind == TT_ARGUMENT && v.index >= TT_QUANTITY_REGISTERS)
        return model->variables[v.index - TT_QUANTITY_REGISTERS].label.unit;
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

const char *tt_formulas_unit(tt_formulas *f, tt_id id)
{
    const tt_model *model = f->system->model;
    for (size_t i = model->moving_count; i < model->state_count; i++)
        if (f->system->variable_ids[i] == id)
            return model->variables[i].label.unit;
    uint32_t *needed = tt_graph_count_uses(f->graph, &id, 1, NULL);
    const char **units = tt_graph_table(f->graph, sizeof *units);
    for (tt_id each = 0; needed && units && each <= id; each++)
        units[each] = needed[each] ? unit_of(model, tt_graph_at(f->graph, each), units) : "";
    const char *unit = needed && units ? units[id] : "";
    free(units);
    free(needed);
    return unit;
}
