#include "expression/algebra.h"
#include "expression/curves.h"

#include <stdlib.h>

#define LOG10_OF_E 0.43429448190325182765

enum {
    DEEPEST_SEARCH = 64
}; /* how far the rules below look into an expression */

static tt_id square(tt_graph *g, tt_id a)
{
    return tt_power(g, a, tt_number(g, 2));
}

static tt_id inverse(tt_graph *g, tt_id a)
{
    return tt_divide(g, TT_ONE, a);
}

/* The chain rule. Where the tangent is selected to be 0 so is the result, even if the derivative is
 * infinite there, as that of max(x, 0)^0.5 is. */
static tt_id chain_within(tt_graph *g, tt_id derivative, tt_id tangent, int depth)
{
    if (tangent == TT_ZERO)
        return TT_ZERO;
    const tt_vertex v = tt_graph_at(g, tangent);
    const bool selects_zero = v.operands[1] == TT_ZERO || v.operands[2] == TT_ZERO;
    if (!tt_is(g, tangent, TT_IF) || !selects_zero || depth == DEEPEST_SEARCH)
        return tt_multiply(g, derivative, tangent);
    const tt_id yes = chain_within(g, derivative, v.operands[1], depth + 1);
    return tt_apply(g, TT_IF, v.operands[0], yes,
                    chain_within(g, derivative, v.operands[2], depth + 1));
}

static tt_id chain(tt_graph *g, tt_id derivative, tt_id tangent)
{
    return chain_within(g, derivative, tangent, 0);
}

static bool is_sum_of_squares(const tt_graph *g, tt_id id, int *budget)
{
    const tt_vertex v = tt_graph_at(g, id);
    if (v.kind != TT_OPERATION || --*budget < 0)
        return false;
    if (v.operation == TT_ADD)
        return is_sum_of_squares(g, v.operands[0], budget) &&
               is_sum_of_squares(g, v.operands[1], budget);
    if (v.operation == TT_MULTIPLY && !tt_varies(g, v.operands[0]))
        return is_sum_of_squares(g, v.operands[1], budget);
    return (v.operation == TT_MULTIPLY && v.operands[0] == v.operands[1]) ||
           (v.operation == TT_POWER && tt_graph_at(g, v.operands[1]).number == 2);
}

bool tt_is_sum_of_squares(const tt_graph *g, tt_id id)
{
    int budget = DEEPEST_SEARCH;
    return is_sum_of_squares(g, id, &budget);
}

static tt_id flat_at_zero_norm(tt_graph *g, tt_id base, tt_id derivative)
{
    if (!tt_is_sum_of_squares(g, base))
        return derivative;
    return tt_apply(g, TT_IF, tt_binary(g, TT_EQUAL, base, TT_ZERO), TT_ZERO, derivative);
}

static tt_id power_derivative(tt_graph *g, tt_id base, tt_id exponent)
{
    const tt_id derivative =
        tt_multiply(g, exponent, tt_power(g, base, tt_subtract(g, exponent, TT_ONE)));
    const double n = tt_graph_at(g, exponent).number;
    return n > 0 && n < 1 ? flat_at_zero_norm(g, base, derivative) : derivative;
}

static tt_id arcsine_derivative(tt_graph *g, tt_id a)
{
    const tt_id below = tt_subtract(g, TT_ONE, a);
    return inverse(g, tt_unary(g, TT_SQRT, tt_multiply(g, below, tt_add(g, TT_ONE, a))));
}

tt_id tt_sign(tt_graph *g, tt_id a)
{
    const tt_id positive = tt_binary(g, TT_GREATER, a, TT_ZERO);
    return tt_subtract(g, positive, tt_binary(g, TT_LESS, a, TT_ZERO));
}

static tt_id over_radius_squared(tt_graph *g, tt_id above, tt_id a, tt_id b)
{
    const tt_id first = square(g, a);
    return tt_divide(g, above, tt_add(g, first, square(g, b)));
}

