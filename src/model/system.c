#include "model/system.h"

#include "expression/algebra.h"
#include "expression/rewrite.h"
#include "host/kernel.h"

#include <math.h>
#include <stdlib.h>

void tt_system_free(tt_system *s)
{
    tt_scope_free(&s->scope);
    tt_graph_free(&s->graph);
}

void tt_state_rates(tt_system *s, tt_id *rates)
{
    s->formulation->rates(s, rates);
    for (size_t j = 0; j < s->rate_count; j++)
        rates[s->model->moving_count - s->rate_count + j] = s->state_rates[j];
}

tt_id tt_with_direction(tt_system *s, tt_id id)
{
    return s->direction == TT_ONE ? id : tt_multiply(&s->graph, s->direction, id);
}

void tt_system_freeze(tt_system *s, tt_id *forces, size_t count)
{
    tt_graph *g = &s->graph;
    const struct {
        tt_id *ids;
        size_t count;
    } parts[] = {{&s->generator, 1}, {forces, count}, {s->state_rates, s->rate_count}};
    for (size_t i = 0; i < TT_COUNT(parts); i++)
        tt_freeze(g, s->discretes, parts[i].ids, parts[i].count, i == 0);
    s->moves_smoothly = true;
    for (size_t i = 0; i < TT_COUNT(parts); i++) {
        tt_continue_branches(g, s->discretes, parts[i].ids, parts[i].count);
        s->has_jump |= tt_has_switch(g, parts[i].ids, parts[i].count);
        s->moves_smoothly &= tt_is_smooth(g, parts[i].ids, parts[i].count);
    }
}

tt_status tt_system_check_size(const tt_system *s, tt_place place, tt_error *error)
{
    if (s->discretes->too_many)
        return tt_fail_at(error, place,
                          "this is beyond the limit of %d switches, or of %d with the events' "
                          "columns; a comparison, min or max is one, and abs or sign two",
                          TT_MOST_SWITCHES, TT_MOST_DISCRETES);
    return tt_graph_check(&s->graph, place, error);
}

tt_place tt_place_to_blame(tt_system *s, tt_id condition, const tt_place *places,
                           tt_place otherwise)
{
    uint32_t *needed = places ? tt_graph_count_uses(&s->graph, &condition, 1, NULL) : NULL;
    tt_place place = otherwise;
    for (tt_id id = condition + 1; needed && id-- > 0;) {
        const tt_vertex v = tt_graph_at(&s->graph, id);
        if (needed[id] && v.kind == TT_INPUT && places[v.index].file)
            place = places[v.index];
    }
    free(needed);
    return place;
}

/* An input that varies is NaN, and so is every vertex that depends on it. */
static void evaluate_at_start(const tt_system *s, const double *inputs, double *values)
{
    const tt_vertex start = tt_graph_at(&s->graph, s->start_time);
    for (tt_id id = 0; id < s->graph.count; id++) {
        const tt_vertex v = tt_graph_at(&s->graph, id);
        if (v.kind == TT_INPUT)
            values[id] = inputs[v.index];
        if (v.kind == TT_TIME)
            values[id] = start.kind == TT_NUMBER ? start.number : (double)NAN;
    }
    for (size_t i = 0; i < s->model->state_count; i++)
        values[s->variable_ids[i]] = inputs[s->variables[i].start];
    tt_graph_evaluate(&s->graph, values);
}

static tt_status check_requirements(tt_system *s, const double *values, const tt_place *places,
                                    tt_error *error)
{
    const tt_node *requirements = tt_system_key(s, "require");
    const tt_id *id = s->requirement_ids;
    TT_EACH_ITEM (requirement, requirements) {
        const tt_id condition = *id++;
        const tt_place place = requirement->expression_place;
        if (values[condition] == 0) /* a built-in model has no lines to point at */
            return tt_fail_at(error,
                              place.line ? place : tt_place_to_blame(s, condition, places, place),
                              "the model requires %s, which the study's values do not meet",
                              requirement->expression);
    }
    return TT_OK;
}

tt_status tt_system_check(tt_system *s, const double *inputs, const tt_place *places,
                          tt_error *error)
{
    double *values = tt_graph_table(&s->graph, sizeof *values);
    if (!values)
        return tt_fail_memory(error);
    tt_status status = TT_OK;
    if (inputs) {
        evaluate_at_start(s, inputs, values);
        status = check_requirements(s, values, places, error);
    }
    if (status == TT_OK)
        status = s->formulation->check(s, inputs, places, values, error);
    free(values);
    return status;
}

static tt_id drop_zero_inputs(tt_graph *g, tt_id id, const tt_id *operands, void *context)
{
    const double *const *inputs = context;
    const tt_vertex v = tt_graph_at(g, id);
    return v.kind == TT_INPUT && *inputs && (*inputs)[v.index] == 0 ? TT_ZERO
                                                                    : tt_rebuild(g, id, operands);
}

bool tt_system_depends_on_velocity(tt_system *s, const double *inputs)
{
    tt_id forces[TT_MOST_COORDINATES];
    for (size_t i = 0; i < s->force_count; i++)
        forces[i] = s->forces[i];
    tt_rewrite(&s->graph, forces, s->force_count, drop_zero_inputs, (void *)&inputs);
    return s->rate_count > 0 || s->model->changes_mass ||
           (tt_uses(&s->graph, forces, s->force_count) & TT_USES_VELOCITIES);
}

bool tt_system_is_conservative(tt_system *s, const double *inputs)
{
    tt_id power = s->power;
    tt_rewrite(&s->graph, &power, 1, drop_zero_inputs, (void *)&inputs);
    bool sets = false;
    for (size_t k = 0; k < s->model->event_count; k++)
        sets |= tt_node_find(s->event_nodes[k], "set") != NULL;
    return power == TT_ZERO && s->rate_count == 0 && !sets;
}

bool tt_system_is_smooth(tt_system *s, size_t variable)
{
    return s->moves_smoothly && tt_is_smooth(&s->graph, &s->variable_ids[variable], 1);
}

tt_status tt_system_set_methods(tt_system *s, const tt_method *methods, size_t count,
                                const char *source, const char *folder, const tt_kernel_form *forms,
                                tt_error *error)
{
    tt_method *copies = tt_arena_alloc(s->arena, count, sizeof *copies);
    tt_kernel *kernels = tt_arena_alloc(s->arena, count, sizeof *kernels);
    if (!copies || !kernels)
        return tt_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const tt_kernel_form form =
            forms && forms[i].name ? forms[i] : (tt_kernel_form){.name = methods[i].name};
        kernels[i].block = form.block;
        kernels[i].model = source;
        kernels[i].curves = (tt_curves){s->graph.curves, s->curve_size};
        kernels[i].source = tt_system_print(s, "%s/%s.h", folder, form.name);
        copies[i] = methods[i];
        copies[i].kernel = &kernels[i];
    }
    s->model->methods = copies;
    s->model->method_count = count;
    return TT_OK;
}
