#include "codegen/lower.h"

#include "expression/algebra.h"
#include "expression/rewrite.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_FACTORS = 8, /* a product of so many is still within a few ulp */
    MOST_SMALL_EXPONENT = 8,
    PRODUCT_DEPTH = 3 /* to which a product is searched */
};

/* Not simplified, which would take a ratio apart. */
static tt_id repeated_product(tt_graph *g, tt_id base, int factors)
{
    if (factors == 1)
        return base;
    const tt_id root = repeated_product(g, base, factors / 2);
    const tt_id square = tt_graph_add(g, TT_MULTIPLY, root, root, TT_ZERO);
    return factors % 2 ? tt_graph_add(g, TT_MULTIPLY, square, base, TT_ZERO) : square;
}

static tt_id lower_power(tt_graph *g, tt_id base, tt_id exponent)
{
    const double n = tt_graph_at(g, exponent).number;
    const bool whole = n == floor(n);
    const double factors = fabs(whole ? n : 2 * n);
    if (!(factors >= 1 && factors <= MOST_FACTORS) || factors != floor(factors))
        return tt_power(g, base, exponent);
    const tt_id root = whole ? base : tt_apply(g, TT_SQRT, base, TT_ZERO, TT_ZERO);
    return repeated_product(g, n < 0 ? tt_divide(g, TT_ONE, root) : root, (int)factors);
}

static tt_id unsigned_term(const tt_graph *g, tt_id sum, size_t which)
{
    const tt_id term = tt_graph_at(g, sum).operands[which];
    return tt_is(g, term, TT_NEGATE) ? tt_graph_at(g, term).operands[0] : term;
}

/* Two products in place of a polynomial. A chain of n pendulums needs n sines, not n^2/2. */
static tt_id add_angles(tt_graph *g, tt_operation operation, tt_id a, tt_id b)
{
    const tt_id sin_a = tt_apply(g, TT_SIN, a, TT_ZERO, TT_ZERO);
    const tt_id cos_a = tt_apply(g, TT_COS, a, TT_ZERO, TT_ZERO);
    const tt_id sin_b = tt_apply(g, TT_SIN, b, TT_ZERO, TT_ZERO);
    const tt_id cos_b = tt_apply(g, TT_COS, b, TT_ZERO, TT_ZERO);
    const tt_id first = tt_multiply(g, operation == TT_SIN ? sin_a : cos_a, cos_b);
    return tt_add(g, first,
                  tt_multiply(g, operation == TT_SIN ? cos_a : tt_negate(g, sin_a), sin_b));
}

static bool is_sine(const tt_graph *g, tt_id id)
{
    return tt_is(g, id, TT_SIN) || tt_is(g, id, TT_COS);
}

static tt_id lower_one(tt_graph *g, tt_id id, const tt_id *lowered, const bool *is_angle)
{
    const tt_vertex v = tt_graph_at(g, id);
    if (v.kind != TT_OPERATION)
        return id;
    const tt_id a = v.operands[0];
    if (v.operation == TT_POWER)
        return lower_power(g, lowered[a], lowered[v.operands[1]]);
    if (is_sine(g, id) && tt_is(g, a, TT_ADD) && is_angle[unsigned_term(g, a, 0)] &&
        is_angle[unsigned_term(g, a, 1)]) {
        const tt_vertex sum = tt_graph_at(g, a);
        return add_angles(g, v.operation, lowered[sum.operands[0]], lowered[sum.operands[1]]);
    }
    return tt_apply(g, v.operation, lowered[a], lowered[v.operands[1]], lowered[v.operands[2]]);
}

void tt_lower(tt_graph *g, tt_id *roots, size_t count)
{
    uint32_t *needed = tt_graph_count_uses(g, roots, count, NULL);
    tt_id *lowered = tt_graph_table(g, sizeof *lowered);
    bool *is_angle = tt_graph_table(g, sizeof *is_angle);
    const size_t end = needed && lowered && is_angle ? g->count : 0;
    for (tt_id id = 0; id < end; id++)
        if (needed[id] && is_sine(g, id))
            is_angle[tt_graph_at(g, id).operands[0]] = true;
    for (tt_id id = 0; id < end; id++)
        if (needed[id])
            lowered[id] = lower_one(g, id, lowered, is_angle);
    for (size_t i = 0; i < count && end > 0; i++)
        roots[i] = lowered[roots[i]];
    free(needed);
    free(lowered);
    free(is_angle);
}