/* The partial derivative of y = operation(a, b) by a. */
static tt_id first_partial(tt_graph *g, tt_operation operation, tt_id y, tt_id a, tt_id b)
{
    switch (operation) {
    case TT_ADD:
    case TT_MOD:
        return TT_ONE;
    case TT_NEGATE:
        return tt_number(g, -1);
    case TT_MULTIPLY:
        return b;
    case TT_DIVIDE:
        return inverse(g, b);
    case TT_POWER:
        return power_derivative(g, a, b);
    case TT_SIN:
        return tt_unary(g, TT_COS, a);
    case TT_COS:
        return tt_negate(g, tt_unary(g, TT_SIN, a));
    case TT_TAN:
        return tt_add(g, TT_ONE, square(g, y));
    case TT_ASIN:
        return arcsine_derivative(g, a);
    case TT_ACOS:
        return tt_negate(g, arcsine_derivative(g, a));
    case TT_ATAN:
        return over_radius_squared(g, TT_ONE, a, TT_ONE);
    case TT_ATAN2:
        return over_radius_squared(g, b, a, b);
    case TT_SINH:
        return tt_unary(g, TT_COSH, a);
    case TT_COSH:
        return tt_unary(g, TT_SINH, a);
    case TT_TANH:
        return tt_subtract(g, TT_ONE, square(g, y));
    case TT_EXP:
        return y;
    case TT_LOG:
        return inverse(g, a);
    case TT_LOG10:
        return tt_divide(g, tt_number(g, LOG10_OF_E), a);
    case TT_SQRT:
        return flat_at_zero_norm(g, a, tt_divide(g, tt_number(g, 0.5), y));
    case TT_ABS:
        return tt_sign(g, a);
    case TT_CURVE:
        return tt_curve_slope(g, tt_graph_at(g, y), 0);
    default:
        return TT_ZERO; /* a truth value, or a floor */
    }
}

/* The same by b. */
static tt_id second_partial(tt_graph *g, tt_operation operation, tt_id y, tt_id a, tt_id b)
{
    switch (operation) {
    case TT_ADD:
        return TT_ONE;
    case TT_MULTIPLY:
        return a;
    case TT_DIVIDE:
        return tt_negate(g, tt_multiply(g, y, a == TT_ONE ? y : inverse(g, b)));
    case TT_POWER:
        return tt_multiply(g, y, tt_unary(g, TT_LOG, a));
    case TT_ATAN2:
        return over_radius_squared(g, tt_negate(g, a), a, b);
    case TT_CURVE:
        return tt_curve_slope(g, tt_graph_at(g, y), 1);
    case TT_MOD: /* the whole quotient, rounded so that it has no derivative of its own */
        return tt_unary(g, TT_ROUND_DOWN,
                        tt_add(g, tt_divide(g, tt_subtract(g, y, a), b), tt_number(g, 0.5)));
    default:
        return TT_ZERO;
    }
}

/* A tie takes the mean of the two, as abs does at 0. A constant's turn comes first, for chain. */
static tt_id derive_extreme(tt_graph *g, tt_vertex v, const tt_id *tangents)
{
    const tt_operation beats = v.operation == TT_MIN ? TT_LESS : TT_GREATER;
    const bool swapped = tangents[v.operands[1]] == TT_ZERO;
    const tt_id a = v.operands[swapped];
    const tt_id b = v.operands[!swapped];
    const tt_id tie = chain(g, tt_number(g, 0.5), tt_add(g, tangents[a], tangents[b]));
    const tt_id otherwise = tt_apply(g, TT_IF, tt_binary(g, beats, b, a), tangents[b], tie);
    return tt_apply(g, TT_IF, tt_binary(g, beats, a, b), tangents[a], otherwise);
}

