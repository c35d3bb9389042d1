/* The compiler's algebra, on seeded random expressions. */
#include "codegen/lower.h"
#include "expression/algebra.h"
#include "expression/scope.h"
#include "support/text.h"
#include "testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    VARIABLES = 3,
    EXPRESSIONS = 3000
}; /* x and y vary, and k is an input */

static const char *const names[VARIABLES] = {"x", "y", "k"};
static unsigned short seed[3] = {1, 2, 3};

static long double leaf(tt_text *text, const long double *at)
{
    const long which = nrand48(seed) % 5;
    if (which < VARIABLES) {
        tt_text_add(text, "%s", names[which]);
        return at[which];
    }
    const double number = (double)(1 + nrand48(seed) % 6) / 2;
    tt_text_add(text, "%g", number);
    return number;
}

/* Each keeps its operands inside the function's domain. */
static const char *const forms[][3] = {
    {"(", " + ", ")"},
    {"(", " - ", ")"},
    {"(", " * ", ")"},
    {"(", " / (2 + sin(", ")))"},
    {"(2 + cos(", "))^sin(", ")"},
    {"atan2(", ", 3 + cos(", "))"},
    {"min(", ", ", " + 0.13)"},
    {"max(", ", ", " + 0.17)"},
    {"if(x > y, ", ", ", ")"},
    {"sqrt(1 + (", ")^2 + (", ")^2)"},
    {"hypot(2 + sin(", "), ", ")"},
    {"mod(7.3 + sin(", "), 2.1 + cos(", ")/8)"},
    {"(-", ")"},
    {"log10(2 + sin(", "))"},
    {"(x*floor(0.123 + ", "))"},
    {"sin(x - y)*sin(x)*cos(y)*(", ")"},
    {"tan(sin(", "))"},
    {"asin(sin(", ")/2)"},
    {"acos(sin(", ")/3)"},
    {"atan(", ")"},
    {"sinh(cos(", "))"},
    {"cosh(sin(", "))"},
    {"tanh(", ")"},
    {"exp(sin(", "))"},
    {"log(2 + sin(", "))"},
    {"abs(0.11 + ", ")"},
    {"(k*sin(", "))^3"},
    {"(2 + sin(", "))^-1.5"},
};

static long double meaning(size_t form, long double a, long double b, const long double *at)
{
    const long double values[TT_COUNT(forms)] = {
        a + b,
        a - b,
        a * b,
        a / (2 + sinl(b)),
        powl(2 + cosl(a), sinl(b)),
        atan2l(a, 3 + cosl(b)),
        fminl(a, b + 0.13L),
        fmaxl(a, b + 0.17L),
        at[0] > at[1] ? a : b,
        sqrtl(1 + a * a + b * b),
        hypotl(2 + sinl(a), b),
        fmodl(7.3L + sinl(a), 2.1L + cosl(b) / 8),
        -a,
        log10l(2 + sinl(a)),
        at[0] * floorl(0.123L + a),
        sinl(at[0] - at[1]) * sinl(at[0]) * cosl(at[1]) * a,
        tanl(sinl(a)),
        asinl(sinl(a) / 2),
        acosl(sinl(a) / 3),
        atanl(a),
        sinhl(cosl(a)),
        coshl(sinl(a)),
        tanhl(a),
        expl(sinl(a)),
        logl(2 + sinl(a)),
        fabsl(0.11L + a),
        powl(at[2] * sinl(a), 3),
        powl(2 + sinl(a), -1.5L),
    };
    return values[form];
}

/* Writes an expression, and returns its value by libm. The seed alone decides which. */
static long double invent(tt_text *text, const long double *at, int depth)
{
    if (depth == 0 || nrand48(seed) % 8 == 0)
        return leaf(text, at);
    const size_t form = (size_t)nrand48(seed) % (nrand48(seed) % 2 ? 4 : TT_COUNT(forms));
    tt_text_add(text, "%s", forms[form][0]);
    const long double a = invent(text, at, depth - 1);
    tt_text_add(text, "%s", forms[form][1]);
    const long double b = forms[form][2] ? invent(text, at, depth - 1) : 0;
    tt_text_add(text, "%s", forms[form][2] ? forms[form][2] : "");
    return meaning(form, a, b, at);
}

