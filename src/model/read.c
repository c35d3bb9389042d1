#include "model/read.h"

#include "expression/scope.h"
#include "model/curves.h"
#include "model/events.h"
#include "model/noise.h"

#include <string.h>

/* ---- Names ---- */

/* If memory runs out, tt_graph_check fails. */
static void note(tt_system *s, tt_names *names, const char *name, size_t index)
{
    s->graph.out_of_memory |= !tt_names_add(names, name, index, s->arena);
}

tt_status tt_index_file(tt_system *s, tt_error *error)
{
    const tt_node *units = tt_system_key(s, "units");
    const tt_node *definitions = tt_system_key(s, "define");
    const tt_node *observables = tt_system_key(s, "observe");
    s->units = tt_arena_alloc(&s->scope.arena, units ? tt_node_count(units) : 0, sizeof(tt_node *));
    if (!s->units)
        return tt_fail_memory(error);
    size_t index = 0;
    TT_EACH_ITEM (entry, units) {
        note(s, &s->unit_names, entry->key, index);
        s->units[index++] = entry;
    }
    TT_EACH_ITEM (entry, definitions)
        note(s, &s->definition_names, entry->key, 0);
    TT_EACH_ITEM (entry, observables)
        TT_TRY(tt_scope_announce(&s->scope, entry->key, error));
    return TT_OK;
}

static bool is_defined(const tt_system *s, const char *name)
{
    return tt_names_find(&s->definition_names, name, NULL);
}

static tt_status check_new(const tt_system *s, const char *name, tt_place place, tt_error *error)
{
    if (!tt_is_name(name))
        return tt_fail_at(
            error, place,
            "'%s' cannot be a name; use letters, digits and _, beginning with a letter, "
            "and none of and, or, not",
            name);
    if (strcmp(name, "t") == 0)
        return tt_fail_at(error, place, "'t' is the time; choose another name");
    if (tt_scope_has(&s->scope, name))
        return tt_fail_at(error, place, "'%s' already has a meaning in this model%s", name,
                          s->formulation->implied_names);
    return TT_OK;
}

/* Inputs and variables are columns of the results, which have their own energy. */
static tt_status check_new_column(const tt_system *s, const char *name, tt_place place,
                                  tt_error *error)
{
    if (strcmp(name, "energy") == 0)
        return tt_fail_at(error, place, "every model has 'energy' already; choose another name");
    return check_new(s, name, place, error);
}

static tt_status bind(tt_system *s, const char *name, tt_place place, tt_id id, tt_error *error)
{
    TT_TRY(check_new_column(s, name, place, error));
    return tt_scope_bind(&s->scope, name, id, error);
}

/* With the unit that the file gives to its name, if it gives one. */
static tt_label label_of(tt_system *s, const char *name, const char *unit, const char *meaning)
{
    size_t index = 0;
    const tt_node *given = tt_names_find(&s->unit_names, name, &index) ? s->units[index] : NULL;
    return (tt_label){tt_system_print(s, "%s", name),
                      given ? tt_system_print(s, "%s", given->expression) : unit, meaning};
}

static tt_label *add_variable(tt_system *s, tt_variable variable, tt_id id)
{
    const size_t index = s->model->variable_count++;
    const tt_label *label = &variable.label;
    s->variable_ids[index] = id;
    s->variables[index] = variable;
    s->variables[index].label = label_of(s, label->name, label->unit, label->meaning);
    note(s, &s->variable_names, s->variables[index].label.name, index);
    return &s->variables[index].label;
}

/* ---- Inputs ---- */

tt_status tt_add_state(tt_system *s, tt_variable variable, tt_id symbol, tt_input start,
                       tt_place place, tt_error *error)
{
    variable.start = s->model->input_count;
    const tt_label *label = add_variable(s, variable, symbol);
    s->start_ids[s->model->state_count++] = tt_symbol(&s->graph, TT_INPUT, variable.start);
    TT_TRY(bind(s, label->name, place, symbol, error));
    return tt_add_start(s, *label, start, place, error);
}

tt_status tt_add_start(tt_system *s, tt_label label, tt_input start, tt_place place,
                       tt_error *error)
{
    const size_t index = s->model->input_count++;
    start.label.name = tt_system_print(s, "%s_0", label.name);
    start.label.unit = label_of(s, label.name, label.unit, NULL).unit;
    start.is_start = true;
    s->inputs[index] = start;
    note(s, &s->model->input_names, start.label.name, index);
    return bind(s, start.label.name, place, tt_symbol(&s->graph, TT_INPUT, index), error);
}