tt_id tt_derive_one(tt_graph *g, tt_id y, const tt_id *tangents)
{
    const tt_vertex v = tt_graph_at(g, y);
    const tt_id a = v.operands[0];
    const tt_id b = v.operands[1];
    if (v.operation == TT_IF)
        return tt_apply(g, TT_IF, a, tangents[b], tangents[v.operands[2]]);
    if (v.operation == TT_MIN || v.operation == TT_MAX)
        return derive_extreme(g, v, tangents);
    tt_id sum = TT_ZERO;
    if (tangents[a] != TT_ZERO)
        sum = chain(g, first_partial(g, v.operation, y, a, b), tangents[a]);
    if (tangents[b] != TT_ZERO)
        sum = tt_add(g, sum, chain(g, second_partial(g, v.operation, y, a, b), tangents[b]));
    return sum;
}

/* Whether it has a value at some point where it has no finite slope. */
static bool has_a_cusp(const tt_graph *g, tt_vertex v)
{
    const tt_vertex exponent = tt_graph_at(g, v.operands[1]);
    if (v.operation == TT_POWER)
        return exponent.kind != TT_NUMBER || (exponent.number > 0 && exponent.number < 1);
    return v.operation == TT_ASIN || v.operation == TT_ACOS ||
           (v.operation == TT_SQRT && !tt_is_sum_of_squares(g, v.operands[0]));
}

/* A tangent of 0 stays 0 at a cusp; and a power of 0 is 0, whatever its exponent. */
static tt_id vary_one(tt_graph *g, tt_id y, const tt_id *tangents)
{
    const tt_vertex v = tt_graph_at(g, y);
    const tt_id a = v.operands[0];
    const tt_id b = v.operands[1];
    if (!has_a_cusp(g, v))
        return tt_derive_one(g, y, tangents);
    const tt_id by_base = chain(g, first_partial(g, v.operation, y, a, b), tangents[a]);
    const tt_id by_exponent = chain(g, second_partial(g, v.operation, y, a, b), tangents[b]);
    return tt_add(g, tt_if(g, tangents[a], by_base, TT_ZERO), tt_if(g, y, by_exponent, TT_ZERO));
}

typedef struct seeding {
    const tt_id *symbols, *rates;
    size_t count;
    tt_id (*rule)(tt_graph *g, tt_id y, const tt_id *tangents);
} seeding;

static void derive_forward(tt_graph *g, const tt_id *roots, size_t count, seeding s,
                           tt_id *derivatives)
{
    uint32_t *needed = tt_graph_count_uses(g, roots, count, NULL);
    tt_id *tangents = tt_graph_table(g, sizeof *tangents);
    const uint64_t variables = tt_uses(g, s.symbols, s.count);
    const size_t end = needed && tangents && !g->too_large ? g->count : 0;
    for (size_t i = 0; i < s.count && end > 0; i++)
        if (tt_graph_at(g, s.symbols[i]).kind != TT_NUMBER) /* as a pivoted body's position is */
            tangents[s.symbols[i]] = s.rates[i];
    for (tt_id id = 0; id < end; id++) {
        const tt_vertex v = tt_graph_at(g, id);
        if (needed[id] && v.kind == TT_OPERATION && (v.uses & variables))
            tangents[id] = s.rule(g, id, tangents);
    }
    for (size_t i = 0; i < count; i++)
        derivatives[i] = end > 0 ? tangents[roots[i]] : TT_ZERO;
    free(needed);
    free(tangents);
}

void tt_derive_along(tt_graph *g, const tt_id *roots, size_t count, const tt_id *symbols,
                     const tt_id *rates, size_t symbol_count, tt_id *derivatives)
{
    derive_forward(g, roots, count, (seeding){symbols, rates, symbol_count, tt_derive_one},
                   derivatives);
}

void tt_vary_along(tt_graph *g, const tt_id *roots, size_t count, const tt_id *symbols,
                   const tt_id *variations, size_t symbol_count, tt_id *derivatives)
{
    derive_forward(g, roots, count, (seeding){symbols, variations, symbol_count, vary_one},
                   derivatives);
}

void tt_derive(tt_graph *g, const tt_id *roots, size_t count, tt_id by, tt_id *derivatives)
{
    tt_derive_along(g, roots, count, &by, &(tt_id){TT_ONE}, 1, derivatives);
}
