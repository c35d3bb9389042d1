/* From a Lagrangian's text to a model's description. */
#include "expression/constant.h"
#include "expression/rewrite.h"
#include "model/body/methods.h"
#include "model/body/system.h"
#include "model/lagrangian/methods.h"
#include "model/lagrangian/system.h"
#include "support/suggest.h"

#include <string.h>

typedef struct draft {
    const tt_lagrangian *text;
    tt_arena *arena;
    tt_model *model;
    tt_input *inputs;
    tt_label *quantities;
    bool out_of_memory;
} draft;

static const char *kept(draft *d, const char *text)
{
    d->out_of_memory |= !text;
    return text ? text : "";
}

static const char *unit_of(const draft *d, const char *name, const char *otherwise)
{
    const tt_phrase *unit = tt_phrase_find(&d->text->units, name);
    return unit ? unit->text : otherwise;
}

static void label_state(draft *d, const char **names)
{
    const size_t n = d->text->coordinates.count;
    for (size_t i = 0; i < n; i++) {
        const char *unit = unit_of(d, names[i], "");
        const char *rate = *unit ? kept(d, tt_arena_print(d->arena, "%s/s", unit)) : "";
        d->quantities[i] = (tt_label){names[i], unit, "coordinate"};
        d->quantities[n + i] =
            (tt_label){names[n + i], unit_of(d, names[n + i], rate),
                       kept(d, tt_arena_print(d->arena, "rate of %s", names[i]))};
    }
    for (size_t i = 0; i < 2 * n; i++)
        d->inputs[d->text->parameters.count + i].label =
            (tt_label){names[2 * n + i], d->quantities[i].unit,
                       kept(d, tt_arena_print(d->arena, "%s at the start", names[i]))};
}

static void label_body(draft *d, const char **names)
{
    const size_t states = d->model->state_count;
    tt_input *starts = &d->inputs[d->text->parameters.count];
    for (size_t i = 0; i < tt_start_count(d->text); i++) {
        tt_label label = tt_body_label(d->text->body, i);
        label.unit = unit_of(d, label.name, label.unit);
        if (i < states)
            d->quantities[i] = label;
        starts[i].label =
            (tt_label){names[states + i], label.unit,
                       kept(d, tt_arena_print(d->arena, "%s, at the start", label.meaning))};
    }
    starts[0].default_value = 1; /* qw */
    d->model->attitude = TT_QUATERNION;
    d->model->meaning = d->text->body->free ? "a free rigid body" : "a rigid body on a pivot";
    d->model->conventions = "the quaternion is scalar first and takes body axes to world axes; z "
                            "is up; omega is in body axes; all is relative to the world";
}

static void label_outputs(draft *d)
{
    tt_label *next = &d->quantities[d->model->state_count];
    *next++ = (tt_label){"energy", unit_of(d, "energy", ""), "total energy"};
    for (size_t i = 0; i < d->text->observables.count; i++) {
        const char *name = d->text->observables.items[i].name;
        *next++ = (tt_label){name, unit_of(d, name, ""), "observable"};
    }
}

static tt_status read_parameters(draft *d, tt_error *error)
{
    for (size_t i = 0; i < d->text->parameters.count; i++) {
        const tt_phrase *parameter = &d->text->parameters.items[i];
        d->inputs[i].label =
            (tt_label){parameter->name, unit_of(d, parameter->name, ""), "parameter"};
        TT_TRY(tt_expression_constant(parameter->text, parameter->place,
                                      &d->inputs[i].default_value, error));
    }
    return TT_OK;
}

static bool spells(const char *typed, const char *name, const char *ending)
{
    return strncmp(typed, name, strlen(name)) == 0 && strcmp(typed + strlen(name), ending) == 0;
}

