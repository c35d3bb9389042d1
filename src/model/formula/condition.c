/* From a condition to its event function. */
#include "model/formula/formula.h"

#include "expression/algebra.h"
#include "expression/bounds.h"

#include <stdlib.h>

/* For a truth that only an event can change. */
static tt_id settled(tt_graph *g, tt_id truth)
{
    return tt_if(g, truth, tt_number(g, TT_VAST), tt_number(g, -TT_VAST));
}

/* Where a settled `guard` decides an and or an or, the other function need have no value. */
static tt_id guarded(tt_graph *g, tt_operation joint, tt_id guard, tt_id own, tt_id other)
{
    return joint == TT_AND ? tt_if(g, guard, other, own) : tt_if(g, guard, own, other);
}

/* TT_ZERO stands for a vertex that is no condition. */
static tt_id function_of(tt_graph *g, tt_id id, const tt_id *table)
{
    const tt_vertex v = tt_graph_at(g, id);
    const tt_id a = v.operands[0];
    const tt_id b = v.operands[1];
    if (!tt_varies(g, id))
        return settled(g, id);
    if (v.kind != TT_OPERATION)
        return TT_ZERO;
    switch (v.operation) {
    case TT_GREATER:
    case TT_AT_LEAST:
    case TT_LESS:
    case TT_AT_MOST: {
        const bool above = v.operation == TT_GREATER || v.operation == TT_AT_LEAST;
        const bool is_strict = v.operation == TT_GREATER || v.operation == TT_LESS;
        const tt_id gap = tt_subtract(g, above ? a : b, above ? b : a);
        return tt_varies(g, gap)
                   ? gap
                   : settled(g, tt_binary(g, is_strict ? TT_GREATER : TT_AT_LEAST, gap, TT_ZERO));
    }
    case TT_NOT:
        return tt_negate(g, table[a]);
    case TT_AND:
    case TT_OR:
        if (table[a] == TT_ZERO || table[b] == TT_ZERO)
            return TT_ZERO;
        if (!tt_varies(g, a))
            return guarded(g, v.operation, a, table[a], table[b]);
        if (!tt_varies(g, b))
            return guarded(g, v.operation, b, table[b], table[a]);
        return tt_binary(g, v.operation == TT_AND ? TT_MIN : TT_MAX, table[a], table[b]);
    case TT_IF:
        return table[b] == TT_ZERO || table[v.operands[2]] == TT_ZERO
                   ? TT_ZERO
                   : tt_if(g, a, table[b], table[v.operands[2]]);
    default:
        return TT_ZERO;
    }
}

static tt_status refuse(bool has_equality, const char *what, tt_place place, tt_error *error)
{
    if (has_equality)
        return tt_fail_at(error, place,
                          "%s cannot use == or != on what moves, since a motion passes through a "
                          "value and does not land on it; say from which side, with > or <",
                          what);
    return tt_fail_at(error, place,
                      "%s must compare the model's values, as in 'x > 1'; join comparisons with "
                      "and, or and not",
                      what);
}

tt_status tt_make_condition(tt_graph *g, tt_id truth, const char *what, tt_place place,
                            tt_condition *condition, tt_error *error)
{
    uint32_t *needed = tt_graph_count_uses(g, &truth, 1, NULL);
    tt_id *table = tt_graph_table(g, sizeof *table);
    bool has_equality = false;
    tt_id function = TT_ZERO;
    for (tt_id id = 0; needed && table && id <= truth; id++) {
        if (needed[id])
            function = table[id] = function_of(g, id, table);
        has_equality |=
            needed[id] && tt_varies(g, id) && (tt_is(g, id, TT_EQUAL) || tt_is(g, id, TT_UNEQUAL));
    }
    free(needed);
    free(table);
    TT_TRY(tt_graph_check(g, place, error));
    if (function == TT_ZERO || tt_graph_at(g, truth).kind == TT_NUMBER ||
        tt_graph_at(g, truth).kind == TT_INPUT)
        return refuse(has_equality, what, place, error);
    *condition = (tt_condition){tt_binary(g, TT_UNEQUAL, truth, TT_ZERO), function};
    return TT_OK;
}
