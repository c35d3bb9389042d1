#include "expression/bounds.h"

#include "expression/algebra.h"
#include "expression/curves.h"
#include "support/units.h"

#include <math.h>
#include <stdlib.h>

static tt_bounds between(tt_id low, tt_id high)
{
    return (tt_bounds){low, high, TT_ZERO};
}

static bool is_point(tt_bounds a)
{
    return a.low == a.high;
}

static tt_bounds hull(tt_graph *g, tt_bounds a, tt_bounds b)
{
    const tt_id low = a.low == b.low ? a.low : tt_binary(g, TT_MIN, a.low, b.low);
    return between(low, a.high == b.high ? a.high : tt_binary(g, TT_MAX, a.high, b.high));
}

static tt_bounds spanning(tt_graph *g, tt_id a, tt_id b)
{
    return hull(g, between(a, a), between(b, b));
}

static tt_bounds either(tt_graph *g, tt_id condition, tt_bounds yes, tt_bounds no)
{
    const tt_id low = tt_if(g, condition, yes.low, no.low);
    return between(low, tt_if(g, condition, yes.high, no.high));
}

/* Where the condition holds, the value may jump to anything within plus and minus `size`. */
static tt_bounds unless_jumping(tt_graph *g, tt_id condition, double size, tt_bounds otherwise)
{
    const tt_id most = tt_number(g, size);
    tt_bounds result = either(g, condition, between(tt_negate(g, most), most), otherwise);
    result.jumps = condition;
    return result;
}

static tt_id holds_zero(tt_graph *g, tt_bounds a)
{
    const tt_id below = tt_binary(g, TT_AT_MOST, a.low, TT_ZERO);
    return tt_binary(g, TT_AND, below, tt_binary(g, TT_AT_LEAST, a.high, TT_ZERO));
}

/* ---- Arithmetic ---- */

static tt_bounds rising(tt_graph *g, tt_operation operation, tt_bounds a, tt_bounds b)
{
    const tt_id low = tt_binary(g, operation, a.low, b.low);
    return between(low, tt_binary(g, operation, a.high, b.high));
}

static tt_bounds reversed(tt_bounds a)
{
    return between(a.high, a.low);
}

static tt_bounds increasing(tt_graph *g, tt_operation operation, tt_bounds a)
{
    return rising(g, operation, a, between(TT_ZERO, TT_ZERO));
}

static tt_bounds magnitude(tt_graph *g, tt_bounds a)
{
    const tt_bounds negative = increasing(g, TT_NEGATE, reversed(a));
    const tt_bounds larger = rising(g, TT_MAX, a, negative);
    return between(tt_binary(g, TT_MAX, larger.low, TT_ZERO), larger.high);
}

/* A box may reach outside a function's domain where the motion does not. */
static tt_bounds within(tt_graph *g, tt_bounds a, double least, double most)
{
    const tt_id low = tt_binary(g, TT_MAX, a.low, tt_number(g, least));
    return between(low, isinf(most) ? a.high : tt_binary(g, TT_MIN, a.high, tt_number(g, most)));
}

/* For an operation that is monotone in each operand, though in no known direction. */
static tt_bounds corners(tt_graph *g, tt_operation operation, tt_bounds a, tt_bounds b)
{
    const tt_bounds same = rising(g, operation, a, b);
    const tt_bounds crosswise = rising(g, operation, a, reversed(b));
    const tt_bounds first = spanning(g, same.low, same.high);
    return is_point(a) || is_point(b) ? first
                                      : hull(g, first, spanning(g, crosswise.low, crosswise.high));
}

static tt_bounds product(tt_graph *g, tt_vertex v, tt_bounds a, tt_bounds b)
{
    if (v.operands[0] == v.operands[1]) {
        const tt_bounds size = magnitude(g, a);
        return rising(g, TT_MULTIPLY, size, size);
    }
    return tt_graph_at(g, v.operands[0]).number > 0 ? rising(g, TT_MULTIPLY, a, b)
                                                    : corners(g, TT_MULTIPLY, a, b);
}