/* A start may be named as its state is, as its input is, or for a velocity with a prime. */
static tt_status read_start(draft *d, const tt_phrase *start, bool *given, tt_error *error)
{
    const size_t n = d->text->coordinates.count;
    tt_suggestion suggestion = {.typed = start->name};
    for (size_t i = 0; i < tt_start_count(d->text); i++) {
        const char *name =
            d->text->body ? tt_body_label(d->text->body, i).name : d->quantities[i].name;
        tt_suggestion_offer(&suggestion, name);
        if (!spells(start->name, name, "") && !spells(start->name, name, "_0") &&
            !(n > 0 && i >= n && spells(start->name, d->quantities[i - n].name, "'")))
            continue;
        if (given[i])
            return tt_fail_at(error, start->name_place, "the start of %s is given twice", name);
        given[i] = true;
        return tt_expression_constant(start->text, start->place,
                                      &d->inputs[d->text->parameters.count + i].default_value,
                                      error);
    }
    return tt_fail_at(error, start->name_place,
                      "'%s' is no part of the state, so it has no start; %s", start->name,
                      tt_suggestion_hint(&suggestion));
}

static tt_status check_unit(const draft *d, const tt_phrase *unit, tt_error *error)
{
    if (tt_phrase_find(&d->text->parameters, unit->name) ||
        tt_phrase_find(&d->text->definitions, unit->name))
        return TT_OK;
    tt_suggestion suggestion = {.typed = unit->name};
    for (size_t i = 0; i < d->model->quantity_count; i++) {
        if (strcmp(d->quantities[i].name, unit->name) == 0)
            return TT_OK;
        tt_suggestion_offer(&suggestion, d->quantities[i].name);
    }
    for (size_t i = 0; i < d->text->parameters.count; i++)
        tt_suggestion_offer(&suggestion, d->text->parameters.items[i].name);
    return tt_fail_at(error, unit->name_place, "there is no '%s' to have a unit; %s", unit->name,
                      tt_suggestion_hint(&suggestion));
}

static tt_status read_meaning(draft *d, const tt_phrase *meaning, tt_error *error)
{
    const size_t parameters = d->text->parameters.count;
    tt_suggestion suggestion = {.typed = meaning->name};
    for (size_t i = 0; i < parameters + d->model->quantity_count; i++) {
        tt_label *label = i < parameters ? &d->inputs[i].label : &d->quantities[i - parameters];
        if (strcmp(label->name, meaning->name) == 0) {
            label->meaning = meaning->text;
            return TT_OK;
        }
        tt_suggestion_offer(&suggestion, label->name);
    }
    return tt_fail_at(error, meaning->name_place, "'%s' is no parameter or output; %s",
                      meaning->name, tt_suggestion_hint(&suggestion));
}

static tt_status describe(draft *d, tt_error *error)
{
    const tt_lagrangian *text = d->text;
    const size_t states = tt_state_count(text);
    const size_t inputs = text->parameters.count + tt_start_count(text);
    const char **names = tt_state_names(text, d->arena);
    d->model = tt_arena_alloc(d->arena, 1, sizeof *d->model);
    d->inputs = tt_arena_alloc(d->arena, inputs, sizeof *d->inputs);
    d->quantities =
        tt_arena_alloc(d->arena, states + 1 + text->observables.count, sizeof *d->quantities);
    if (!names || !d->model || !d->inputs || !d->quantities)
        return tt_fail_memory(error);
    *d->model = (tt_model){
        .name = text->name,
        .meaning = "a system given by its Lagrangian",
        .conventions = "coordinates are continuous, not wrapped; energy is q'.dL/dq' - L",
        .inputs = d->inputs,
        .input_count = inputs,
        .quantities = d->quantities,
        .quantity_count = states + 1 + text->observables.count,
        .state_count = states,
        .lagrangian = text,
        .definitions = text->definitions,
    };
    (text->body ? label_body : label_state)(d, names);
    label_outputs(d);
    TT_TRY(read_parameters(d, error));
    bool given[2 * TT_MOST_COORDINATES] = {false};
    for (size_t i = 0; i < text->starts.count; i++)
        TT_TRY(read_start(d, &text->starts.items[i], given, error));
    for (size_t i = 0; i < text->units.count; i++)
        TT_TRY(check_unit(d, &text->units.items[i], error));
    for (size_t i = 0; i < text->meanings.count; i++)
        TT_TRY(read_meaning(d, &text->meanings.items[i], error));
    return d->out_of_memory ? tt_fail_memory(error) : TT_OK;
}

