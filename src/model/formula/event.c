/* A condition as an event function: a continuous number that is above 0 just where the condition
 * holds, so that a root finder can locate the crossing and a search can tell how near it is. */
#include "expression/algebra.h"
#include "model/formula/formula.h"

#include <float.h>
#include <stdlib.h>

/* The event functions of a condition, and of its opposite. */
typedef struct event_pair {
    bool known;
    tt_id holds, fails;
} event_pair;

/* Above 0 where `gap` is 0 too, by as little as both precisions can hold. */
static tt_id or_equal(tt_graph *g, tt_id gap)
{
    return tt_apply(g, TT_IF, gap, gap, tt_number(g, (double)FLT_MIN));
}

static event_pair exceeding(tt_graph *g, tt_id larger, tt_id smaller)
{
    const tt_id gap = tt_subtract(g, larger, smaller);
    return (event_pair){true, gap, or_equal(g, tt_negate(g, gap))};
}

static event_pair opposite(event_pair m)
{
    return (event_pair){m.known, m.fails, m.holds};
}

static event_pair both(tt_graph *g, event_pair a, event_pair b)
{
    const tt_id holds = tt_apply(g, TT_MIN, a.holds, b.holds, TT_ZERO);
    return (event_pair){a.known && b.known, holds, tt_apply(g, TT_MAX, a.fails, b.fails, TT_ZERO)};
}

static event_pair either_by(tt_graph *g, tt_id choice, event_pair yes, event_pair no)
{
    const tt_id holds = tt_apply(g, TT_IF, choice, yes.holds, no.holds);
    return (event_pair){yes.known && no.known, holds,
                        tt_apply(g, TT_IF, choice, yes.fails, no.fails)};
}

static event_pair event_pair_of(tt_graph *g, tt_vertex v, const event_pair *table)
{
    const tt_id a = v.operands[0];
    const tt_id b = v.operands[1];
    switch (v.operation) {
    case TT_GREATER:
        return exceeding(g, a, b);
    case TT_LESS:
        return exceeding(g, b, a);
    case TT_AT_MOST:
        return opposite(exceeding(g, a, b));
    case TT_AT_LEAST:
        return opposite(exceeding(g, b, a));
    case TT_NOT:
        return opposite(table[a]);
    case TT_AND:
        return both(g, table[a], table[b]);
    case TT_OR:
        return opposite(both(g, opposite(table[a]), opposite(table[b])));
    case TT_IF:
        return either_by(g, a, table[b], table[v.operands[2]]);
    default:
        return (event_pair){0};
    }
}

static tt_status find_event_function(tt_graph *g, tt_id condition, tt_place place, tt_id *event,
                                     tt_error *error)
{
    uint32_t *needed = tt_graph_count_uses(g, &condition, 1, NULL);
    event_pair *table = tt_graph_table(g, sizeof *table);
    bool has_equality = false;
    event_pair found = {0};
    for (tt_id id = 0; needed && table && id <= condition; id++) {
        const tt_vertex v = tt_graph_at(g, id);
        if (!needed[id] || v.kind != TT_OPERATION)
            continue;
        found = table[id] = event_pair_of(g, v, table);
        has_equality |= v.operation == TT_EQUAL || v.operation == TT_UNEQUAL;
    }
    free(needed);
    free(table);
    TT_TRY(tt_graph_check(g, place, error));
    *event = found.holds;
    if (found.known)
        return TT_OK;
    if (has_equality)
        return tt_fail_at(error, place,
                          "stop cannot use == or !=, since a motion passes through a value and "
                          "does not land on it; say from which side, with > or <");
    return tt_fail_at(error, place,
                      "stop must compare the model's values, as in 'x > 1'; join comparisons with "
                      "and, or and not");
}

/* Alternatives are monitored apart, or one that lingers near 0 would hide another's approach. */
static tt_status add_alternatives(tt_formulas *formulas, tt_id event, tt_place place,
                                  tt_error *error)
{
    tt_graph *g = &formulas->graph;
    bool *is_alternative = tt_graph_table(g, sizeof *is_alternative);
    if (!is_alternative)
        return tt_fail_memory(error);
    is_alternative[event] = true;
    tt_status status = TT_OK;
    for (tt_id id = event + 1; status == TT_OK && id-- > 0;) {
        const tt_vertex v = tt_graph_at(g, id);
        if (is_alternative[id] && tt_is(g, id, TT_MAX))
            is_alternative[v.operands[0]] = is_alternative[v.operands[1]] = true;
        else if (is_alternative[id])
            status = tt_formulas_add_signal(formulas, id, place, error);
    }
    free(is_alternative);
    return status;
}

/* The directions in which the event function may move when a vertex rises. */
enum {
    RISES = 1,
    FALLS = 2
};

static unsigned passed_to_operands(tt_operation operation, unsigned directions)
{
    if (operation == TT_NEGATE)
        return directions == RISES ? FALLS : directions == FALLS ? RISES : directions;
    const bool keeps =
        operation == TT_ADD || operation == TT_MIN || operation == TT_MAX || operation == TT_IF;
    return keeps ? directions : RISES | FALLS;
}

/* What is 0 where this vertex may give the event function a sharp peak; or TT_ZERO. */
static tt_id kink_of(tt_graph *g, tt_vertex v, unsigned directions)
{
    const tt_id a = v.operands[0];
    const tt_id b = v.operands[1];
    const bool is_square = v.operation == TT_MULTIPLY && a == b;
    if ((v.operation == TT_ABS || v.operation == TT_POWER || is_square) && (directions & FALLS))
        return a;
    if ((v.operation == TT_MIN && (directions & RISES)) ||
        (v.operation == TT_MAX && (directions & FALLS)))
        return tt_subtract(g, a, b);
    return TT_ZERO;
}

/* A signal is monitored only as it rises through 0, so each comes with its negative. */
static tt_status add_kinks(tt_formulas *formulas, tt_id event, tt_place place, tt_error *error)
{
    tt_graph *g = &formulas->graph;
    unsigned *directions = tt_graph_table(g, sizeof *directions);
    if (!directions)
        return tt_fail_memory(error);
    directions[event] = RISES;
    for (tt_id id = event + 1; id-- > 0;) {
        const tt_vertex v = tt_graph_at(g, id);
        if (!directions[id] || v.kind != TT_OPERATION)
            continue;
        for (size_t i = 0; i < tt_operand_count(v); i++)
            directions[v.operands[i]] |= passed_to_operands(v.operation, directions[id]);
        const tt_id kink = kink_of(g, v, directions[id]);
        if (!tt_varies(g, kink))
            continue;
        if (tt_formulas_add_signal(formulas, kink, place, error) != TT_OK ||
            tt_formulas_add_signal(formulas, tt_negate(g, kink), place, error) != TT_OK) {
            free(directions);
            return TT_INPUT_ERROR;
        }
        formulas->kink_count += 2;
    }
    free(directions);
    return TT_OK;
}

tt_status tt_formulas_stop(tt_formulas *formulas, tt_id condition, tt_place place, tt_error *error)
{
    tt_id event = TT_ZERO;
    TT_TRY(find_event_function(&formulas->graph, condition, place, &event, error));
    TT_TRY(add_alternatives(formulas, event, place, error));
    return add_kinks(formulas, event, place, error);
}
