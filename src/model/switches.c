#include "model/switches.h"

#include "expression/algebra.h"
#include "expression/curves.h"
#include "expression/rewrite.h"

#include <math.h>
#include <stdlib.h>

enum {
    DEEPEST_BRANCH = 4 /* to which an argument's own choices are followed */
};

tt_id tt_add_discrete(tt_graph *g, tt_discretes *d, tt_id start)
{
    d->too_many |= d->count == TT_MOST_DISCRETES;
    if (d->too_many)
        return TT_ZERO;
    d->starts[d->count] = start;
    return tt_symbol(g, TT_DISCRETE, d->count++);
}

/* ---- Freezing ---- */

typedef struct freezing {
    tt_discretes *discretes;
    bool is_energy;
} freezing;

/* Whether `larger` is above `smaller`. */
static tt_id side_of(tt_graph *g, const freezing *f, tt_id larger, tt_id smaller, bool jumps)
{
    tt_discretes *d = f->discretes;
    const tt_id gap = tt_subtract(g, larger, smaller);
    if (!tt_varies(g, gap))
        return tt_binary(g, TT_GREATER, gap, TT_ZERO);
    size_t k = 0;
    while (k < d->switch_count && d->switches[k].gap != gap)
        k++;
    d->too_many |= k == TT_MOST_SWITCHES;
    if (d->too_many)
        return TT_ZERO;
    if (k == d->switch_count)
        d->switches[d->switch_count++] = (tt_switch){gap, .side = tt_add_discrete(g, d, TT_ZERO)};
    d->switches[k].jumps |= jumps && f->is_energy;
    return d->switches[k].side;
}

/* A step would pass over a brief pulse in a curve of the time, so it is split at the knots. The
 * curve's spare operand tells it the switch's side. */
static tt_id locate_knots(tt_graph *g, const freezing *f, int code, tt_id argument, tt_id second)
{
    const int number = code / TT_CURVE_NUMBER;
    const bool of_time = (tt_graph_at(g, argument).uses & ~TT_USES_INPUTS) == TT_USES_TIME;
    if (of_time && second == TT_ZERO && !(code & TT_CURVE_IS_GRID) && number % 2 == 0) {
        const tt_id zigzag = tt_curve(g, (number + 1) * TT_CURVE_NUMBER, argument, TT_ZERO);
        second = tt_add(g, TT_ONE, side_of(g, f, zigzag, TT_ZERO, false));
    }
    return tt_curve(g, code, argument, second);
}

/* abs has two switches, so that a member at rest on its kink feels no force from it. */
static tt_id freeze_one(tt_graph *g, tt_id id, const tt_id *operands, void *context)
{
    const tt_vertex v = tt_graph_at(g, id);
    const tt_id a = operands[0];
    const tt_id b = operands[1];
    if (v.kind != TT_OPERATION || !(tt_varies(g, a) || tt_varies(g, b)))
        return tt_rebuild(g, id, operands);
    switch (v.operation) {
    case TT_GREATER:
        return side_of(g, context, a, b, true);
    case TT_LESS:
        return side_of(g, context, b, a, true);
    case TT_AT_MOST:
        return tt_unary(g, TT_NOT, side_of(g, context, a, b, true));
    case TT_AT_LEAST:
        return tt_unary(g, TT_NOT, side_of(g, context, b, a, true));
    case TT_MAX:
        return tt_if(g, side_of(g, context, a, b, false), a, b);
    case TT_MIN:
        return tt_if(g, side_of(g, context, b, a, false), a, b);
    case TT_CURVE:
        return locate_knots(g, context, tt_curve_code(g, v), a, b);
    case TT_ABS: {
        const tt_id positive = side_of(g, context, a, TT_ZERO, false);
        return tt_multiply(g, tt_subtract(g, positive, side_of(g, context, TT_ZERO, a, false)), a);
    }
    default:
        return tt_rebuild(g, id, operands);
    }
}

static tt_id and_also(tt_graph *g, tt_id a, tt_id b)
{
    return a == TT_ONE ? tt_binary(g, TT_UNEQUAL, b, TT_ZERO) : tt_binary(g, TT_AND, a, b);
}

static void or_else(tt_graph *g, tt_id *matters, tt_id reason)
{
    if (*matters == TT_ZERO || reason == TT_ONE)
        *matters = reason;
    else if (*matters != TT_ONE && *matters != reason && reason != TT_ZERO)
        *matters = tt_binary(g, TT_OR, *matters, reason);
}