static tt_status generate(const tt_lagrangian *text, tt_text *source, bool *explicit_leapfrog,
                          tt_error *error)
{
    tt_system system;
    tt_status status = tt_system_read(&system, text, error);
    if (status == TT_OK)
        status = tt_system_check(&system, NULL, NULL, error);
    if (status == TT_OK && text->body)
        status = tt_body_write(&system, source, error);
    else if (status == TT_OK)
        tt_coordinates_write(&system, source, explicit_leapfrog);
    if (status == TT_OK)
        status = source->failed ? tt_fail_memory(error)
                                : tt_graph_check(&system.graph, text->place, error);
    tt_system_free(&system);
    return status;
}

tt_status tt_lagrangian_model(const tt_lagrangian *text, tt_arena *arena, const tt_model **model,
                              tt_error *error)
{
    tt_text source = {0};
    bool explicit_leapfrog = false;
    const tt_status status = generate(text, &source, &explicit_leapfrog, error);
    const char *lasting = status == TT_OK ? tt_arena_print(arena, "%s", source.data) : NULL;
    tt_text_free(&source);
    if (!lasting)
        return status == TT_OK ? tt_fail_memory(error) : status;

    draft d = {.text = text, .arena = arena};
    TT_TRY(describe(&d, error));
    *model = d.model;
    if (text->body)
        return tt_body_methods(lasting, arena, d.model, error);
    return tt_lagrangian_methods(lasting, explicit_leapfrog, arena, d.model, error);
}

tt_status tt_lagrangian_check(const tt_lagrangian *text, const double *inputs,
                              const tt_place *places, tt_error *error)
{
    tt_system system;
    tt_status status = tt_system_read(&system, text, error);
    if (status == TT_OK)
        status = tt_system_check(&system, inputs, places, error);
    tt_system_free(&system);
    return status;
}

tt_status tt_lagrangian_feels_velocity(const tt_lagrangian *text, const double *inputs, bool *feels,
                                       tt_error *error)
{
    tt_system system;
    const tt_status status = tt_system_read(&system, text, error);
    *feels = status == TT_OK && system.body && tt_body_feels_velocity(&system, inputs);
    tt_system_free(&system);
    return status;
}

static bool moves_smoothly(tt_system *s)
{
    tt_graph *g = &s->graph;
    if (s->body)
        return tt_is_smooth(g, s->body->loads, TT_LOAD_RESULTS);
    return tt_is_smooth(g, &s->lagrangian, 1) && tt_is_smooth(g, s->applied, s->n);
}

tt_status tt_lagrangian_find_smooth(const tt_lagrangian *text, bool *smooth, tt_error *error)
{
    const size_t states = tt_state_count(text);
    tt_system system;
    tt_status status = tt_system_read(&system, text, error);
    if (status == TT_OK) {
        const bool motion = moves_smoothly(&system);
        for (size_t i = 0; i < states + 1 + text->observables.count; i++)
            smooth[i] = motion &&
                        (i < states || tt_is_smooth(&system.graph, &system.outputs[i - states], 1));
        status = tt_graph_check(&system.graph, text->place, error);
    }
    tt_system_free(&system);
    return status;
}

tt_status tt_lagrangian_source(const tt_lagrangian *text, char **source, tt_error *error)
{
    tt_text made = {0};
    bool explicit_leapfrog = false;
    tt_status status = generate(text, &made, &explicit_leapfrog, error);
    if (status == TT_OK)
        status = tt_text_take(&made, source, error);
    tt_text_free(&made);
    return status;
}