/* The name of a start value without its _0. */
static const char *stem_of(tt_system *s, size_t input)
{
    const char *name = s->inputs[input].label.name;
    const char *stem = tt_arena_copy(&s->scope.arena, name, strlen(name) - strlen("_0"));
    return stem ? stem : name;
}

static bool is_start(const tt_system *s, const char *name, size_t *input)
{
    return tt_names_find(&s->model->input_names, name, input) && s->inputs[*input].is_start;
}

/* A start may be named as its variable is, as its input is, or for a rate with a prime. */
static tt_status find_start(tt_system *s, const tt_node *entry, size_t *input, tt_error *error)
{
    const char *own_name = tt_arena_print(&s->scope.arena, "%s_0", tt_unprimed(s, entry->key));
    if (!own_name)
        return tt_fail_memory(error);
    if (is_start(s, own_name, input) || is_start(s, entry->key, input))
        return TT_OK;
    tt_suggestion suggestion = {.typed = entry->key};
    for (size_t i = 0; i < s->model->input_count; i++)
        if (s->inputs[i].is_start)
            tt_suggestion_offer(&suggestion, stem_of(s, i));
    return tt_fail_at(error, entry->key_place,
                      "'%s' is no part of the state, so it has no start; %s", entry->key,
                      tt_suggestion_hint(&suggestion));
}

static tt_status read_starts(tt_system *s, tt_error *error)
{
    const tt_node *starts = tt_system_key(s, "start");
    const char *attitude_given_by = NULL;
    bool *given = tt_arena_alloc(&s->scope.arena, s->model->input_count, sizeof *given);
    if (!given)
        return tt_fail_memory(error);
    TT_EACH_ITEM (entry, starts) {
        size_t index = 0;
        TT_TRY(find_start(s, entry, &index, error));
        tt_input *input = &s->inputs[index];
        if (given[index])
            return tt_fail_at(error, entry->key_place, "the start of %s is given twice",
                              stem_of(s, index));
        given[index] = true;
        input->default_node = entry;
        if (input->attitude == TT_NO_ATTITUDE)
            continue;
        if (attitude_given_by && input->attitude != s->model->start_attitude)
            return tt_fail_two_attitudes(attitude_given_by, entry->key, entry->key_place, error);
        attitude_given_by = entry->key;
        s->model->start_attitude = input->attitude;
    }
    return TT_OK;
}

tt_status tt_read_inputs(tt_system *s, tt_error *error)
{
    const tt_node *parameters = tt_system_key(s, "parameters");
    const tt_node *definitions = tt_system_key(s, "define");
    const tt_node *curves = tt_system_key(s, "curves");
    const tt_node *noise = tt_system_key(s, "noise");
    size_t index = 0;
    TT_EACH_ITEM (entry, parameters) {
        s->inputs[index].label = label_of(s, entry->key, "", "parameter");
        note(s, &s->model->input_names, s->inputs[index].label.name, index);
        TT_TRY(bind(s, entry->key, entry->key_place, tt_symbol(&s->graph, TT_INPUT, index), error));
        s->inputs[index++].default_node = entry;
    }
    TT_EACH_ITEM (entry, definitions) {
        TT_TRY(check_new(s, entry->key, entry->key_place, error));
        TT_TRY(tt_scope_define(&s->scope, entry->key, entry->expression, entry->expression_place,
                               error));
    }
    TT_EACH_ITEM (entry, curves)
        TT_TRY(check_new_column(s, entry->key, entry->key_place, error));
    TT_TRY(tt_bind_curves(s, &s->scope, error));
    TT_EACH_ITEM (entry, noise)
        TT_TRY(check_new_column(s, entry->key, entry->key_place, error));
    TT_TRY(tt_bind_noise(s, &s->scope, error));
    TT_TRY(tt_scope_bind(&s->scope, "t", tt_symbol(&s->graph, TT_TIME, 0), error));
    TT_TRY(tt_declare_events(s, tt_system_key(s, "events"), error));
    TT_TRY(tt_declare_events(s, s->study_events, error));
    return read_starts(s, error);
}

tt_status tt_read_definitions(tt_system *s, tt_error *error)
{
    const tt_node *definitions = tt_system_key(s, "define");
    TT_EACH_ITEM (entry, definitions)
        TT_TRY(tt_scope_find(&s->scope, entry->key, entry->key_place, &(tt_operand){0}, error));
    return tt_read_noise(s, error);
}

