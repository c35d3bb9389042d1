/* From a file to a Lagrangian, its momenta and its energy. */
#include "model/lagrangian/lagrangian.h"

#include "expression/algebra.h"
#include "expression/partials.h"
#include "expression/rewrite.h"
#include "model/read.h"
#include "model/states.h"

#include <string.h>

static bool has_only_states(const tt_node *file)
{
    return tt_first_item(tt_node_find(file, "states")) && !tt_node_find(file, "coordinates") &&
           !tt_node_find(file, "lagrangian");
}

static tt_status check_shape(const tt_node *file, tt_error *error)
{
    const tt_node *found = NULL;
    if (has_only_states(file))
        return TT_OK;
    TT_TRY(tt_require_key(file, "the model", "coordinates", &found, error));
    TT_TRY(tt_require_key(file, "the model", "lagrangian", &found, error));
    return tt_require_text(found, "lagrangian", "an expression", error);
}

static tt_status make_symbols(tt_system *s, tt_lagrangian *l, tt_error *error)
{
    const tt_node *coordinates = tt_system_key(s, "coordinates");
    TT_EACH_ITEM (item, coordinates) {
        if (l->n == TT_MOST_COORDINATES)
            return tt_fail_at(error, item->place, "this is beyond the limit of %d coordinates",
                              TT_MOST_COORDINATES);
        l->positions[l->n] = tt_symbol(&s->graph, TT_POSITION, l->n);
        l->velocities[l->n] = tt_symbol(&s->graph, TT_VELOCITY, l->n);
        l->n++;
    }
    return l->n > 0 || has_only_states(s->file)
               ? TT_OK
               : tt_fail_at(error, s->file->place, "a model needs at least one coordinate");
}

static tt_status add_variable(tt_system *s, tt_variable variable, tt_id symbol, tt_place place,
                              tt_error *error)
{
    const char *meaning = tt_system_print(s, "%s at the start", variable.label.name);
    return tt_add_state(s, variable, symbol, (tt_input){.label.meaning = meaning}, place, error);
}

static tt_status add_state(tt_system *s, tt_lagrangian *l, tt_error *error)
{
    const tt_node *coordinates = tt_system_key(s, "coordinates");
    size_t i = 0;
    TT_EACH_ITEM (item, coordinates) {
        const tt_variable q = {
            {item->text, "", "coordinate"}, TT_ROLE_COORDINATE, .rate = l->n + i};
        TT_TRY(add_variable(s, q, l->positions[i++], item->place, error));
    }
    i = 0;
    TT_EACH_ITEM (item, coordinates) {
        const char *unit = s->variables[i].label.unit;
        const tt_label label = {tt_system_print(s, "%s_dot", item->text),
                                *unit ? tt_system_print(s, "%s/s", unit) : "",
                                tt_system_print(s, "rate of %s", item->text)};
        const tt_variable rate = {label, TT_ROLE_RATE, .coordinate = i};
        TT_TRY(add_variable(s, rate, l->velocities[i++], item->place, error));
    }
    TT_TRY(tt_add_states(s, l->n, error));
    memcpy(l->velocities + l->n, s->variable_ids + 2 * l->n, s->rate_count * sizeof(tt_id));
    if (s->model->moving_count == 0)
        return tt_fail_at(error, tt_system_key(s, "states")->key_place,
                          "nothing in this model moves; give a state a 'rate', or add coordinates");
    return TT_OK;
}

static tt_status read_force(tt_system *s, tt_lagrangian *l, const tt_node *force, tt_error *error)
{
    size_t index = 0;
    if (tt_names_find(&s->variable_names, force->key, &index) && index < l->n)
        return tt_read_expression(&s->scope, force, &l->applied[index], error);
    tt_suggestion suggestion = {.typed = force->key};
    for (size_t i = 0; i < l->n; i++)
        tt_suggestion_offer(&suggestion, s->variables[i].label.name);
    return tt_fail_at(error, force->key_place,
                      "there is no coordinate '%s' for a force to act on; %s", force->key,
                      tt_suggestion_hint(&suggestion));
}

static tt_status read_dynamics(tt_system *s, tt_lagrangian *l, tt_error *error)
{
    const tt_node *forces = tt_system_key(s, "forces");
    if (l->n > 0)
        TT_TRY(tt_read_expression(&s->scope, tt_system_key(s, "lagrangian"), &s->generator, error));
    TT_EACH_ITEM (force, forces)
        TT_TRY(read_force(s, l, force, error));
    TT_TRY(tt_read_rates(s, error));
    tt_system_freeze(s, l->applied, l->n);
    l->lagrangian = s->generator;
    s->forces = l->applied;
    s->force_count = l->n;
    return TT_OK;
}

