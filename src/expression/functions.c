#include "expression/functions.h"

#include "expression/algebra.h"

#include <math.h>

static tt_id sign(tt_graph *g, const tt_operand *arguments, size_t count)
{
    (void)count;
    return tt_sign(g, arguments[0].parts[0]);
}

/* As the root of a sum of squares, it has all that the compiler knows of norms. Plain numbers are
 * scaled by a power of two, lest their squares overflow or vanish. */
static tt_id hypotenuse(tt_graph *g, const tt_operand *arguments, size_t count)
{
    double largest = 0;
    bool are_numbers = true;
    for (size_t i = 0; i < count; i++) {
        const tt_vertex v = tt_graph_at(g, arguments[i].parts[0]);
        are_numbers &= v.kind == TT_NUMBER;
        largest = fmax(largest, fabs(v.number));
    }
    const tt_id scale =
        are_numbers && isnormal(largest) ? tt_number(g, ldexp(1, ilogb(largest))) : TT_ONE;
    tt_id sum = TT_ZERO;
    for (size_t i = 0; i < count; i++) {
        const tt_id side = tt_divide(g, arguments[i].parts[0], scale);
        sum = tt_add(g, sum, tt_power(g, side, tt_number(g, 2)));
    }
    return tt_multiply(g, scale, tt_unary(g, TT_SQRT, sum));
}

const tt_compound tt_compounds[] = {
    {"sign", 1, 1, "1 argument, which must be a scalar", sign},
    {"hypot", 2, 3, "2 or 3 arguments, which must be scalars", hypotenuse},
    {0},
};

tt_status tt_compound_call(tt_graph *g, const tt_compound *function, const tt_term *term,
                           tt_operand *operands, tt_error *error)
{
    bool fits = term->operands >= function->least && term->operands <= function->most;
    for (size_t i = 0; i < term->operands; i++)
        fits &= operands[i].axes == TT_SCALAR;
    if (!fits)
        return tt_fail_at(error, term->place, "%s takes %s", function->name, function->takes);
    operands[0].parts[0] = function->make(g, operands, term->operands);
    return TT_OK;
}

void tt_convert_to_si(tt_graph *g, tt_unit_factor factor, tt_operand *value)
{
    for (size_t i = 0; i < (value->axes == TT_SCALAR ? 1 : TT_COUNT(value->parts)); i++) {
        const tt_id above = tt_multiply(g, value->parts[i], tt_number(g, factor.times));
        value->parts[i] = tt_divide(g, above, tt_number(g, factor.over));
    }
}