/* ---- Strength reduction ---- */

/* The inverse root of which this is a power, or else TT_ZERO. */
static tt_id inverse_root_in(const tt_graph *g, tt_id id)
{
    while (tt_is(g, id, TT_MULTIPLY) &&
           tt_graph_at(g, id).operands[0] == tt_graph_at(g, id).operands[1])
        id = tt_graph_at(g, id).operands[0];
    return tt_is(g, id, TT_INVERSE_ROOT) ? id : TT_ZERO;
}

/* The derivative of a norm is made 0 where the norm is. Times the norm's inverse that is not finite
 * there anyway, so the guard can go from among the factors. */
static tt_id unguarded(tt_graph *g, tt_id id, tt_id square, int depth)
{
    const tt_vertex v = tt_graph_at(g, id);
    const tt_vertex test = tt_graph_at(g, v.operands[0]);
    if (tt_is(g, id, TT_IF) && tt_is(g, v.operands[0], TT_EQUAL) && test.operands[0] == square &&
        test.operands[1] == TT_ZERO && v.operands[1] == TT_ZERO)
        return v.operands[2];
    if (!tt_is(g, id, TT_MULTIPLY) || depth == 0)
        return id;
    const tt_id first = unguarded(g, v.operands[0], square, depth - 1);
    return tt_graph_add(g, TT_MULTIPLY, first, unguarded(g, v.operands[1], square, depth - 1),
                        TT_ZERO);
}

/* How many factors of one base a product is. Anything else is one factor of itself. */
static int count_factors(const tt_graph *g, tt_id id, int depth, tt_id *base)
{
    tt_id first = TT_ZERO, second = TT_ZERO;
    *base = id;
    if (!tt_is(g, id, TT_MULTIPLY) || depth == 0)
        return 1;
    const int count = count_factors(g, tt_graph_at(g, id).operands[0], depth - 1, &first) +
                      count_factors(g, tt_graph_at(g, id).operands[1], depth - 1, &second);
    *base = first == second ? first : id;
    return first == second ? count : 1;
}

/* All the powers of one base share its reciprocal, and that of a root needs no division. */
static tt_id reciprocal(tt_graph *g, tt_id divisor)
{
    tt_id base = TT_ZERO;
    const int factors = count_factors(g, divisor, PRODUCT_DEPTH, &base);
    const tt_id inverse =
        tt_is(g, base, TT_SQRT)
            ? tt_graph_add(g, TT_INVERSE_ROOT, tt_graph_at(g, base).operands[0], TT_ZERO, TT_ZERO)
            : tt_graph_add(g, TT_DIVIDE, TT_ONE, base, TT_ZERO);
    return repeated_product(g, inverse, factors);
}

static tt_id reduce_one(tt_graph *g, tt_id id, const tt_id *reduced, void *context)
{
    (void)context;
    const tt_vertex v = tt_graph_at(g, id);
    if (v.kind != TT_OPERATION || !tt_varies(g, id))
        return id;
    if (v.operation == TT_DIVIDE && reduced[0] == TT_ONE)
        return reciprocal(g, reduced[1]);
    const tt_vertex exponent = tt_graph_at(g, reduced[1]);
    if (v.operation == TT_POWER && exponent.kind == TT_NUMBER &&
        fabs(exponent.number) <= MOST_SMALL_EXPONENT)
        return tt_graph_add(g, TT_SMALL_POWER, reduced[0], reduced[1], TT_ZERO);
    tt_id operands[] = {reduced[0], reduced[1]};
    for (size_t i = 0; i < 2 && v.operation == TT_MULTIPLY; i++) {
        const tt_id root = inverse_root_in(g, reduced[i]);
        if (root != TT_ZERO)
            operands[1 - i] =
                unguarded(g, reduced[1 - i], tt_graph_at(g, root).operands[0], PRODUCT_DEPTH);
    }
    return tt_graph_add(g, v.operation, operands[0], operands[1], reduced[2]);
}

void tt_reduce_strength(tt_graph *g, tt_id *roots, size_t count)
{
    tt_rewrite(g, roots, count, reduce_one, NULL);
}
