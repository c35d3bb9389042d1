/* Derivatives are those of each method's own map, on random bodies. The steps are so long that the
 * derivatives of the true motion would not pass. An argument asks for every method, on that many
 * bodies of each kind. */
#include "support/text.h"
#include "tangents/differences.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

TEST(a_splitting_and_a_lie_method)
{
    check(HEAVY, "split4", 0.8, 6);
    check(DAMPED, "lie4", 0.4, 5);
}

TEST(a_flight_through_its_burnout_a_new_attitude_and_its_landing)
{
    check_differences((differencing){
        "model: flight\nmethod: rk8\nstep: 0.02\nduration: 20\nstop: z < 0\n"
        "values: {z_0: 1, thrust: 600, omega_z_0: 2, pitch_0: 0.2}\nrecord: {apogee: max(z)}\n"
        "events: {knock: {when: z > 3, set: {qx: qx + 0.3, qw: 2*qw}}}",
        (const char *[]){"t", "x", "y", "vz", "qx", "omega_y", "alpha", "apogee", NULL},
        (nominal[]){{"m", 20}, {"Ixx", 10}, {"Ixy", 0}, {"burn_time", 1}, {"roll_0", 0.1}, {0}},
        .tolerance = 1e-7, .compares_bits = true});
}

#define SPECTRUM                                                    \
    "model: rigid_body\nmethod: split4\nstep: 0.2\nlyapunov: all\n" \
    "derivatives: {of: [qx, omega_x], by: [Ixy, Ixz, Iyz, Ixx]}\n"

/* Each body is compared with its neighbours, which have distinct moments. */
TEST(equal_moments_are_no_singularity)
{
    static const char *const columns[] = {"dqx_dIxy", "dqx_dIxz", "domega_x_dIyz", "domega_x_dIxx"};
    sheet s =
        run_study("", SPECTRUM "duration: 1\nvalues: {Ixx: 3, Iyy: [3, 3.00000001], cg_z: 0.1,"
                               " Izz: [3, 3.00000002, 4], omega_x_0: 1, omega_y_0: 0.5,"
                               " omega_z_0: 0.7, theta_0: 1}");
    for (size_t row = 0; row < s.rows; row++)
        for (size_t other = 0; other < s.rows; other++)
            for (size_t k = 0; k < TT_COUNT(columns); k++)
                if (fabs(number(&s, row, "Izz") - number(&s, other, "Izz")) < 0.5)
                    assert_near(number(&s, row, columns[k]), number(&s, other, columns[k]), 1e-7);
    sheet_free(&s);
}

/* The turn about the vertical and the shift in time, with their momenta, make four that are 0. */
TEST(a_chaotic_body_has_exponents_in_pairs_on_every_back_end)
{
    static const char study[] = SPECTRUM "duration: 1500\nvalues: {cg_x: 0.3, cg_y: 0.2, cg_z: 0.5,"
                                         " theta_0: 0.4, omega_x_0: 0.5, omega_z_0: 0.3}";
    sheet s = run_study("", "%s", study);
    double exponents[6], sum = 0;
    for (int k = 0; k < 6; k++) {
        char name[32];
        snprintf(name, sizeof name, "lyapunov_%d", k + 1);
        sum += exponents[k] = number(&s, 0, name);
    }
    assert_true(exponents[0] > 0.1);
    assert_near(exponents[0], -exponents[5], 0.01);
    for (int k = 1; k < 5; k++)
        assert_near(exponents[k], 0, 0.01);
    assert_near(sum, 0, 1e-12);
    for (const char *const *backend = backends + 1; *backend; backend++) {
        sheet other = run_study(*backend, "%s", study);
        assert_same_sheets(&s, &other);
        sheet_free(&other);
    }
    sheet_free(&s);
}

TEST(a_splitting_has_no_derivative_by_damping)
{
    tt_study *study = NULL;
    assert_ok(tt_study_parse("model: rigid_body\nmethod: split4\nstep: 0.1\nduration: 1\n"
                             "derivatives: {by: [damping]}",
                             &study, &test_error));
    assert_int_not_equal(tt_run(study, NULL, NULL, &test_error), TT_OK);
    assert_non_null(strstr(test_error.message, "split4 cannot be used"));
    tt_study_free(study);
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
        cmocka_unit_test(a_splitting_and_a_lie_method),
        cmocka_unit_test(a_flight_through_its_burnout_a_new_attitude_and_its_landing),
        cmocka_unit_test(equal_moments_are_no_singularity),
        cmocka_unit_test(a_chaotic_body_has_exponents_in_pairs_on_every_back_end),
        cmocka_unit_test(a_splitting_has_no_derivative_by_damping),
    };
    const struct CMUnitTest more[] = {cmocka_unit_test(every_method)};
    return bodies > 0 ? cmocka_run_group_tests(more, NULL, NULL)
                      : cmocka_run_group_tests(tests, NULL, NULL);
}
