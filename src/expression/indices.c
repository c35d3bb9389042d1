#include "expression/scope.h"

#include "expression/algebra.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DIGITS = 9,
    LARGEST_INDEX = 999999999,
    MOST_SUMMED = 4000000, /* numbers, names and operations, over all the sums of a scope */
    HOPELESS = 8,          /* times that: inner sums at such a pace are refused without waiting */
    DEEPEST_SUM = 16,
    LONGEST_NAME = 256
};

long tt_index_in(const char *name, const char *stem, const char *ending)
{
    if (!tt_consume(&name, stem))
        return -1;
    const size_t digits = strspn(name, "0123456789");
    const bool is_plain = digits == 1 || (digits > 1 && digits <= MOST_DIGITS && *name != '0');
    return is_plain && strcmp(name + digits, ending) == 0 ? strtol(name, NULL, 10) : -1;
}

tt_status tt_whole_number(const tt_graph *g, tt_operand value, const char *what, tt_place place,
                          long *number, tt_error *error)
{
    const tt_vertex v = tt_graph_at(g, value.parts[0]);
    TT_TRY(tt_graph_check(g, place, error));
    if (value.axes != TT_SCALAR || v.kind != TT_NUMBER)
        return tt_fail_at(error, place,
                          "%s must be fixed when the model is read; it can use numbers, indices "
                          "and definitions of those, but no parameter or variable",
                          what);
    if (v.number != floor(v.number))
        return tt_fail_at(error, place, "%s must be a whole number, but is %.15g", what, v.number);
    if (fabs(v.number) > LARGEST_INDEX)
        return tt_fail_at(error, place, "%s is %g, which is beyond the limit of %d digits", what,
                          v.number, MOST_DIGITS);
    *number = (long)v.number;
    return TT_OK;
}

tt_status tt_take_name(tt_scope *scope, const tt_term *term, tt_operand *value, tt_error *error)
{
    for (const tt_index *index = scope->indices; index; index = index->outer) {
        if (strcmp(index->name, term->name) == 0) {
            *value = (tt_operand){TT_SCALAR, {tt_number(scope->graph, index->value)}};
            return TT_OK;
        }
    }
    return tt_scope_find(scope, term->name, term->place, value, error);
}

static tt_status refuse_index(const tt_scope *scope, const tt_term *term, long index,
                              tt_error *error)
{
    const char *stem = term->name;
    long least = 0, greatest = 0;
    if (!tt_scope_extent(scope, stem, term->ending, &least, &greatest))
        return tt_fail_at(error, term->place,
                          "there are no names such as %s1%s for %s[...]%s to mean; declare them as "
                          "in \"q[1..8]\", and write a velocity as q[i]'",
                          stem, term->ending, stem, term->ending);
    tt_text where = {0};
    for (const tt_index *i = scope->indices; i; i = i->outer)
        tt_text_add(&where, "%s %s = %.0f", i == scope->indices ? " where" : " and", i->name,
                    i->value);
    tt_error_write(error, term->place,
                   "the index %ld is out of range%s: there is no %s%ld%s, and %s[...]%s goes from "
                   "%ld to %ld",
                   index, where.data ? where.data : "", stem, index, term->ending, stem,
                   term->ending, least, greatest);
    tt_text_free(&where);
    return TT_INPUT_ERROR;
}

tt_status tt_take_indexed(tt_scope *scope, const tt_term *term, tt_operand *value, tt_error *error)
{
    long index = 0;
    char name[LONGEST_NAME];
    TT_TRY(tt_whole_number(scope->graph, *value, "an index", term->place, &index, error));
    if (snprintf(name, sizeof name, "%s%ld%s", term->name, index, term->ending) >= LONGEST_NAME)
        return tt_fail_at(error, term->place, "this name is too long to have an index");
    return tt_scope_has(scope, name) ? tt_scope_find(scope, name, term->place, value, error)
                                     : refuse_index(scope, term, index, error);
}

