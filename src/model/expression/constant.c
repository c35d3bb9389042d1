#include "model/expression.h"

#include "model/expression/parse.h"
#include "support/suggest.h"
#include "support/units.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    double value;
} constants[] = {{"pi", TT_PI}, {"deg", TT_DEGREE}, {"rpm", TT_RPM}};

static tt_status find_constant(const tt_term *term, double *value, tt_error *error)
{
    tt_suggestion suggestion = {.typed = term->name};
    for (size_t i = 0; i < TT_COUNT(constants); i++) {
        if (strcmp(term->name, constants[i].name) == 0) {
            *value = constants[i].value;
            return TT_OK;
        }
        tt_suggestion_offer(&suggestion, constants[i].name);
    }
    return tt_fail_at(error, term->place, "unknown name '%s'; %s", term->name,
                      tt_suggestion_hint(&suggestion));
}

static tt_status find_function(const tt_term *term, tt_operation *operation, tt_error *error)
{
    tt_suggestion suggestion = {.typed = term->name};
    for (*operation = TT_IF; *operation < TT_OPERATIONS; ++*operation) {
        const tt_operation_form *form = &tt_operation_forms[*operation];
        tt_suggestion_offer(&suggestion, form->name);
        if (strcmp(term->name, form->name) != 0)
            continue;
        if (term->operands == form->operands)
            return TT_OK;
        return tt_fail_at(error, term->place, "%s takes %zu argument%s, not %zu", form->name,
                          form->operands, form->operands == 1 ? "" : "s", term->operands);
    }
    return tt_fail_at(error, term->place, "unknown function '%s'; %s", term->name,
                      tt_suggestion_hint(&suggestion));
}

/* Each term replaces its operands, on top of the stack, with its value. */
static tt_status evaluate(const tt_syntax *syntax, double *stack, tt_error *error)
{
    for (const tt_term *term = syntax->first; term; term = term->next, stack++) {
        stack -= term->operands;
        tt_operation operation = term->operation;
        if (term->kind == TT_TERM_CALL)
            TT_TRY(find_function(term, &operation, error));
        if (term->kind == TT_TERM_NAME)
            TT_TRY(find_constant(term, stack, error));
        else
            *stack = term->operands ? tt_operation_apply(operation, stack) : term->number;
    }
    return TT_OK;
}

static tt_status read_constant(const char *text, tt_place place, tt_arena *arena, double *value,
                               tt_error *error)
{
    tt_syntax syntax;
    TT_TRY(tt_parse(text, place, arena, &syntax, error));
    double *stack = tt_arena_alloc(arena, syntax.count, sizeof *stack);
    if (!stack)
        return tt_fail_memory(error);
    TT_TRY(evaluate(&syntax, stack, error));
    if (!isfinite(*stack))
        return tt_fail_at(error, place, "'%s' is not a finite number", text);
    *value = *stack;
    return TT_OK;
}

tt_status tt_expression_constant(const char *text, tt_place place, double *value, tt_error *error)
{
    tt_arena arena = {0};
    const tt_status status = read_constant(text, place, &arena, value, error);
    tt_arena_free(&arena);
    return status;
}

tt_status tt_evaluate(const char *expression, double *value, tt_error *error)
{
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    const tt_status status = tt_expression_constant(expression, (tt_place){0}, value, error);
    fesetenv(&callers);
    return status;
}