static tt_bounds power(tt_graph *g, tt_bounds base, tt_bounds exponent)
{
    const tt_id pole =
        tt_binary(g, TT_AND, holds_zero(g, base), tt_binary(g, TT_LESS, exponent.low, TT_ZERO));
    const tt_bounds of_positive = corners(g, TT_POWER, within(g, base, 0, INFINITY), exponent);
    if (!is_point(exponent))
        return unless_jumping(g, pole, TT_VAST, of_positive);

    /* Only a whole power has a value for a negative base. */
    const tt_id sign = tt_power(g, tt_number(g, -1), exponent.low);
    const tt_id is_even = tt_unary(g, TT_POSITIVE_SIGN, sign);
    const tt_id is_odd = tt_unary(g, TT_POSITIVE_SIGN, tt_negate(g, sign));
    const tt_bounds arguments = either(g, is_even, magnitude(g, base),
                                       either(g, is_odd, base, within(g, base, 0, INFINITY)));
    return unless_jumping(g, pole, TT_VAST, corners(g, TT_POWER, arguments, exponent));
}

static tt_bounds stairs(tt_graph *g, tt_bounds a)
{
    tt_bounds result = increasing(g, TT_ROUND_DOWN, a);
    result.jumps = tt_binary(g, TT_UNEQUAL, result.low, result.high);
    return result;
}

/* How many times b has been taken from a, as mod itself counts it. */
static tt_bounds periods(tt_graph *g, tt_id a, tt_id b)
{
    const tt_id taken = tt_divide(g, tt_subtract(g, a, tt_binary(g, TT_MOD, a, b)), b);
    const tt_id count = tt_unary(g, TT_ROUND_DOWN, tt_add(g, taken, tt_number(g, 0.5)));
    return between(count, count);
}

/* Within one period it is linear. Across several it is anywhere between 0 and b. */
static tt_bounds sawtooth(tt_graph *g, tt_bounds a, tt_bounds b)
{
    const tt_bounds first = periods(g, a.low, b.low);
    const tt_bounds second = periods(g, a.low, b.high);
    const tt_bounds third = periods(g, a.high, b.low);
    const tt_bounds fourth = periods(g, a.high, b.high);
    const tt_bounds early = hull(g, first, second);
    const tt_bounds all = hull(g, early, hull(g, third, fourth));
    const tt_id pole = holds_zero(g, b);
    const tt_id wraps = tt_binary(g, TT_OR, pole, tt_binary(g, TT_UNEQUAL, all.low, all.high));
    const tt_bounds linear = corners(g, TT_MOD, a, b);
    tt_bounds result = either(g, wraps, hull(g, between(TT_ZERO, TT_ZERO), b), linear);
    result.jumps = wraps;
    return result;
}

/* ---- Angles ---- */

/* By Taylor's theorem about the middle, which is tight near a peak too. */
static tt_bounds wave(tt_graph *g, tt_operation operation, tt_bounds a)
{
    const tt_id half = tt_number(g, 0.5);
    const tt_id middle = tt_multiply(g, half, tt_add(g, a.low, a.high));
    const tt_id radius = tt_multiply(g, half, tt_subtract(g, a.high, a.low));
    const tt_id value = tt_unary(g, operation, middle);
    const tt_id slope = tt_unary(g, operation == TT_SIN ? TT_COS : TT_SIN, middle);
    const tt_id reach =
        tt_multiply(g, radius, tt_add(g, tt_unary(g, TT_ABS, slope), tt_multiply(g, half, radius)));
    const tt_id low = tt_subtract(g, value, reach);
    return within(g, between(low, tt_add(g, value, reach)), -1, 1);
}

static tt_bounds tangent(tt_graph *g, tt_bounds a)
{
    const tt_id pole = holds_zero(g, wave(g, TT_COS, a));
    return unless_jumping(g, pole, TT_VAST, increasing(g, TT_TAN, a));
}

/* It jumps across the negative x axis, and through the origin. */
static tt_bounds angle(tt_graph *g, tt_bounds y, tt_bounds x)
{
    const tt_id below = tt_binary(g, TT_LESS, y.low, TT_ZERO);
    const tt_id across = tt_binary(g, TT_AND, below, tt_binary(g, TT_AT_LEAST, y.high, TT_ZERO));
    const tt_id cut = tt_binary(g, TT_AND, across, tt_binary(g, TT_AT_MOST, x.low, TT_ZERO));
    const tt_id origin = tt_binary(g, TT_AND, holds_zero(g, y), holds_zero(g, x));
    return unless_jumping(g, tt_binary(g, TT_OR, cut, origin), TT_PI, corners(g, TT_ATAN2, y, x));
}

