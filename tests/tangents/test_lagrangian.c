/* Derivatives are those of each method's own map, on random models. The steps are so long that the
 * derivatives of the true motion would not pass. An argument asks for that many models a method. */
#include "support/text.h"
#include "tangents/differences.h"

#include <stdlib.h>

static uint64_t models = 1;

static const char *any_of(uint64_t *dice, const char *const *choices)
{
    size_t count = 0;
    while (choices[count])
        count++;
    return choices[roll(dice, count)];
}

/* A sum of bounded terms. */
static void add_terms(uint64_t *dice, int count, const char *const *arguments, tt_text *text)
{
    static const char *const factors[] = {"a", "b", "a*b", "a/b", "sqrt(b)", "0.3", NULL};
    static const char *const shapes[] = {"sin(",        "cos(", "atan(", "tanh(", "1/sqrt(2 + sin(",
                                         "1/(3 + cos(", NULL};
    for (int k = 0; k < count; k++) {
        const char *factor = any_of(dice, factors), *shape = any_of(dice, shapes);
        tt_text_add(text, " + 0.2*%s*%s%s)%s", factor, shape, any_of(dice, arguments),
                    *shape == '1' ? ")" : "");
    }
}

static const char *const places[] = {"x", "y", "x - y", "b*x", "x*y", "y + a*t", NULL};

static void add_separable(uint64_t *dice, tt_text *text)
{
    tt_text_add(text, "  lagrangian: m*x'^2/2 + a*x'*y'/4 + y'^2/2 - (x^2 + b*y^2)/2");
    add_terms(dice, 4, places, text);
}

static void add_general(uint64_t *dice, tt_text *text)
{
    static const char *const motions[] = {"x'", "y'*x", "s", "s + a*t", "x' - y", NULL};
    tt_text_add(text, "  lagrangian: m*x'^2/2 + y'^2/2 + x'^4/40 - (x^2 + y^2)/2 + y'*(x'*(0");
    add_terms(dice, 1, places, text);
    tt_text_add(text, ") + s/5)");
    add_terms(dice, 3, places, text);
    tt_text_add(text, "\n  forces:\n    x: -b*x'/10");
    add_terms(dice, 2, motions, text);
    tt_text_add(text, "\n  states:\n    s:\n      start: 0.2\n      rate: -s");
    add_terms(dice, 2, motions, text);
}

static void check(void (*add_model)(uint64_t *, tt_text *), const char *method, double step,
                  uint64_t seed)
{
    for (uint64_t k = 0; k < models; k++) {
        uint64_t dice = seed + 1000 * k;
        tt_text study = {0};
        tt_text_add(&study,
                    "method: %s\nstep: %g\nduration: 4\nmodel:\n  coordinates: [x, y]\n"
                    "  parameters: {a: 1, b: 1, m: 1}\n  observe: {r: a*x*y' + t*b}\n",
                    method, step);
        add_model(&dice, &study);
        check_differences((differencing){
            study.data, (const char *[]){"x", "y", "x_dot", "y_dot", "energy", "r", NULL},
            (nominal[]){{"a", 0.7}, {"b", 1.2}, {"m", 1.5}, {"x_0", 0.5}, {"y_dot_0", -0.4}, {0}},
            .tolerance = 1e-9, .compares_bits = true});
        tt_text_free(&study);
    }
}

TEST(the_implicit_methods)
{
    check(add_general, "midpoint", 0.2, 1);
    check(add_general, "trapezoid", 0.2, 2);
    check(add_general, "gauss4", 0.4, 3);
    check(add_general, "gauss8", 0.8, 4);
}

TEST(the_explicit_variational_methods)
{
    check(add_separable, "leapfrog", 0.2, 5);
    check(add_separable, "split4", 0.8, 6);
    check(add_separable, "split8", 1, 7);
}

TEST(the_methods_that_are_not_variational)
{
    check(add_general, "rk8", 1, 8);
    check(add_separable, "rk8", 1, 9);
    check(add_general, "adams", 0.125, 10);
}

int main(int argc, char **argv)
{
    models = argc > 1 ? strtoull(argv[1], NULL, 10) : models;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_implicit_methods),
        cmocka_unit_test(the_explicit_variational_methods),
        cmocka_unit_test(the_methods_that_are_not_variational),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
