#include "model/lagrangian/system.h"

#include "expression/algebra.h"
#include "expression/derive.h"
#include "expression/parse.h"
#include "model/body/system.h"
#include "support/suggest.h"

#include <string.h>

size_t tt_state_count(const tt_lagrangian *text)
{
    if (!text->body)
        return 2 * text->coordinates.count;
    return text->body->free ? TT_FREE_STATES : TT_PIVOT_STATES;
}

size_t tt_start_count(const tt_lagrangian *text)
{
    return tt_state_count(text) + (text->body ? TT_START_ANGLES : 0);
}

static const char *state_name(const tt_lagrangian *text, size_t i, tt_arena *arena)
{
    const size_t n = text->coordinates.count;
    if (text->body)
        return tt_body_label(text->body, i).name;
    return tt_arena_print(arena, "%s%s", text->coordinates.items[i % n].name, i < n ? "" : "_dot");
}

const char **tt_state_names(const tt_lagrangian *text, tt_arena *arena)
{
    const size_t states = tt_state_count(text);
    const char **names = tt_arena_alloc(arena, states + tt_start_count(text), sizeof *names);
    for (size_t i = 0; names && i < tt_start_count(text); i++) {
        const char *name = state_name(text, i, arena);
        names[states + i] = name ? tt_arena_print(arena, "%s_0", name) : NULL;
        if (!names[states + i])
            return NULL;
        if (i < states)
            names[i] = name;
    }
    return names;
}

static tt_status check_spelling(const char *name, tt_place place, tt_error *error)
{
    if (!tt_is_name(name))
        return tt_fail_at(
            error, place,
            "'%s' cannot be a name; use letters, digits and _, beginning with a letter, "
            "and none of and, or, not",
            name);
    return strcmp(name, "t") == 0 ? tt_fail_at(error, place, "'t' is the time; choose another name")
                                  : TT_OK;
}

static tt_status check_new(const tt_system *s, const char *name, tt_place place, tt_error *error)
{
    TT_TRY(check_spelling(name, place, error));
    if (tt_scope_has(&s->scope, name))
        return tt_fail_at(error, place, "'%s' already has a meaning in this model%s", name,
                          s->body ? "" : ", where each coordinate x brings x_dot, x_0 and x_dot_0");
    return TT_OK;
}

/* Inputs and quantities are columns of the results, which have their own energy. */
static tt_status check_not_energy(const tt_system *s, const char *name, tt_place place,
                                  tt_error *error)
{
    if (strcmp(name, "energy") == 0)
        return tt_fail_at(error, place, "every model has 'energy' already; choose another name");
    return check_new(s, name, place, error);
}

static tt_status bind(tt_system *s, const char *name, tt_place place, tt_id id, tt_error *error)
{
    TT_TRY(check_not_energy(s, name, place, error));
    return tt_scope_bind(&s->scope, name, id, error);
}

static tt_status bind_state(tt_system *s, tt_error *error)
{
    const size_t states = tt_state_count(s->text);
    const char **names = tt_state_names(s->text, &s->scope.arena);
    if (!names)
        return tt_fail_memory(error);
    for (size_t i = 0; i < s->n; i++) {
        s->positions[i] = tt_symbol(&s->graph, TT_POSITION, i);
        s->velocities[i] = tt_symbol(&s->graph, TT_VELOCITY, i);
    }
    for (size_t i = 0; i < tt_start_count(s->text); i++) {
        const size_t coordinate = s->n > 0 ? i % s->n : 0;
        const tt_place place =
            s->body ? s->text->place : s->text->coordinates.items[coordinate].name_place;
        if (i < states) {
            const tt_id symbol =
                s->body ? s->body->state[i] : (i < s->n ? s->positions : s->velocities)[coordinate];
            TT_TRY(bind(s, names[i], place, symbol, error));
        }
        TT_TRY(bind(s, names[states + i], place,
                    tt_symbol(&s->graph, TT_INPUT, s->text->parameters.count + i), error));
    }
    return TT_OK;
}

static tt_status bind_names(tt_system *s, tt_error *error)
{
    const tt_phrases *parameters = &s->text->parameters;
    const tt_phrases *definitions = &s->text->definitions;
    TT_TRY(bind_state(s, error));
    for (size_t i = 0; i < parameters->count; i++)
        TT_TRY(bind(s, parameters->items[i].name, parameters->items[i].name_place,
                    tt_symbol(&s->graph, TT_INPUT, i), error));
    for (size_t i = 0; i < definitions->count; i++) {
        TT_TRY(check_new(s, definitions->items[i].name, definitions->items[i].name_place, error));
        TT_TRY(tt_scope_define(&s->scope, &definitions->items[i], error));
    }
    return tt_scope_bind(&s->scope, "t", tt_symbol(&s->graph, TT_TIME, 0), error);
}

static tt_status read_phrase(tt_system *s, const tt_phrase *phrase, tt_id *id, tt_error *error)
{
    return tt_scope_read(&s->scope, phrase->text, phrase->place, id, error);
}