/* ---- Curves ---- */

typedef struct curve_box {
    tt_bounds sides[2];
    tt_id first, last; /* cells */
} curve_box;

static tt_bounds over_cells(tt_graph *g, int code, const curve_box *in)
{
    const tt_id low = tt_curve(g, code + TT_CURVE_LEAST, in->first, in->last);
    return (tt_bounds){low, tt_curve(g, code + TT_CURVE_MOST, in->first, in->last), TT_ZERO};
}

/* By the mean value theorem, from the lowest corner. Across a knot a derivative may jump, and has
 * only the bounds of the whole cells. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than `depth`
static tt_bounds bound_within(tt_graph *g, int code, const curve_box *in, int depth)
{
    if (depth == 0)
        return over_cells(g, code, in);
    const tt_id corner = tt_curve(g, code, in->sides[0].low, in->sides[1].low);
    tt_bounds found = {corner, corner, TT_ZERO};
    for (int k = 0; k < 2; k++) {
        const tt_id width = tt_subtract(g, in->sides[k].high, in->sides[k].low);
        if (width == TT_ZERO || tt_curve_derived(code, k) == TT_CURVE_VANISHES)
            continue;
        const tt_bounds slope = bound_within(g, tt_curve_derived(code, k), in, depth - 1);
        const tt_id fall = tt_binary(g, TT_MIN, slope.low, TT_ZERO);
        found.low = tt_add(g, found.low, tt_multiply(g, width, fall));
        const tt_id rise = tt_binary(g, TT_MAX, slope.high, TT_ZERO);
        found.high = tt_add(g, found.high, tt_multiply(g, width, rise));
    }
    if (TT_CURVE_ORDER(code, 0) + TT_CURVE_ORDER(code, 1) == 0)
        return found;
    const tt_bounds whole = over_cells(g, code, in);
    found.jumps = tt_binary(g, TT_UNEQUAL, in->first, in->last);
    found.low = tt_if(g, found.jumps, whole.low, found.low);
    found.high = tt_if(g, found.jumps, whole.high, found.high);
    return found;
}

static tt_bounds curve(tt_graph *g, int code, tt_bounds a, tt_bounds b)
{
    const int cell = code / TT_CURVE_IS_CUBIC * TT_CURVE_IS_CUBIC + TT_CURVE_CELL;
    curve_box in = {{a, b}, .first = tt_curve(g, cell, a.low, b.low)};
    in.last = tt_curve(g, cell, a.high, b.high);
    return bound_within(g, code, &in, code & TT_CURVE_IS_CUBIC ? 2 : 1);
}

/* ---- Truth, whose low bound is 1 if it surely holds, and whose high one is 1 if it may ---- */

static tt_bounds equality(tt_graph *g, tt_bounds a, tt_bounds b)
{
    const tt_bounds at_most = rising(g, TT_AT_MOST, reversed(a), b);
    return rising(g, TT_AND, at_most, rising(g, TT_AT_LEAST, a, reversed(b)));
}

static tt_bounds negation(tt_graph *g, tt_bounds a)
{
    return increasing(g, TT_NOT, reversed(a));
}

static tt_bounds as_truth(tt_graph *g, tt_id id, tt_bounds a)
{
    const tt_vertex v = tt_graph_at(g, id);
    if (is_point(a) || (v.kind == TT_OPERATION && tt_gives_truth(v.operation)))
        return a;
    return negation(g, equality(g, a, between(TT_ZERO, TT_ZERO)));
}

static tt_bounds logic(tt_graph *g, tt_vertex v, tt_bounds a, tt_bounds b)
{
    switch (v.operation) {
    case TT_LESS:
    case TT_AT_MOST:
        return rising(g, v.operation, reversed(a), b);
    case TT_GREATER:
    case TT_AT_LEAST:
        return rising(g, v.operation, a, reversed(b));
    case TT_EQUAL:
        return equality(g, a, b);
    case TT_UNEQUAL:
        return negation(g, equality(g, a, b));
    case TT_NOT:
        return negation(g, as_truth(g, v.operands[0], a));
    default:
        a = as_truth(g, v.operands[0], a);
        return rising(g, v.operation, a, as_truth(g, v.operands[1], b));
    }
}

