#include "literal.h"

#include "target.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of one operation, with room for products to be taken in another order. */
#define ROUNDING 1e-13

static const fuzzy unknown = {NAN, NAN};

static bool is_moderate(fuzzy x)
{
    return x.spread == 0 ? x.value == 0
                         : fabs(x.value) > 1e-30 && fabs(x.value) < 1e30 &&
                               x.spread < 1e-3 * fmin(fabs(x.value), 1);
}

static fuzzy rounded(double value, double spread)
{
    const fuzzy x = {value, spread + ROUNDING * fabs(value)};
    return is_moderate(x) ? x : unknown;
}

/* Each bit of `corner` moves an operand up or down by its spread. */
static double at_corner(tt_operation operation, const fuzzy *operands, unsigned corner)
{
    double moved[TT_MOST_OPERANDS] = {0};
    for (size_t i = 0; i < tt_operation_forms[operation].operands; i++)
        moved[i] = operands[i].value + (corner >> i & 1 ? 1 : -1) * operands[i].spread;
    return tt_operation_apply(operation, moved, NULL);
}

static fuzzy operate(tt_operation operation, const fuzzy *operands)
{
    double values[TT_MOST_OPERANDS] = {0};
    for (size_t i = 0; i < tt_operation_forms[operation].operands; i++)
        values[i] = operands[i].value;
    /* No corner shows that two ranges overlap. */
    if (operation == TT_EQUAL || operation == TT_UNEQUAL)
        if (fabs(values[0] - values[1]) <= operands[0].spread + operands[1].spread)
            return unknown;
    const double value = tt_operation_apply(operation, values, NULL);
    double spread = 0;
    double bend = 0;
    for (unsigned corner = 0; corner < 1U << TT_MOST_OPERANDS; corner++) {
        const double change = at_corner(operation, operands, corner) - value;
        spread = fmax(spread, fabs(change));
        bend += fabs(change + at_corner(operation, operands, ~corner) - value);
    }
    return bend <= 1e-2 * spread + ROUNDING * fabs(value) ? rounded(value, spread) : unknown;
}

static fuzzy value_of_term(const tt_term *term, const fuzzy *operands, const named_value *names)
{
    if (term->kind == TT_TERM_NUMBER)
        return rounded(term->number, 0);
    if (term->kind == TT_TERM_OPERATOR)
        return operate(term->operation, operands);
    for (; term->kind == TT_TERM_NAME && names->name; names++)
        if (strcmp(names->name, term->name) == 0)
            return rounded(names->is.value, names->is.spread);
    for (tt_operation known = TT_IF; term->kind == TT_TERM_CALL && known < TT_INVERSE_ROOT; known++)
        if (strcmp(tt_operation_forms[known].name, term->name) == 0)
            return operate(known, operands);
    return unknown;
}

fuzzy literal_value(tt_syntax syntax, const named_value *names)
{
    fuzzy *stack = calloc(syntax.count, sizeof *stack);
    REQUIRE(stack);
    size_t height = 0;
    fuzzy latest = {0};
    for (const tt_term *term = syntax.first; term && !isnan(latest.value); term = term->next) {
        height -= term->operands;
        latest = value_of_term(term, stack + height, names);
        stack[height++] = latest;
    }
    free(stack);
    return latest;
}