/* Finds the momenta, and returns the energy. */
static tt_id legendre_transform(tt_graph *g, tt_lagrangian *l)
{
    tt_partials of = tt_partials_begin(g, &l->lagrangian, 1);
    tt_id twice_kinetic = TT_ZERO;
    for (size_t i = 0; i < l->n; i++) {
        l->momenta[i] = tt_partial(&of, l->lagrangian, l->velocities[i]);
        twice_kinetic = tt_add(g, twice_kinetic, tt_multiply(g, l->velocities[i], l->momenta[i]));
    }
    tt_partials_end(&of);
    return tt_subtract(g, twice_kinetic, l->lagrangian);
}

static void find_full_mass(tt_graph *g, tt_lagrangian *l)
{
    for (size_t i = 0; i < l->n; i++) {
        tt_derive(g, l->momenta, i + 1, l->velocities[i], l->mass.at[i]);
        for (size_t j = 0; j < i; j++)
            l->mass.at[j][i] = l->mass.at[i][j];
    }
}

static tt_status refuse_mass(tt_system *s, size_t i, size_t j, tt_error *error)
{
    const char *first = s->variables[j].label.name;
    const char *fault =
        i == j ? tt_system_print(s, "the mass of %s varies", first)
               : tt_system_print(s, "it couples %s and %s", first, s->variables[i].label.name);
    return tt_fail_at(error, tt_system_key(s, "lagrangian")->expression_place,
                      "beyond the limit of %d coordinates and states with a rate, the mass matrix "
                      "must be constant and diagonal; but %s",
                      TT_MOST_COUPLED, fault);
}

static tt_status find_diagonal_mass(tt_system *s, tt_lagrangian *l, tt_error *error)
{
    tt_partials of = tt_partials_begin(&s->graph, l->momenta, l->n);
    tt_status status = TT_OK;
    for (size_t j = 0; j < l->n && status == TT_OK; j++) {
        TT_DIAGONAL(l->mass, j) = tt_partial(&of, l->momenta[j], l->velocities[j]);
        if (tt_varies(&s->graph, TT_DIAGONAL(l->mass, j)))
            status = refuse_mass(s, j, j, error);
        for (size_t i = j + 1; i < l->n && status == TT_OK; i++)
            if (tt_partial(&of, l->momenta[i], l->velocities[j]) != TT_ZERO)
                status = refuse_mass(s, i, j, error);
    }
    tt_partials_end(&of);
    return status;
}

static tt_status read_lagrangian(tt_system *s, tt_error *error)
{
    tt_lagrangian *l = s->dynamics = tt_arena_alloc(&s->scope.arena, 1, sizeof *l);
    if (!l)
        return tt_fail_memory(error);
    s->model->meaning = "a system given by its Lagrangian";
    s->model->conventions = "coordinates are continuous, not wrapped; energy is q'.dL/dq' - L";
    if (has_only_states(s->file)) {
        s->model->meaning = "a system of first-order equations";
        s->model->conventions = "it has no Lagrangian, so its energy is 0";
    }
    TT_TRY(check_shape(s->file, error));
    TT_TRY(make_symbols(s, l, error));
    TT_TRY(add_state(s, l, error));
    TT_TRY(tt_read_inputs(s, error));
    TT_TRY(tt_read_definitions(s, error));
    TT_TRY(read_dynamics(s, l, error));
    const tt_id energy = legendre_transform(&s->graph, l);
    l->diagonal = l->n + s->rate_count > TT_MOST_COUPLED;
    if (l->diagonal)
        TT_TRY(find_diagonal_mass(s, l, error));
    else
        find_full_mass(&s->graph, l);
    return tt_read_outputs(s, energy, error);
}

static void write_lagrangian(const tt_node *file, tt_text *yaml)
{
    tt_yaml_add_line("  lagrangian:", tt_node_find(file, "lagrangian"), yaml);
}

const tt_formulation tt_lagrangian_formulation = {
    .keys = (const char *const[]){"coordinates", "lagrangian", "forces", NULL},
    .misplaced_key = "a model in coordinates; a body has 'potential' and 'loads'",
    .implied_names = ", where each coordinate x brings x_dot, x_0 and x_dot_0",
    .read = read_lagrangian,
    .check = tt_lagrangian_check,
    .emit = tt_lagrangian_emit,
    .methods = tt_lagrangian_methods,
    .rates = tt_lagrangian_rates,
    .defer = tt_lagrangian_defer,
    .cross = tt_lagrangian_cross,
    .write = write_lagrangian,
};