/* ---- Outputs ---- */

static tt_status add_output(tt_system *s, tt_label label, tt_variable_role role, tt_id id,
                            tt_error *error)
{
    const tt_label *kept = add_variable(s, (tt_variable){label, .role = role}, id);
    return tt_scope_bind(&s->scope, kept->name, id, error);
}

/* An observable may bear the name of a definition, as in `observe: {T: T}`. */
static tt_status read_observable(tt_system *s, const tt_node *entry, tt_error *error)
{
    tt_id id = TT_ZERO;
    if (!is_defined(s, entry->key) || strcmp(entry->key, "energy") == 0)
        TT_TRY(check_new_column(s, entry->key, entry->key_place, error));
    TT_TRY(tt_read_expression(&s->scope, entry, &id, error));
    return add_output(s, (tt_label){entry->key, "", "observable"}, TT_ROLE_OBSERVABLE, id, error);
}

static tt_status read_requirements(tt_system *s, tt_error *error)
{
    const tt_node *list = tt_system_key(s, "require");
    const size_t most = list ? 1 + tt_node_count(list) : 0;
    const char **texts = tt_arena_alloc(s->arena, most, sizeof *texts);
    s->requirement_ids = tt_arena_alloc(&s->scope.arena, most, sizeof(tt_id));
    if (!texts || !s->requirement_ids)
        return tt_fail_memory(error);
    s->model->requirements = texts;
    TT_EACH_ITEM (item, list) {
        const size_t index = s->model->requirement_count++;
        texts[index] = tt_system_print(s, "%s", item->expression);
        TT_TRY(tt_read_expression(&s->scope, item, &s->requirement_ids[index], error));
    }
    return TT_OK;
}

static void offer_variables(const tt_system *s, tt_suggestion *suggestion)
{
    for (size_t i = 0; i < s->model->variable_count; i++)
        tt_suggestion_offer(suggestion, s->variables[i].label.name);
}

static void offer_parameters(const tt_system *s, tt_suggestion *suggestion)
{
    for (size_t i = 0; i < s->model->input_count; i++)
        if (!s->inputs[i].is_start)
            tt_suggestion_offer(suggestion, s->inputs[i].label.name);
}

/* A start value has the unit of its variable, and no other. */
static tt_status check_unit(tt_system *s, const tt_node *entry, tt_error *error)
{
    size_t input = 0;
    if (is_defined(s, entry->key) || tt_names_find(&s->variable_names, entry->key, NULL) ||
        (tt_names_find(&s->model->input_names, entry->key, &input) && !s->inputs[input].is_start))
        return TT_OK;
    tt_suggestion suggestion = {.typed = entry->key};
    offer_variables(s, &suggestion);
    offer_parameters(s, &suggestion);
    return tt_fail_at(error, entry->key_place, "there is no '%s' to have a unit; %s", entry->key,
                      tt_suggestion_hint(&suggestion));
}

static tt_status read_meaning(tt_system *s, const tt_node *entry, tt_error *error)
{
    size_t i = 0;
    const bool is_input = tt_names_find(&s->model->input_names, entry->key, &i);
    if (is_input || tt_names_find(&s->variable_names, entry->key, &i)) {
        tt_label *label = is_input ? &s->inputs[i].label : &s->variables[i].label;
        label->meaning = tt_system_print(s, "%s", entry->expression);
        return TT_OK;
    }
    tt_suggestion suggestion = {.typed = entry->key};
    offer_parameters(s, &suggestion);
    offer_variables(s, &suggestion);
    return tt_fail_at(error, entry->key_place, "'%s' is no parameter or output; %s", entry->key,
                      tt_suggestion_hint(&suggestion));
}

tt_status tt_read_outputs(tt_system *s, tt_id energy, tt_error *error)
{
    const tt_node *observables = tt_system_key(s, "observe");
    const tt_node *units = tt_system_key(s, "units");
    const tt_node *meanings = tt_system_key(s, "meanings");
    TT_TRY(add_output(s, (tt_label){"energy", "", "total energy"}, TT_ROLE_ENERGY, energy, error));
    TT_EACH_ITEM (entry, observables)
        TT_TRY(read_observable(s, entry, error));
    TT_TRY(read_requirements(s, error));
    TT_EACH_ITEM (entry, units)
        TT_TRY(check_unit(s, entry, error));
    TT_EACH_ITEM (entry, meanings)
        TT_TRY(read_meaning(s, entry, error));
    return TT_OK;
}
