/* Finding a mass matrix that is singular everywhere, by evaluating it at a few points. */
#include "model/lagrangian/lagrangian.h"

#include <math.h>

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

static bool is_negligible(entry e)
{
    return isfinite(e.value) && fabs(e.value) <= ROUNDING * e.size;
}

/* The first coordinate whose column depends on those before it, or n if none does. */
static size_t dependent_column(const tt_lagrangian *l, const double *values)
{
    entry rows[TT_MOST_COUPLED][TT_MOST_COUPLED] = {0};
    bool used[TT_MOST_COUPLED] = {false};
    for (size_t i = 0; i < l->n; i++)
        for (size_t j = 0; j < l->n; j++)
            rows[i][j] = (entry){values[l->mass.at[i][j]], fabs(values[l->mass.at[i][j]])};
    for (size_t k = 0; k < l->n; k++) {
        size_t pivot = l->n;
        for (size_t i = 0; i < l->n; i++)
            if (!used[i] && !is_negligible(rows[i][k]) &&
                (pivot == l->n || fabs(rows[i][k].value) > fabs(rows[pivot][k].value)))
                pivot = i;
        if (pivot == l->n)
            return k;
        used[pivot] = true;
        for (size_t i = 0; i < l->n; i++) {
            const double factor = used[i] ? 0 : rows[i][k].value / rows[pivot][k].value;
            for (size_t j = k + 1; j < l->n; j++) {
                rows[i][j].value -= factor * rows[pivot][j].value;
                rows[i][j].size += fabs(factor) * rows[pivot][j].size;
            }
        }
    }
    return l->n;
}

static size_t massless_coordinate(const tt_lagrangian *l, const double *values)
{
    size_t i = 0;
    while (i < l->n && values[TT_DIAGONAL(l->mass, i)] != 0)
        i++;
    return i;
}

static tt_status refuse_singular(const tt_system *s, size_t column, const double *values,
                                 bool by_values, tt_error *error)
{
    const tt_lagrangian *l = s->dynamics;
    bool empty = true;
    for (size_t i = 0; i < l->n && !l->diagonal; i++)
        empty &= values[l->mass.at[i][column]] == 0;
    const char *name = s->variables[column].label.name;
    return tt_fail_at(
        error, tt_system_key(s, "lagrangian")->expression_place,
        "the mass matrix is singular%s: %s_dot %s", by_values ? " with the study's values" : "",
        name,
        empty ? "has no kinetic energy; the Lagrangian must be at least quadratic in each velocity"
              : "enters only in a fixed combination with earlier velocities; remove a coordinate, "
                "or give it inertia");
}

tt_status tt_lagrangian_check(tt_system *s, const double *inputs, const tt_place *places,
                              double *values, tt_error *error)
{
    (void)places;
    const tt_lagrangian *l = s->dynamics;
    size_t column = 0;
    for (size_t point = POINTS; point-- > 0;) {
        evaluate_at(s, inputs, point, values);
        column = l->diagonal ? massless_coordinate(l, values) : dependent_column(l, values);
        if (column == l->n)
            return TT_OK;
    }
    return refuse_singular(s, column, values, inputs != NULL, error);
}
