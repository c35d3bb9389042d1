#include "expression/algebra.h"

#include <math.h>

/* An expression as number x constant x rest. The constant depends on inputs alone, and the rest
 * varies. A factor that is not there is TT_ONE. */
typedef struct product {
    double number;
    tt_id constant, rest;
} product;

bool tt_is(const tt_graph *g, tt_id id, tt_operation operation)
{
    const tt_vertex v = tt_graph_at(g, id);
    return v.kind == TT_OPERATION && v.operation == operation;
}

static bool is_number(const tt_graph *g, tt_id id)
{
    return tt_graph_at(g, id).kind == TT_NUMBER;
}

static tt_id operand(const tt_graph *g, tt_id id, size_t which)
{
    return tt_graph_at(g, id).operands[which];
}

static product split(const tt_graph *g, tt_id id)
{
    product p = {1, TT_ONE, TT_ONE};
    if (tt_is(g, id, TT_NEGATE)) {
        p.number = -1;
        id = operand(g, id, 0);
    }
    if (tt_varies(g, id)) {
        const bool scaled = tt_is(g, id, TT_MULTIPLY) && !tt_varies(g, operand(g, id, 0));
        p.rest = scaled ? operand(g, id, 1) : id;
        id = scaled ? operand(g, id, 0) : TT_ONE;
    }
    if (tt_is(g, id, TT_MULTIPLY) && is_number(g, operand(g, id, 0))) {
        p.constant = operand(g, id, 1);
        id = operand(g, id, 0);
    }
    if (is_number(g, id))
        p.number *= tt_graph_at(g, id).number;
    else
        p.constant = id;
    return p;
}

static tt_id times(tt_graph *g, tt_id a, tt_id b)
{
    if (a == TT_ONE || b == TT_ONE)
        return a == TT_ONE ? b : a;
    return tt_graph_add(g, TT_MULTIPLY, a, b, TT_ZERO);
}

/* For two factors of one kind, so that ab and ba are the same vertex. */
static tt_id times_in_order(tt_graph *g, tt_id a, tt_id b)
{
    return a < b ? times(g, a, b) : times(g, b, a);
}

static tt_id join(tt_graph *g, product p)
{
    if (p.number == 0 || (p.constant == TT_ONE && p.rest == TT_ONE))
        return tt_number(g, p.number);
    const tt_id size = times(g, times(g, tt_number(g, fabs(p.number)), p.constant), p.rest);
    return p.number < 0 ? tt_graph_add(g, TT_NEGATE, size, TT_ZERO, TT_ZERO) : size;
}

static tt_id coefficient(tt_graph *g, product p)
{
    return join(g, (product){p.number, p.constant, TT_ONE});
}

tt_id tt_negate(tt_graph *g, tt_id a)
{
    product p = split(g, a);
    p.number = -p.number;
    return join(g, p);
}

/* The square of a root or of a magnitude is smooth at 0, which its factors are not. */
static bool squares_away(const tt_graph *g, tt_id id)
{
    return tt_is(g, id, TT_SQRT) || tt_is(g, id, TT_ABS);
}

static tt_id square_of(tt_graph *g, tt_id id)
{
    const tt_id inner = operand(g, id, 0);
    return tt_is(g, id, TT_SQRT) ? inner : tt_multiply(g, inner, inner);
}

tt_id tt_multiply(tt_graph *g, tt_id a, tt_id b)
{
    const product p = split(g, a);
    const product q = split(g, b);
    if (p.number == 0 || q.number == 0)
        return tt_number(g, p.number * q.number);
    const tt_id constant = times_in_order(g, p.constant, q.constant);
    if (p.rest == q.rest && squares_away(g, p.rest)) {
        const tt_id scale = join(g, (product){p.number * q.number, constant, TT_ONE});
        return tt_multiply(g, scale, square_of(g, p.rest));
    }
    return join(g, (product){p.number * q.number, constant, times_in_order(g, p.rest, q.rest)});
}

static tt_id without_sign(const tt_graph *g, tt_id id)
{
    return tt_is(g, id, TT_NEGATE) ? operand(g, id, 0) : id;
}

/* The older term comes first and is not negated, so that b - a is the negative of a - b. */
static tt_id plus(tt_graph *g, tt_id a, tt_id b)
{
    if (is_number(g, a) || (!is_number(g, b) && without_sign(g, b) < without_sign(g, a))) {
        const tt_id first = b;
        b = a;
        a = first;
    }
    if (!tt_is(g, a, TT_NEGATE))
        return tt_graph_add(g, TT_ADD, a, b, TT_ZERO);
    return tt_negate(g, tt_graph_add(g, TT_ADD, operand(g, a, 0), tt_negate(g, b), TT_ZERO));
}

