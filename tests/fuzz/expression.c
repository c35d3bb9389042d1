/* An expression: parsed, simplified, differentiated twice, lowered and emitted. Its value must stay
 * what was written, and its derivative agree with a difference of such values. */
#include "literal.h"
#include "target.h"

#include "codegen/lift.h"
#include "codegen/lower.h"
#include "expression/algebra.h"
#include "expression/scope.h"
#include "support/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PERTURBATION 1e-7

static const struct symbol {
    const char *name;
    tt_vertex_kind kind;
    size_t index;
    double value;
} symbols[] = {
    {"x", TT_POSITION, 0, 0.6180339887},    {"y", TT_POSITION, 1, -1.3247179572},
    {"x_dot", TT_VELOCITY, 0, 2.236067977}, {"t", TT_TIME, 0, 0.3010299957},
    {"a", TT_INPUT, 0, 1.7724538509},       {"b", TT_INPUT, 1, -0.5772156649},
};

enum root {
    VALUE,
    DERIVATIVE, /* by x */
    MIXED,      /* and then by x_dot */
    ROOTS
};

static const char *const seeds[] = {
    "a*x'^2/2 - b*cos(x - y)*sin(x) + cos(y)",
    "-x^2 + 2**-x*(a - b)/y - (3*x)^-2 + x^1.5 - a^x",
    "if(x > 0 and not y >= 1 or t == 2, sqrt(x^2 + y^2), abs(y))",
    "min(x, y)*max(x*x_dot, 0)^0.5 + sqrt(x)^2 - abs(x*y)^4",
    "tan(x) + asin(x) + acos(x/2) + atan(x*t) + atan2(x, y*x)",
    "sinh(x)*cosh(x) \u2212 tanh(x) \u00d7 exp(-x)/log(x) + 42 deg*x + 1.2e3 rpm + pi",
};

/* clang-format off */
const char *const fuzz_words[] = {
    "+", "-", "*", "/", "^", "(", ")", ",", "<", "<=", "!=", " and ", " or ", "not ", "x", "y", "x'",
    "t", "a", "b", "0", "1", "2", "0.5", "^2", "^-1", "*x", "/x", "-x", "+x", "*a", "1e308", "1e-320",
    "if(", "sin(", "cos(", "sqrt(", "abs(", "min(", "max(", "exp(", "log(", "°", "\u00a0", NULL};
/* clang-format on */

void fuzz_seeds(fuzz_sow_fn *sow)
{
    for (size_t i = 0; i < TT_COUNT(seeds); i++)
        sow(seeds[i], strlen(seeds[i]));
}

static tt_id id_of(tt_graph *graph, const struct symbol *symbol)
{
    return tt_symbol(graph, symbol->kind, symbol->index);
}

static fuzzy as_written(tt_syntax syntax, double shift, double spread)
{
    named_value names[TT_COUNT(symbols) + 4] = {
        [TT_COUNT(symbols)] = {"pi", {TT_PI, 0}}, {"deg", {TT_DEGREE, 0}}, {"rpm", {TT_RPM, 0}}};
    for (size_t i = 0; i < TT_COUNT(symbols); i++)
        names[i] = (named_value){symbols[i].name, {symbols[i].value, 0}};
    names[0].is = (fuzzy){symbols[0].value + shift, spread};
    return literal_value(syntax, names);
}

static void compare(tt_syntax syntax, double value, double derivative)
{
    const fuzzy here = as_written(syntax, 0, 0);
    if (!isnan(here.value) && !(fabs(value - here.value) <= here.spread))
        fuzz_fail("the value is %.17g, not %.17g", value, here.value);
    const double change =
        as_written(syntax, PERTURBATION, 0).value - as_written(syntax, -PERTURBATION, 0).value;
    const double allowed = 0.02 * as_written(syntax, 0, PERTURBATION).spread + 2 * here.spread;
    /* A derivative that is not finite fails its member, and so misleads nobody. */
    if (isfinite(derivative) && fabs(2 * PERTURBATION * derivative - change) > allowed)
        fuzz_fail("the derivative is %.17g, not about %.9g", derivative,
                  change / (2 * PERTURBATION));
}

static void check_values(tt_scope *scope, const char *text, const tt_id *roots)
{
    tt_syntax syntax;
    tt_error error;
    fuzz_must(tt_parse(text, (tt_place){0}, &scope->arena, &syntax, &error), &error);
    double *values = tt_graph_table(scope->graph, sizeof *values);
    REQUIRE(values);
    for (size_t i = 0; i < TT_COUNT(symbols); i++)
        values[id_of(scope->graph, &symbols[i])] = symbols[i].value;
    tt_graph_evaluate(scope->graph, values);
    compare(syntax, values[roots[VALUE]], values[roots[DERIVATIVE]]);
    free(values);
}

/* Each function must declare a variable x1, x2, ... before it uses it. */
static void check_declarations(const char *source, tt_graph *graph)
{
    const char **declared_in = tt_graph_table(graph, sizeof *declared_in);
    const char *function = NULL;
    bool declaring = false;
    REQUIRE(declared_in);
    for (const char *c = source; *c; c++) {
        function = *c == '{' ? c : function;
        declaring = strncmp(c, "real x", 6) == 0 || (declaring && *c != '=' && *c != ';');
        if (*c != 'x' || !strchr(" (-&", c[-1]))
            continue;
        const size_t id = strtoul(c + 1, NULL, 10);
        REQUIRE(id < graph->count && (declared_in[id] == function) != declaring);
        declared_in[id] = function;
    }
    free(declared_in);
}

static void check_source(tt_graph *graph, const tt_id *roots)
{
    const tt_model_function function = {"f", roots, ROOTS, TT_IN_A_STEP, false};
    tt_text source = {0};
    tt_emit_model(graph, (tt_point_layout){2, 1, 0}, &function, 1, &source);
    REQUIRE(source.data && !source.failed && !strstr(source.data, "--"));
    check_declarations(source.data, graph);
    tt_text_free(&source);
}

static bool read_and_derive(tt_scope *scope, const char *text, tt_id *roots)
{
    tt_graph *graph = scope->graph;
    const tt_place place = {"e", 1, 1};
    tt_error error;
    for (size_t i = 0; i < TT_COUNT(symbols); i++)
        fuzz_must(tt_scope_bind(scope, symbols[i].name, id_of(graph, &symbols[i]), &error), &error);
    if (!fuzz_accepted(tt_scope_read(scope, text, place, &roots[VALUE], &error), &error))
        return false;
    tt_derive(graph, &roots[VALUE], 1, tt_symbol(graph, TT_POSITION, 0), &roots[DERIVATIVE]);
    tt_derive(graph, &roots[DERIVATIVE], 1, tt_symbol(graph, TT_VELOCITY, 0), &roots[MIXED]);
    tt_lower(graph, roots, ROOTS);
    return fuzz_accepted(tt_graph_check(graph, place, &error), &error);
}

bool fuzz_one(const char *bytes, __attribute__((unused)) size_t count)
{
    tt_graph graph = {0};
    tt_scope scope = {.graph = &graph};
    tt_id roots[ROOTS];
    /* YAML lets nothing else through. */
    const bool accepted = fuzz_is_utf8(bytes) && read_and_derive(&scope, bytes, roots);
    if (accepted) {
        check_values(&scope, bytes, roots);
        check_source(&graph, roots);
    }
    tt_scope_free(&scope);
    tt_graph_free(&graph);
    return accepted;
}
