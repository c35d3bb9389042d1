/* Records of expressions and at high order, against the oscillator's closed form. */
#include "running.h"
#include "support/text.h"

#include <math.h>

#define FINE "model: oscillator\nmethod: gauss8\nstep: 0.25\n"

enum {
    KINDS = 4
};

static const char *const columns[KINDS] = {"x_min", "x_max", "x_mean", "x_std"};

/* Of x = cos t + v sin t up to `end`, which takes in a whole turn. */
static void closed_forms(double v, double end, double *forms)
{
    const double size = hypot(1, v);
    const double phase = atan(v);
    const double mean = size * (sin(end - phase) + sin(phase)) / end;
    const double square = 0.5 + (sin(2 * (end - phase)) + sin(2 * phase)) / (4 * end);
    forms[0] = -size;
    forms[1] = size;
    forms[2] = mean;
    forms[3] = sqrt(size * size * square - mean * mean);
}

static void find_errors(int order, double step, const char *ending, double *worst)
{
    sheet s = run_study("",
                        "model: oscillator\nmethod: gauss%d\nstep: %g\nduration: 9\n%s\n"
                        "record: [min(x), max(x), mean(x), std(x)]\n"
                        "values: {x_dot_0: {from: -2, to: 2, count: 70}}",
                        order, step, ending);
    for (size_t row = 0; row < s.rows; row++) {
        double forms[KINDS];
        closed_forms(number(&s, row, "x_dot_0"), number(&s, row, "t"), forms);
        for (size_t k = 0; k < KINDS; k++) {
            const double error = fabs(number(&s, row, columns[k]) - forms[k]);
            worst[k] = error <= worst[k] ? worst[k] : error;
        }
    }
    sheet_free(&s);
}

/* Gauss methods keep the amplitude exactly, so extremes are far better than the order asks. */
TEST(records_have_the_methods_order)
{
    static const char *const endings[] = {"", "stop: t > 7.7 + x_dot_0/2"};
    for (int order = 4; order <= 8; order += 2) {
        for (size_t i = 0; i < TT_COUNT(endings); i++) {
            double coarse[KINDS] = {0};
            double fine[KINDS] = {0};
            find_errors(order, order / 16.0, endings[i], coarse);
            find_errors(order, order / 32.0, endings[i], fine);
            for (size_t k = 2; k < KINDS; k++)
                assert_true(log2(coarse[k] / fine[k]) > order - 0.3);
            assert_near(fine[0], 0, 1e-12);
            assert_near(fine[1], 0, 1e-12);
        }
    }
}

static double record_of(const char *study, const char *formula)
{
    sheet s = run_study("", "%s\nrecord: {it: \"%s\"}", study, formula);
    const double value = number(&s, 0, "it");
    sheet_free(&s);
    return value;
}

TEST(any_expression_can_be_recorded)
{
    const char *study = FINE "duration: 5";
    assert_near(record_of(study, "max(x - x_dot)"), sqrt(2), 1e-12);
    assert_near(record_of(study, "min(exp(x)*k)"), exp(-1), 1e-12);
    assert_near(record_of(study, "min(abs(x - 0.3))"), 0, 1e-13);
    assert_near(record_of(study, "max(min(x, -x_dot))"), sqrt(0.5), 1e-12);
    assert_near(record_of(study, "mean(t^3)"), 125.0 / 4, 1e-12);
    assert_near(record_of(study, "mean(x*cos(t))"), 0.5 + sin(10) / 20, 1e-9);
    assert_near(record_of(study, "mean(x < 0)"), M_PI / 5, 0.25 / 5);
    assert_same_bits(record_of(study, "max(2*x_0 + m)"), 3);
}

TEST(a_formulas_extremes_keep_its_bounds_at_order_two)
{
    const char *study = "model: oscillator\nstep: 0.1\nduration: 5";
    assert_same_bits(record_of(study, "max(x < 0)"), 1);
    const double least = record_of(study, "min(x^2)");
    assert_true(least >= 0 && least < 1e-15);
}

TEST(peaks_in_the_first_and_last_steps_are_found)
{
    static const double times[] = {1e-4, 0.05, 0.2, 0.26, 0.74, 0.8, 0.95, 1 - 1e-4};
    for (size_t i = 0; i < TT_COUNT(times); i++) {
        char formula[64];
        snprintf(formula, sizeof formula, "max(cos(t - %g))", times[i]);
        assert_near(record_of(FINE "duration: 1", formula), 1, 1e-14);
        assert_near(record_of(FINE "duration: 2\nstop: t > 1.01", formula), 1, 1e-14);
        assert_near(record_of("model: top\nstep: 0.1\nduration: 1", formula), 1, 1e-14);
    }
}

TEST(records_end_at_the_crossing)
{
    const char *study = FINE "duration: 5\nstop: x < -0.9999";
    assert_near(record_of(study, "min(x)"), -0.9999, 1e-14);
    assert_near(record_of(study, "max(t)"), acos(-0.9999), 1e-9);
    assert_near(record_of(FINE "duration: 5\nstop: x < 0", "min(sqrt(x))"), 0, 1e-7);
    assert_near(record_of(FINE "duration: 5\nstop: t > 0.1", "mean(x)"), sin(0.1) / 0.1, 1e-13);
}

TEST(a_record_with_no_value_fails_its_member)
{
    sheet s = run_study("", FINE "duration: 7\nrecord: {root: max(sqrt(x + x_0/2 + c))}\n"
                                 "values: {c: [0, 1]}");
    assert_string_equal(cell(&s, 0, "status"), "diverged");
    assert_same_bits(number(&s, 0, "t"), 2);
    assert_string_equal(cell(&s, 1, "status"), "ok");
    sheet_free(&s);
}

TEST(definitions_and_late_observables_are_in_reach)
{
    tt_text study = {0};
    tt_text_add(&study, "step: 0.01\nduration: 4\nmodel:\n  coordinates: [x]\n  start: {x: 1}\n"
                        "  define: {V: x^2/2}\n  lagrangian: x_dot^2/2 - V\n  observe:\n");
    for (int i = 0; i < 100; i++)
        tt_text_add(&study, "    o%d: x + %d\n", i, i);
    assert_near(record_of(study.data, "min(o99)"), 98, 1e-6);
    assert_near(record_of(study.data, "max(V - o70 + x)"), -69.5, 1e-6);
    tt_text_free(&study);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_have_the_methods_order),
        cmocka_unit_test(any_expression_can_be_recorded),
        cmocka_unit_test(a_formulas_extremes_keep_its_bounds_at_order_two),
        cmocka_unit_test(peaks_in_the_first_and_last_steps_are_found),
        cmocka_unit_test(records_end_at_the_crossing),
        cmocka_unit_test(a_record_with_no_value_fails_its_member),
        cmocka_unit_test(definitions_and_late_observables_are_in_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