/* Only the branch that is taken can jump. */
static tt_bounds choice(tt_graph *g, tt_bounds condition, tt_bounds yes, tt_bounds no)
{
    const tt_bounds unsure =
        is_point(condition) ? no : either(g, condition.high, hull(g, yes, no), no);
    tt_bounds result = either(g, condition.low, yes, unsure);
    result.jumps = tt_add(g, tt_subtract(g, condition.high, condition.low),
                          tt_if(g, condition.low, yes.jumps, no.jumps));
    return result;
}

/* ---- Any operation ---- */

static tt_bounds function(tt_graph *g, tt_vertex v, tt_bounds a, tt_bounds b)
{
    switch (v.operation) {
    case TT_NEGATE:
        return increasing(g, TT_NEGATE, reversed(a));
    case TT_MULTIPLY:
        return product(g, v, a, b);
    case TT_DIVIDE:
        return unless_jumping(g, holds_zero(g, b), TT_VAST, corners(g, TT_DIVIDE, a, b));
    case TT_POWER:
        return power(g, a, b);
    case TT_SIN:
    case TT_COS:
        return wave(g, v.operation, a);
    case TT_TAN:
        return tangent(g, a);
    case TT_ATAN2:
        return angle(g, a, b);
    case TT_ASIN:
        return increasing(g, TT_ASIN, within(g, a, -1, 1));
    case TT_ACOS:
        return reversed(increasing(g, TT_ACOS, within(g, a, -1, 1)));
    case TT_COSH:
        return increasing(g, TT_COSH, magnitude(g, a));
    case TT_ROUND_DOWN:
        return stairs(g, a);
    case TT_MOD:
        return sawtooth(g, a, b);
    case TT_LOG:
    case TT_LOG10:
    case TT_SQRT:
        return increasing(g, v.operation, within(g, a, 0, INFINITY));
    case TT_ABS:
        return magnitude(g, a);
    case TT_CURVE:
        return curve(g, tt_curve_code(g, v), a, b);
    default:
        return rising(g, v.operation, a, b);
    }
}

static tt_bounds bound_one(tt_graph *g, tt_id id, const tt_bounds *table)
{
    const tt_vertex v = tt_graph_at(g, id);
    const tt_bounds a = table[v.operands[0]];
    const tt_bounds b = table[v.operands[1]];
    const tt_bounds c = table[v.operands[2]];
    if (v.kind != TT_OPERATION)
        return between(id, id);
    if (is_point(a) && is_point(b) && is_point(c)) {
        const tt_id point = tt_apply(g, v.operation, a.low, b.low, c.low);
        return between(point, point);
    }
    if (v.operation == TT_IF)
        return choice(g, as_truth(g, v.operands[0], a), b, c);
    if (tt_gives_truth(v.operation) || v.operation == TT_POSITIVE_SIGN) {
        tt_bounds truth =
            tt_gives_truth(v.operation) ? logic(g, v, a, b) : rising(g, v.operation, a, b);
        truth.jumps = tt_subtract(g, truth.high, truth.low);
        return truth;
    }
    tt_bounds result = function(g, v, a, b);
    result.jumps = tt_add(g, result.jumps, tt_add(g, a.jumps, b.jumps));
    return result;
}

void tt_bound(tt_graph *g, const tt_id *roots, size_t count, tt_box box, tt_bounds *bounds)
{
    uint32_t *needed = tt_graph_count_uses(g, roots, count, NULL);
    tt_bounds *table = tt_graph_table(g, sizeof *table);
    const size_t end = needed && table ? g->count : 0;
    for (size_t i = 0; i < box.count && end > 0; i++) {
        table[box.symbols[i]] = box.bounds[i];
        needed[box.symbols[i]] = 0;
    }
    for (tt_id id = 0; id < end; id++)
        if (needed[id])
            table[id] = bound_one(g, id, table);
    for (size_t i = 0; i < count; i++)
        bounds[i] = end > 0 ? table[roots[i]] : between(TT_ZERO, TT_ZERO);
    free(needed);
    free(table);
}