tt_id tt_add(tt_graph *g, tt_id a, tt_id b)
{
    if (a == TT_ZERO || b == TT_ZERO)
        return a == TT_ZERO ? b : a;
    const product p = split(g, a);
    const product q = split(g, b);
    if (p.rest == q.rest && p.constant == q.constant)
        return join(g, (product){p.number + q.number, p.constant, p.rest});
    if (p.rest != q.rest || p.rest == TT_ONE)
        return plus(g, a, b);
    const tt_id first = coefficient(g, p);
    return tt_multiply(g, plus(g, first, coefficient(g, q)), p.rest);
}

tt_id tt_subtract(tt_graph *g, tt_id a, tt_id b)
{
    return tt_add(g, a, tt_negate(g, b));
}

static bool is_power_of_two(double number)
{
    int exponent = 0;
    return fabs(frexp(number, &exponent)) == 0.5 && exponent > -1000;
}

static tt_id divide_constants(tt_graph *g, tt_id a, tt_id b)
{
    const tt_vertex divisor = tt_graph_at(g, b);
    if (is_number(g, a) && divisor.kind == TT_NUMBER)
        return tt_number(g, tt_graph_at(g, a).number / divisor.number);
    if (divisor.kind == TT_NUMBER && is_power_of_two(divisor.number))
        return tt_multiply(g, a, tt_number(g, 1 / divisor.number));
    return a == TT_ZERO ? a : tt_graph_add(g, TT_DIVIDE, a, b, TT_ZERO);
}

/* A division costs several products, so each divisor that varies is inverted once. */
tt_id tt_divide(tt_graph *g, tt_id a, tt_id b)
{
    const product p = split(g, a);
    const product q = split(g, b);
    const tt_id above = coefficient(g, p);
    const tt_id scaled = tt_multiply(g, divide_constants(g, above, coefficient(g, q)), p.rest);
    if (q.rest == TT_ONE)
        return scaled;
    return tt_multiply(g, scaled, tt_graph_add(g, TT_DIVIDE, TT_ONE, q.rest, TT_ZERO));
}

/* The operation itself, or its value if its operands are numbers. */
static tt_id fold(tt_graph *g, tt_operation operation, tt_id a, tt_id b, tt_id c)
{
    if (!is_number(g, a) || !is_number(g, b) || !is_number(g, c))
        return tt_graph_add(g, operation, a, b, c);
    const double numbers[] = {tt_graph_at(g, a).number, tt_graph_at(g, b).number,
                              tt_graph_at(g, c).number};
    return tt_number(g, tt_operation_apply(operation, numbers, g->curves));
}

tt_id tt_power(tt_graph *g, tt_id base, tt_id exponent)
{
    if (exponent == TT_ZERO || exponent == TT_ONE)
        return exponent == TT_ZERO ? TT_ONE : base;
    const double n = tt_graph_at(g, exponent).number;
    const product p = split(g, base);
    if (is_number(g, exponent) && fmod(n, 2) == 0 && squares_away(g, p.rest))
        return tt_power(g, tt_multiply(g, base, base), tt_number(g, n / 2));
    /* A high power of a well-scaled ratio, such as (sigma/r)^12, could overflow if taken apart. */
    if (!is_number(g, exponent) || n != floor(n) || fabs(n) > 2 || p.rest == TT_ONE)
        return fold(g, TT_POWER, base, exponent, TT_ZERO);
    const tt_id scale = fold(g, TT_POWER, coefficient(g, p), exponent, TT_ZERO);
    return tt_multiply(g, scale, fold(g, TT_POWER, p.rest, exponent, TT_ZERO));
}

static tt_id choose(tt_graph *g, tt_id condition, tt_id yes, tt_id no)
{
    if (is_number(g, condition) && !isnan(tt_graph_at(g, condition).number))
        return condition == TT_ZERO ? no : yes;
    return yes == no ? yes : fold(g, TT_IF, condition, yes, no);
}

tt_id tt_apply(tt_graph *g, tt_operation operation, tt_id a, tt_id b, tt_id c)
{
    switch (operation) {
    case TT_ADD:
        return tt_add(g, a, b);
    case TT_SUBTRACT:
        return tt_subtract(g, a, b);
    case TT_MULTIPLY:
        return tt_multiply(g, a, b);
    case TT_DIVIDE:
        return tt_divide(g, a, b);
    case TT_NEGATE:
        return tt_negate(g, a);
    case TT_POWER:
        return tt_power(g, a, b);
    case TT_IF:
        return choose(g, a, b, c);
    case TT_CURVE: /* never a number, which would be written in a kernel */
        return tt_graph_add(g, operation, a, b, c);
    case TT_COS:
    case TT_ABS:
        return fold(g, operation, without_sign(g, a), b, c);
    case TT_SIN:
        if (tt_is(g, a, TT_NEGATE))
            return tt_negate(g, fold(g, operation, operand(g, a, 0), b, c));
        return fold(g, operation, a, b, c);
    default:
        return fold(g, operation, a, b, c);
    }
}