/* The value, its derivative by x, and that one's by y. */
static void compile_and_evaluate(const char *text, const double *at, double results[3])
{
    tt_graph g = {0};
    tt_scope scope = {.graph = &g};
    const tt_id symbols[VARIABLES] = {tt_symbol(&g, TT_POSITION, 0), tt_symbol(&g, TT_VELOCITY, 0),
                                      tt_symbol(&g, TT_INPUT, 0)};
    for (size_t i = 0; i < VARIABLES; i++)
        assert_ok(tt_scope_bind(&scope, names[i], symbols[i], &test_error));
    tt_id roots[3];
    assert_ok(tt_scope_read(&scope, text, (tt_place){0}, &roots[0], &test_error));
    tt_derive(&g, &roots[0], 1, symbols[0], &roots[1]);
    tt_derive(&g, &roots[1], 1, symbols[1], &roots[2]);
    tt_lower(&g, roots, 3);

    double *values = tt_graph_table(&g, sizeof *values);
    for (size_t i = 0; i < VARIABLES; i++)
        values[symbols[i]] = at[i];
    tt_graph_evaluate(&g, values);
    for (size_t i = 0; i < 3; i++)
        results[i] = values[roots[i]];
    free(values);
    tt_scope_free(&scope);
    tt_graph_free(&g);
}

static long double value_near(const unsigned short *which, const double *at, long double dx,
                              long double dy, tt_text *text)
{
    memcpy(seed, which, sizeof seed);
    text->length = 0;
    return invent(text, (long double[]){at[0] + dx, at[1] + dy, at[2]}, 4);
}

TEST(derivatives_agree_with_finite_differences)
{
    const long double d = 0x1p-19L;
    tt_text text = {0};
    for (int n = 0; n < EXPRESSIONS; n++) {
        const double at[VARIABLES] = {2 * erand48(seed) - 1, 2 * erand48(seed) - 1,
                                      0.5 + erand48(seed)};
        unsigned short which[3];
        memcpy(which, seed, sizeof seed);
        const long double wanted[3] = {
            value_near(which, at, 0, 0, &text),
            (value_near(which, at, d, 0, &text) - value_near(which, at, -d, 0, &text)) / (2 * d),
            (value_near(which, at, d, d, &text) - value_near(which, at, -d, d, &text) -
             value_near(which, at, d, -d, &text) + value_near(which, at, -d, -d, &text)) /
                (4 * d * d)};
        static const double tolerances[3] = {1e-13, 1e-8, 1e-5};
        double got[3];
        compile_and_evaluate(text.data, at, got);
        for (size_t i = 0; i < 3; i++)
            if (!(fabsl(got[i] - wanted[i]) <=
                  tolerances[i] * (1 + fabsl(wanted[i]) + fabsl(wanted[0]))))
                FAIL("derivative %zu of %s is %.17g, not %.17Lg", i, text.data, got[i], wanted[i]);
    }
    tt_text_free(&text);
}

TEST(corners_have_finite_derivatives)
{
    static const char *const texts[] = {"abs(x)*x*y",
                                        "sqrt(x^2 + y^2)*x",
                                        "(x*x + k*y^2)^0.5*y",
                                        "max(0, x + y - 1)^1.5",
                                        "max(x + y, 0)^2.5",
                                        "max(x, 0) + min(x, 0) - x",
                                        "max(x, 0) - max(-x, 0) - x",
                                        "sqrt((x + y)^2 + y^2)^2 - 2*x*y",
                                        "abs(x + y)*abs(x + y) - 2*x*y",
                                        "if(x > 0, sqrt(x*y), 0)"};
    for (size_t n = 0; n < TT_COUNT(texts); n++) {
        double got[3];
        compile_and_evaluate(texts[n], (double[]){0, 0, 2}, got);
        for (size_t i = 0; i < 3; i++)
            assert_near(got[i], 0, 0);
    }
}

TEST(a_cusp_is_not_hidden)
{
    double got[3];
    compile_and_evaluate("sqrt(x)", (double[]){0, 0, 2}, got);
    assert_true(isinf(got[1]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(derivatives_agree_with_finite_differences),
        cmocka_unit_test(corners_have_finite_derivatives),
        cmocka_unit_test(a_cusp_is_not_hidden),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
