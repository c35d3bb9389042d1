#include "expression/scope.h"

#include "support/number.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

/* With no names to refer to, an expression folds to a number as it is read. Most are plain numbers,
 * which need no graph, and so keep the sign of -0. */
tt_status tt_expression_constant(const char *text, tt_place place, double *value, tt_error *error)
{
    if (*text && tt_number_read(text, value) == strlen(text) && isfinite(*value))
        return TT_OK;
    tt_graph graph = {0};
    tt_scope scope = {.graph = &graph};
    tt_id id = TT_ZERO;
    const tt_status status = tt_scope_read(&scope, text, place, &id, error);
    const double number = tt_graph_at(&graph, id).number;
    tt_scope_free(&scope);
    tt_graph_free(&graph);
    if (status != TT_OK)
        return status;
    if (!isfinite(number))
        return tt_fail_at(error, place, "'%s' is not a finite number", text);
    *value = number;
    return TT_OK;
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
