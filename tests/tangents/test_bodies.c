/* Derivatives are those of each method's own map, on random bodies. The steps are so long that the
 * derivatives of the true motion would not pass. An argument asks for every method, on that many
 * bodies of each kind. */
#include "support/text.h"
#include "tangents/differences.h"

#include <math.h>
#include <stdlib.h>

static uint64_t bodies = 0;

static const char *any_of(uint64_t *dice, const char *const *choices)
{
    size_t count = 0;
    while (choices[count])
        count++;
    return choices[roll(dice, count)];
}

static double near(uint64_t *dice, double middle)
{
    return middle + (double)roll(dice, 201) / 1000 - 0.1;
}

static void add_vector(uint64_t *dice, const char *start, const char *const *arguments,
                       tt_text *text)
{
    static const char *const factors[] = {"a", "a*a", "a/m", "sqrt(m)", "0.3", NULL};
    static const char *const shapes[] = {"sin", "cos", "atan", "tanh", NULL};
    tt_text_add(text, "%s(", start);
    for (int k = 0; k < 3; k++) {
        const char *factor = any_of(dice, factors), *shape = any_of(dice, shapes);
        tt_text_add(text, "0.2*%s*%s(%s)%s", factor, shape, any_of(dice, arguments),
                    k < 2 ? ", " : ")\n");
    }
}

typedef enum kind {
    HEAVY,  /* on a pivot, with only its weight */
    DRIVEN, /* free, in a turning world */
    DAMPED, /* the same, with loads that feel velocity, and a state */
    BRAKED, /* the same on a pivot */
    KINDS
} kind;

static void add_loads(uint64_t *dice, kind which, tt_text *text)
{
    static const char *const arguments[KINDS][6] = {
        [DRIVEN] = {"x", "y - a*t", "qx*qw", "z*qy", "t"},
        [DAMPED] = {"vx + x", "omega_y*qw", "s - vz", "omega_x + a*t", "vy*omega_z"},
        [BRAKED] = {"omega_x", "omega_y*qw", "s", "omega_z + a*t", "qz"}};
    tt_text_add(text, "  potential: m*dot(body(0.2, a/3, 0.4), world(0, 0, 1))\n");
    if (which == HEAVY)
        return;
    tt_text_add(text, "  frame: {rotation: [w, w/2, -2*w]}\n  loads:\n");
    add_vector(dice, "  - torque: body", arguments[which], text);
    add_vector(dice, "  - at: body(0.3, a/4, 0)\n    force: world", arguments[which], text);
    if (which != DRIVEN)
        tt_text_add(text, "  states: {s: {start: 0.2, rate: sin(%s) - a*s}}\n",
                    any_of(dice, arguments[which]));
}

static void check(kind which, const char *method, double step, uint64_t seed)
{
    static const char *const attitudes[][2] = {
        {"theta_0", "phi_0"}, {"pitch_0", "roll_0"}, {"qx_0", "qw_0"}};
    uint64_t dice = seed;
    const bool is_free = which == DRIVEN || which == DAMPED, quaternion = seed % 3 == 2;
    tt_text study = {0};
    tt_text_add(&study,
                "method: %s\nstep: %g\nduration: 2.9\nvalues: {omega_y_0: %g, omega_z_0: -0.5}\n"
                "model:\n  parameters: {a: 1, m: 1, w: 0, A: 1, P: 0}\n"
                "  observe: {r: a*qx*omega_y + t*m}\n  body:\n    motion: %s\n    mass: m\n"
                "    inertia: [[A, P, P/2], [P, %g, -2*P], [P/2, -2*P, 3]]\n",
                method, step, near(&dice, 0.4), is_free ? "free" : "pivot", near(&dice, 2.4));
    add_loads(&dice, which, &study);
    const nominal by[] = {{"a", near(&dice, 0.7)},
                          {"m", near(&dice, 1.2)},
                          {"w", seed % 2 ? 0 : near(&dice, 0.15)},
                          {"A", near(&dice, 1.9)},
                          {"P", seed % 4 < 2 ? 0 : near(&dice, 0.05)},
                          {attitudes[seed % 3][0], 0.6},
                          {attitudes[seed % 3][1], quaternion ? 0.8 : near(&dice, 2)},
                          {"omega_x_0", near(&dice, 0.6)},
                          {is_free ? "vy_0" : NULL, 0.3},
                          {"x_0", -0.4},
                          {0}};
    check_differences((differencing){
        study.data,
        (const char *[]){"qw", "qx", "qz", "omega_x", "omega_y", "omega_z", "energy", "r",
                         is_free ? "x" : NULL, "z", "vy", which == DAMPED ? "s" : NULL, NULL},
        by, .tolerance = 1e-9, .compares_bits = true});
    tt_text_free(&study);
}

TEST(each_kind_of_stepper)
{
    check(HEAVY, "split4", 0.8, 6);
    check(DRIVEN, "split2", 0.4, 1);
    check(DAMPED, "lie4", 0.4, 2);
    check(BRAKED, "rk8", 1, 3);
}

TEST(every_method)
{
    static const char *const methods[] = {"lie2",   "lie4",   "lie6",   "lie8",  "rk8",
                                          "split2", "split4", "split6", "split8"};
    for (uint64_t seed = 0; seed < bodies * TT_COUNT(methods) * KINDS; seed++) {
        const char *method = methods[seed % TT_COUNT(methods)];
        const kind which = (kind)(seed / TT_COUNT(methods) % KINDS);
        if (which <= DRIVEN || *method != 's')
            check(which, method, *method == 'r' ? 0.8 : 0.3, seed + seed / TT_COUNT(methods));
    }
}

int main(int argc, char **argv)
{
    bodies = argc > 1 ? strtoull(argv[1], NULL, 10) : bodies;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_stepper),
    };
    const struct CMUnitTest more[] = {cmocka_unit_test(every_method)};
    return bodies > 0 ? cmocka_run_group_tests(more, NULL, NULL)
                      : cmocka_run_group_tests(tests, NULL, NULL);
}