static tt_status evaluate_with(tt_scope *scope, const tt_syntax *syntax, const char *name,
                               double number, tt_operand *value, tt_error *error)
{
    const tt_index index = {name, number, scope->indices};
    scope->indices = &index;
    const tt_status status = tt_scope_evaluate(scope, syntax, value, error);
    scope->indices = index.outer;
    return status;
}

tt_status tt_take_with(tt_scope *scope, const tt_term *term, tt_operand *value, tt_error *error)
{
    return evaluate_with(scope, term->arguments, term->name, term->number, value, error);
}

/* ---- Sums ---- */

typedef struct summation {
    const tt_syntax *body;
    const char *index;
    long first, last;
} summation;

static tt_status refuse_size(const tt_term *term, tt_error *error)
{
    return tt_fail_at(error, term->place,
                      "this sum is beyond the limit: all the sums, written out, may have %d "
                      "million numbers, names and operations",
                      MOST_SUMMED / 1000000);
}

static tt_status read_bound(tt_scope *scope, const tt_syntax *bound, long *number, tt_error *error)
{
    tt_operand value;
    scope->summed += bound->count;
    TT_TRY(tt_scope_evaluate(scope, bound, &value, error));
    return tt_whole_number(scope->graph, value, "a bound of a sum", bound->first->place, number,
                           error);
}

static tt_status read_summation(tt_scope *scope, const tt_term *term, summation *s, tt_error *error)
{
    const tt_syntax *index = term->arguments->next;
    const tt_syntax *first = index ? index->next : NULL;
    const tt_syntax *last = first ? first->next : NULL;
    if (!last || last->next || index->count != 1 || index->first->kind != TT_TERM_NAME)
        return tt_fail_at(error, term->place,
                          "sum takes a term, the name of an index, and its first and last values, "
                          "as in sum(q[i]^2, i, 1, 8)");
    *s = (summation){term->arguments, .index = index->first->name};
    TT_TRY(read_bound(scope, first, &s->first, error));
    TT_TRY(read_bound(scope, last, &s->last, error));
    const double count = fmax((double)s->last - (double)s->first + 1, 0);
    if ((double)scope->summed + count * (double)s->body->count > MOST_SUMMED)
        return refuse_size(term, error);
    scope->summed += (size_t)count * s->body->count;
    return TT_OK;
}

static tt_status add_terms(tt_scope *scope, const tt_term *term, tt_operand *value, tt_error *error)
{
    const tt_term plus = {TT_TERM_OPERATOR, .operation = TT_ADD, .operands = 2,
                          .place = term->place};
    summation s = {0};
    tt_operand pair[2] = {{TT_SCALAR, {TT_ZERO}}};
    TT_TRY(read_summation(scope, term, &s, error));
    for (long i = s.first; i <= s.last; i++) {
        const size_t before = scope->summed;
        TT_TRY(evaluate_with(scope, s.body, s.index, (double)i, &pair[1], error));
        if ((scope->summed - before) * (size_t)(s.last - i) > (size_t)HOPELESS * MOST_SUMMED)
            return refuse_size(term, error);
        if (pair[0].axes == TT_SCALAR && pair[1].axes == TT_SCALAR)
            pair[0].parts[0] = tt_add(scope->graph, pair[0].parts[0], pair[1].parts[0]);
        else
            TT_TRY(tt_vector_apply(scope->graph, scope->frames, TT_ADD, &plus, pair, error));
        TT_TRY(tt_graph_check(scope->graph, term->place, error));
    }
    *value = pair[0];
    return TT_OK;
}

/* The depth counts the sums in every definition on the way, since each takes room on the stack. */
tt_status tt_take_sum(tt_scope *scope, const tt_term *term, tt_operand *value, tt_error *error)
{
    if (scope->sum_depth == DEEPEST_SUM)
        return tt_fail_at(error, term->place, "sums nest more than %d deep, which is the limit",
                          DEEPEST_SUM);
    scope->sum_depth++;
    const tt_status status = add_terms(scope, term, value, error);
    scope->sum_depth--;
    return status;
}