/* Each is read, used or not, so that a fault in it is found. */
static tt_status read_definitions(tt_system *s, tt_error *error)
{
    const tt_phrases *definitions = &s->text->definitions;
    tt_meaning meaning;
    for (size_t i = 0; i < definitions->count; i++)
        TT_TRY(tt_scope_find(&s->scope, definitions->items[i].name,
                             definitions->items[i].name_place, &meaning, error));
    return TT_OK;
}

static tt_status read_force(tt_system *s, const tt_phrase *force, tt_error *error)
{
    tt_suggestion suggestion = {.typed = force->name};
    for (size_t i = 0; i < s->n; i++) {
        if (strcmp(force->name, s->text->coordinates.items[i].name) == 0)
            return read_phrase(s, force, &s->applied[i], error);
        tt_suggestion_offer(&suggestion, s->text->coordinates.items[i].name);
    }
    return tt_fail_at(error, force->name_place,
                      "there is no coordinate '%s' for a force to act on; %s", force->name,
                      tt_suggestion_hint(&suggestion));
}

static void derive_momenta(tt_system *s)
{
    tt_graph *g = &s->graph;
    tt_id twice_kinetic = TT_ZERO;
    for (size_t i = 0; i < s->n; i++) {
        tt_derive(g, &s->lagrangian, 1, s->velocities[i], &s->momenta[i]);
        twice_kinetic = tt_add(g, twice_kinetic, tt_multiply(g, s->velocities[i], s->momenta[i]));
    }
    s->outputs[0] = tt_subtract(g, twice_kinetic, s->lagrangian);
    for (size_t i = 0; i < s->n; i++) {
        tt_derive(g, s->momenta, i + 1, s->velocities[i], s->mass[i]);
        for (size_t j = 0; j < i; j++)
            s->mass[j][i] = s->mass[i][j];
    }
}

/* An observable may bear the name of a definition, as in `observe: {T: T}`. */
static tt_status read_observables(tt_system *s, tt_error *error)
{
    const tt_phrases *observables = &s->text->observables;
    TT_TRY(tt_scope_bind(&s->scope, "energy", s->outputs[0], error));
    for (size_t i = 0; i < observables->count; i++) {
        const tt_phrase *observable = &observables->items[i];
        if (!tt_phrase_find(&s->text->definitions, observable->name) ||
            strcmp(observable->name, "energy") == 0)
            TT_TRY(check_not_energy(s, observable->name, observable->name_place, error));
        TT_TRY(read_phrase(s, observable, &s->outputs[1 + i], error));
        TT_TRY(tt_scope_bind(&s->scope, observable->name, s->outputs[1 + i], error));
    }
    return TT_OK;
}

static tt_status read_dynamics(tt_system *s, tt_error *error)
{
    TT_TRY(read_phrase(s, &s->text->lagrangian, &s->lagrangian, error));
    for (size_t i = 0; i < s->text->forces.count; i++)
        TT_TRY(read_force(s, &s->text->forces.items[i], error));
    derive_momenta(s);
    return TT_OK;
}

static tt_status check_count(const tt_lagrangian *text, tt_error *error)
{
    if (text->coordinates.count == 0)
        return tt_fail_at(error, text->place, "a model needs at least one coordinate");
    if (text->coordinates.count > TT_MOST_COORDINATES)
        return tt_fail_at(error, text->coordinates.items[TT_MOST_COORDINATES].name_place,
                          "this is beyond the limit of %d coordinates", TT_MOST_COORDINATES);
    return TT_OK;
}

tt_status tt_system_read(tt_system *s, const tt_lagrangian *text, tt_error *error)
{
    *s = (tt_system){.text = text, .scope = {.graph = &s->graph}, .n = text->coordinates.count};
    TT_TRY(text->body ? tt_body_begin(s, error) : check_count(text, error));
    s->outputs = tt_arena_alloc(&s->scope.arena, 1 + text->observables.count, sizeof(tt_id));
    s->requirements = tt_arena_alloc(&s->scope.arena, text->requirements.count, sizeof(tt_id));
    if (!s->outputs || !s->requirements)
        return tt_fail_memory(error);

    TT_TRY(bind_names(s, error));
    if (s->body)
        TT_TRY(tt_body_read_inertia(&s->scope, text->body, error));
    TT_TRY(read_definitions(s, error));
    TT_TRY(s->body ? tt_body_read(s, error) : read_dynamics(s, error));
    TT_TRY(read_observables(s, error));
    for (size_t i = 0; i < text->requirements.count; i++)
        TT_TRY(read_phrase(s, &text->requirements.items[i], &s->requirements[i], error));
    if (s->body)
        tt_body_at_start(s, s->requirements, text->requirements.count);
    return tt_graph_check(&s->graph, text->place, error);
}

void tt_system_free(tt_system *s)
{
    tt_scope_free(&s->scope);
    tt_graph_free(&s->graph);
}
