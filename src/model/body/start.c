/* A body's start from its inputs, and whether those are possible. */
#include "model/body/body.h"

#include "expression/algebra.h"
#include "expression/rewrite.h"
#include "model/body/quaternion.h"

#include <string.h>

/* Of the trace. A flat plate is on the triangle inequality's edge, and its moments are rounded. */
#define INERTIA_SLACK 1e-5
/* Of the quaternion's length. Four typed digits are within it, and it is then normalized. */
#define LENGTH_SLACK 1e-3

static tt_id both(tt_graph *g, tt_id a, tt_id b)
{
    return tt_apply(g, TT_AND, a, b, TT_ZERO);
}

static tt_id is_positive(tt_graph *g, tt_id a)
{
    return tt_apply(g, TT_GREATER, a, TT_ZERO, TT_ZERO);
}

static tt_id is_within(tt_graph *g, tt_id a, tt_id b, double slack)
{
    const tt_id gap = tt_apply(g, TT_ABS, tt_subtract(g, a, b), TT_ZERO, TT_ZERO);
    return tt_apply(g, TT_AT_MOST, gap, tt_number(g, slack), TT_ZERO);
}

/* By its leading minors. */
tt_id tt_is_definite(tt_graph *g, const tt_id *matrix)
{
    tt_id minors[3];
    tt_cross_product(g, matrix, matrix + 3, minors);
    const tt_id first = is_positive(g, matrix[0]);
    const tt_id second = both(g, first, is_positive(g, minors[2]));
    return both(g, second, is_positive(g, tt_dot_product(g, minors, matrix + 6)));
}

/* The triangle inequality holds if tr J / 2 - J, the second moment of the mass, is not negative. */
tt_id tt_is_inertia(tt_graph *g, const tt_id *inertia)
{
    const tt_id trace = tt_add(g, tt_add(g, inertia[0], inertia[4]), inertia[8]);
    tt_id scaled[9];
    tt_id second_moment[9];
    for (size_t i = 0; i < 9; i++) {
        scaled[i] = tt_divide(g, inertia[i], trace);
        second_moment[i] =
            tt_subtract(g, tt_number(g, i % 4 == 0 ? 0.5 + INERTIA_SLACK : 0), scaled[i]);
    }
    tt_id holds = is_positive(g, trace);
    for (size_t i = 0; i < 3; i++)
        holds =
            both(g, holds,
                 is_within(g, scaled[3 * i + (i + 1) % 3], scaled[3 * ((i + 1) % 3) + i], 1e-12));
    holds = both(g, holds, tt_is_definite(g, scaled));
    return both(g, holds, tt_is_definite(g, second_moment));
}

void tt_body_derive_start(tt_system *s)
{
    static const size_t axes[TT_START_ANGLES] = {2, 0, 2, 2, 1, 0}; /* z-x-z, then z-y-x */
    tt_graph *g = &s->graph;
    tt_body *b = s->dynamics;
    const size_t first = s->variables[0].start;
    const size_t states = b->free ? TT_FREE_STATES : TT_PIVOT_STATES;
    for (size_t i = 0; i < states; i++)
        b->start[i] = tt_symbol(g, TT_INPUT, first + i);

    const tt_id scalar_part = tt_multiply(g, b->start[0], b->start[0]);
    b->start_length =
        tt_apply(g, TT_SQRT, tt_add(g, scalar_part, tt_dot_product(g, b->start + 1, b->start + 1)),
                 TT_ZERO, TT_ZERO);
    for (size_t i = 0; i < 4; i++)
        b->start[i] = tt_divide(g, b->start[i], b->start_length);
    for (size_t i = 0; i < TT_START_ANGLES; i++) {
        tt_id axis[3] = {TT_ZERO};
        tt_id turn[4];
        axis[axes[i]] = TT_ONE;
        tt_axis_angle(g, axis, tt_symbol(g, TT_INPUT, first + states + i), turn);
        tt_quaternion_product(g, b->start, turn, b->start);
    }

    memcpy(s->start_ids, b->start, states * sizeof(tt_id));

    /* Nothing but the loads uses the mass of a body on a pivot, where it may be 0. */
    b->conditions[TT_MASS_IS_POSSIBLE] = tt_apply(g, b->free ? TT_GREATER : TT_AT_LEAST,
                                                  b->written.properties.mass, TT_ZERO, TT_ZERO);
    b->conditions[TT_INERTIA_IS_POSSIBLE] = tt_is_inertia(g, s->scope.frames->inertia);
    b->conditions[TT_ATTITUDE_IS_POSSIBLE] = is_within(g, b->start_length, TT_ONE, LENGTH_SLACK);
    tt_body_choose_reference(s);
}

void tt_body_at_start(tt_system *s, tt_id *roots, size_t count)
{
    const tt_body *b = s->dynamics;
    const size_t first = s->model->moving_count - s->rate_count;
    tt_id values[TT_COUNT(b->symbols)];
    memcpy(values, b->start, sizeof b->start);
    tt_rotation_of(&s->graph, b->start, values + TT_FREE_STATES);
    tt_substitute(&s->graph, roots, count, (tt_substitution){b->symbols, values, TT_COUNT(values)});
    tt_substitute(&s->graph, roots, count,
                  (tt_substitution){s->variable_ids + first, s->start_ids + first, s->rate_count});
    tt_substitute(&s->graph, roots, count,
                  (tt_substitution){(tt_id[]){tt_symbol(&s->graph, TT_TIME, 0)}, NULL, 1});
}

static tt_status refuse_inertia(const tt_id *inertia, const double *values, tt_place place,
                                tt_error *error)
{
    return tt_fail_at(
        error, place,
        "no body has this inertia tensor, with the moments %g, %g, %g and the products %g, %g, %g; "
        "it must be symmetric, and each principal "
        "moment positive and no more than the sum of the other two",
        values[inertia[0]], values[inertia[4]], values[inertia[8]], values[inertia[1]],
        values[inertia[2]], values[inertia[5]]);
}

tt_status tt_body_check(tt_system *s, const double *inputs, const tt_place *places, double *values,
                        tt_error *error)
{
    if (!inputs)
        return TT_OK;
    const tt_body *b = s->dynamics;
    const tt_id mass = b->conditions[TT_MASS_IS_POSSIBLE];
    const tt_id inertia = b->conditions[TT_INERTIA_IS_POSSIBLE];
    const tt_id attitude = b->conditions[TT_ATTITUDE_IS_POSSIBLE];
    if (values[mass] == 0)
        return tt_fail_at(error, tt_place_to_blame(s, mass, places, b->mass_text->expression_place),
                          "the mass, %s, must be positive, but is %g", b->mass_text->expression,
                          values[b->written.properties.mass]);
    if (values[inertia] == 0)
        return refuse_inertia(
            s->scope.frames->inertia, values,
            tt_place_to_blame(s, inertia, places, b->inertia_texts[0]->expression_place), error);
    if (values[attitude] == 0)
        return tt_fail_at(error, tt_place_to_blame(s, attitude, places, s->file->place),
                          "the quaternion qw_0, qx_0, qy_0, qz_0 must have length 1, within %g, "
                          "but has length %g",
                          LENGTH_SLACK, values[b->start_length]);
    return TT_OK;
}
