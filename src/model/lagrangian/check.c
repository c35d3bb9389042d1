/* Faults that would spoil every member, found by evaluating the model at a few points. */
#include "model/body/system.h"
#include "model/lagrangian/system.h"

#include <math.h>
#include <stdlib.h>

enum {
    POINTS = 8
};

/* What elimination leaves of an entry that should have cancelled. */
#define ROUNDING 1e-13

/* Numbers between 0.05 and 0.95 with no pattern that a model could share. */
static double arbitrary(size_t point, size_t symbol)
{
    return 0.05 + 0.9 * fmod(sqrt((double)(2 + 4 * symbol)) * (double)(7 + 11 * point), 1);
}

/* The later points are spread widely, for models that make sense only far from the origin. */
static void evaluate_at(const tt_system *s, const double *inputs, size_t point, double *values)
{
    static const double scales[POINTS] = {1, 1, 1, -1, 10, -10, 1e4, 1e-3};
    for (tt_id id = 0; id < s->graph.count; id++) {
        const tt_vertex v = tt_graph_at(&s->graph, id);
        if (v.kind == TT_INPUT && inputs && !isnan(inputs[v.index]))
            values[id] = inputs[v.index];
        else if (v.kind != TT_NUMBER && v.kind != TT_OPERATION)
            values[id] = arbitrary(point, id) * (v.kind == TT_INPUT ? 1 : scales[point]);
    }
    tt_graph_evaluate(&s->graph, values);
}

typedef struct entry {
    double value;
    double size; /* of all that has been added into it */
} entry;

static bool is_nothing(entry e)
{
    return isfinite(e.value) && fabs(e.value) <= ROUNDING * e.size;
}

/* The first coordinate whose column depends on those before it, or n if none does. */
static size_t dependent_column(const tt_system *s, const double *values)
{
    entry rows[TT_MOST_COORDINATES][TT_MOST_COORDINATES] = {0};
    bool used[TT_MOST_COORDINATES] = {false};
    for (size_t i = 0; i < s->n; i++)
        for (size_t j = 0; j < s->n; j++)
            rows[i][j] = (entry){values[s->mass[i][j]], fabs(values[s->mass[i][j]])};
    for (size_t k = 0; k < s->n; k++) {
        size_t pivot = s->n;
        for (size_t i = 0; i < s->n; i++)
            if (!used[i] && !is_nothing(rows[i][k]) &&
                (pivot == s->n || fabs(rows[i][k].value) > fabs(rows[pivot][k].value)))
                pivot = i;
        if (pivot == s->n)
            return k;
        used[pivot] = true;
        for (size_t i = 0; i < s->n; i++) {
            const double factor = used[i] ? 0 : rows[i][k].value / rows[pivot][k].value;
            for (size_t j = k + 1; j < s->n; j++) {
                rows[i][j].value -= factor * rows[pivot][j].value;
                rows[i][j].size += fabs(factor) * rows[pivot][j].size;
            }
        }
    }
    return s->n;
}

static tt_status refuse_singular(const tt_system *s, size_t column, const double *values,
                                 bool by_values, tt_error *error)
{
    bool empty = true;
    for (size_t i = 0; i < s->n; i++)
        empty &= values[s->mass[i][column]] == 0;
    const char *name = s->text->coordinates.items[column].name;
    return tt_fail_at(
        error, s->text->lagrangian.place, "the mass matrix is singular%s: %s_dot %s",
        by_values ? " with the study's values" : "", name,
        empty ? "has no kinetic energy; the Lagrangian must be at least quadratic in each velocity"
              : "enters only in a fixed combination with earlier velocities; remove a coordinate, "
                "or give it inertia");
}

static tt_status check_mass(const tt_system *s, const double *inputs, double *values,
                            tt_error *error)
{
    size_t column = 0;
    for (size_t point = POINTS; point-- > 0;) {
        evaluate_at(s, inputs, point, values);
        column = dependent_column(s, values);
        if (column == s->n)
            return TT_OK;
    }
    return refuse_singular(s, column, values, inputs != NULL, error);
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

/* A built-in model has no lines to point at. */
static tt_status refuse_requirement(tt_system *s, size_t index, const tt_place *places,
                                    tt_error *error)
{
    const tt_phrase *requirement = &s->text->requirements.items[index];
    tt_place place = requirement->place;
    if (place.line == 0)
        place = tt_place_to_blame(s, s->requirements[index], places, place);
    return tt_fail_at(error, place, "the model requires %s, which the study's values do not meet",
                      requirement->text);
}

/* An input that varies is NaN, and so is any requirement whose truth depends on it. */
static tt_status check_requirements(tt_system *s, const double *inputs, const tt_place *places,
                                    double *values, tt_error *error)
{
    const size_t starts = s->text->parameters.count;
    for (tt_id id = 0; id < s->graph.count; id++) {
        const tt_vertex v = tt_graph_at(&s->graph, id);
        const size_t input =
            v.index + (v.kind == TT_INPUT ? 0 : starts) + (v.kind == TT_VELOCITY ? s->n : 0);
        if (v.kind == TT_INPUT || (!s->body && (v.kind == TT_POSITION || v.kind == TT_VELOCITY)))
            values[id] = inputs[input];
    }
    tt_graph_evaluate(&s->graph, values);
    for (size_t i = 0; i < s->text->requirements.count; i++)
        if (values[s->requirements[i]] == 0)
            return refuse_requirement(s, i, places, error);
    return TT_OK;
}

tt_status tt_system_check(tt_system *s, const double *inputs, const tt_place *places,
                          tt_error *error)
{
    double *values = tt_graph_table(&s->graph, sizeof *values);
    if (!values)
        return tt_fail_memory(error);
    tt_status status = inputs ? check_requirements(s, inputs, places, values, error) : TT_OK;
    if (status == TT_OK)
        status = !s->body ? check_mass(s, inputs, values, error)
                 : inputs ? tt_body_check(s, values, places, error)
                          : TT_OK;
    free(values);
    return status;
}