static void pass_to_operands(tt_graph *g, tt_vertex v, tt_id own, tt_id *matters)
{
    const tt_id first = v.operands[0];
    const bool chooses = v.operation == TT_IF || v.operation == TT_AND || v.operation == TT_OR;
    for (size_t i = 0; i < tt_operand_count(v); i++) {
        const bool if_false = v.operation == TT_OR || i == 2;
        const bool always = i == 0 || !chooses || tt_varies(g, first);
        or_else(g, &matters[v.operands[i]],
                always ? own : and_also(g, own, if_false ? tt_unary(g, TT_NOT, first) : first));
    }
}

/* A switch in a branch that is not taken need not be located, and its gap may have no value. Every
 * gap is older than its side, so one pass down the graph reaches switches within switches. */
static void find_what_matters(tt_graph *g, tt_discretes *d, const tt_id *roots, size_t count)
{
    tt_id *matters = tt_graph_table(g, sizeof *matters);
    for (size_t i = 0; matters && i < count; i++)
        matters[roots[i]] = TT_ONE;
    size_t k = d->switch_count;
    for (tt_id id = matters && !g->too_large ? (tt_id)g->count : 0; id-- > 0;) {
        if (k > 0 && d->switches[k - 1].side == id) {
            tt_switch *s = &d->switches[--k];
            or_else(g, &s->matters, matters[id]);
            or_else(g, &matters[s->gap], matters[id]);
        }
        if (matters[id] != TT_ZERO)
            pass_to_operands(g, tt_graph_at(g, id), matters[id], matters);
    }
    free(matters);
}

void tt_freeze(tt_graph *g, tt_discretes *d, tt_id *roots, size_t count, bool is_energy)
{
    if (!tt_has_switch(g, roots, count))
        return;
    tt_rewrite(g, roots, count, freeze_one, &(freezing){d, is_energy});
    find_what_matters(g, d, roots, count);
}

/* ---- Continuing a branch ---- */

/* Whether the motion is past some switch that could have kept this argument in its domain. */
static tt_id has_overshot(tt_graph *g, const tt_discretes *d, tt_id argument)
{
    const uint64_t uses = tt_graph_at(g, argument).uses | TT_USES_INPUTS;
    tt_id overshot = TT_ZERO;
    for (const tt_switch *s = d->switches; s < d->switches + d->switch_count; s++) {
        if (tt_graph_at(g, s->gap).uses & ~uses)
            continue;
        const tt_id differs =
            tt_binary(g, TT_UNEQUAL, tt_unary(g, TT_POSITIVE_SIGN, s->gap), s->side);
        or_else(g, &overshot, and_also(g, s->matters, differs));
    }
    return overshot;
}

/* A branch that is 0 stays a plain 0, which derivatives can then simplify away. */
static tt_id continued(tt_graph *g, const tt_discretes *d, tt_id argument, bool is_sine, int depth)
{
    const tt_vertex v = tt_graph_at(g, argument);
    if (!tt_varies(g, argument) || (!is_sine && tt_is_sum_of_squares(g, argument)))
        return argument;
    if (tt_is(g, argument, TT_IF) && depth < DEEPEST_BRANCH) {
        const tt_id yes = continued(g, d, v.operands[1], is_sine, depth + 1);
        return tt_if(g, v.operands[0], yes, continued(g, d, v.operands[2], is_sine, depth + 1));
    }
    const tt_id overshot = has_overshot(g, d, argument);
    if (overshot == TT_ZERO)
        return argument;
    const tt_id within =
        is_sine ? tt_binary(g, TT_MAX, tt_binary(g, TT_MIN, argument, TT_ONE), tt_number(g, -1))
                : tt_unary(g, TT_ABS, argument);
    return tt_if(g, overshot, within, argument);
}

static tt_id continue_one(tt_graph *g, tt_id id, const tt_id *operands, void *context)
{
    const tt_discretes *const *d = context;
    const tt_vertex v = tt_graph_at(g, id);
    const tt_vertex exponent = tt_graph_at(g, operands[1]);
    const bool is_whole = exponent.kind == TT_NUMBER && exponent.number == floor(exponent.number);
    const bool is_sine = v.operation == TT_ASIN || v.operation == TT_ACOS;
    if (v.kind != TT_OPERATION ||
        !(is_sine || v.operation == TT_SQRT || v.operation == TT_LOG || v.operation == TT_LOG10 ||
          (v.operation == TT_POWER && !is_whole)))
        return tt_rebuild(g, id, operands);
    return tt_binary(g, v.operation, continued(g, *d, operands[0], is_sine, 0), operands[1]);
}

void tt_continue_branches(tt_graph *g, const tt_discretes *d, tt_id *roots, size_t count)
{
    if (d->switch_count > 0)
        tt_rewrite(g, roots, count, continue_one, (void *)&d);
}
