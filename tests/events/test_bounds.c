/* No crossing is missed: narrow obstacles at any step, and random conditions against dense samples.
 */
#include "running.h"
#include "support/text.h"

#include <math.h>
#include <string.h>

#define THROWN "model: {coordinates: [x, y], lagrangian: (x'^2 + y'^2)/2 - 9.81*y}\n"

/* The midpoint rule is exact for a throw. The last is the pilot's choice. */
static const char *plan_for(size_t index, double duration)
{
    static char plan[32];
    snprintf(plan, sizeof plan, "step: %.17g", duration / pow(10, (double)index));
    return index < 4 ? plan : "tolerance: 1e-6";
}

typedef double clearance(double x, double y);

/* The first time at which a throw from this height has no clearance, or else infinity. */
static double time_of_hit(clearance *gap, const sheet *s, size_t row, double height, double end)
{
    const double u = number(s, row, "x_dot_0"), w = number(s, row, "y_dot_0");
    double t = 0;
    for (double dt = 2e-5; t < end && dt > 1e-12;) {
        const double next = t + dt;
        if (gap(u * next, height + next * (w - 9.81 * next / 2)) < 0)
            dt /= 2;
        else
            t = next;
    }
    return t < end ? t : INFINITY;
}

static double from_disc(double x, double y)
{
    return hypot(x - 10, y - 5) - 0.1;
}

TEST(a_small_disc_is_hit_at_any_step)
{
    for (size_t plan = 0; plan < 5; plan++) {
        sheet s = run_study("",
                            THROWN "%s\nduration: 6\nstop: (x - 10)^2 + (y - 5)^2 < 0.1^2\n"
                                   "values: {x_dot_0: {from: 1, to: 10, count: 60},"
                                   " y_dot_0: {from: 15, to: 30, count: 60}}",
                            plan_for(plan, 6));
        size_t hits = 0;
        for (size_t row = 0; row < s.rows; row++)
            if (strcmp(cell(&s, row, "status"), "ok") != 0) {
                assert_near(number(&s, row, "t"), time_of_hit(from_disc, &s, row, 0, 6), 1e-9);
                hits++;
            }
        assert_int_equal(hits, 20);
        assert_near(number(&s, 353, "t"), 5.62229, 1e-5);
        sheet_free(&s);
    }
}

static double from_ridge(double x, double y)
{
    return y - 9 * exp(-pow((x - 40) / 0.5, 2));
}

TEST(a_narrow_ridge_is_hit_at_any_step)
{
    for (size_t plan = 0; plan < 5; plan++) {
        sheet s = run_study("",
                            THROWN "%s\nduration: 10\nstop: y < 9*exp(-((x - 40)/0.5)^2)\n"
                                   "values: {y_0: 1, x_dot_0: {normal: [30, 1]},"
                                   " y_dot_0: {normal: [15, 1]}}\nsamples: 10000",
                            plan_for(plan, 10));
        size_t hits = 0;
        for (size_t row = 0; row < s.rows; row++) {
            assert_string_equal(cell(&s, row, "status"), "stopped");
            if (number(&s, row, "x") < 45) {
                assert_near(number(&s, row, "t"), time_of_hit(from_ridge, &s, row, 1, 10), 1e-9);
                hits++;
            }
        }
        assert_int_equal(hits, 58);
        assert_true(number(&s, 1073, "x") < 40);
        sheet_free(&s);
    }
}

/* The terms of p_phi cancel, so that bounds on them cannot show how still it stays. */
TEST(a_conserved_quantity_may_lie_near_its_threshold)
{
    sheet s = run_study("", "{model: top, method: split8, step: 0.05, duration: 2, "
                            "stop: 'energy > 13.9863 + 1e-6 or abs(p_psi - 5) > 1e-9'}");
    assert_near(number(&s, 0, "energy"), 13.9863, 2e-5);
    assert_string_equal(cell(&s, 0, "status"), "ok");
    sheet_free(&s);
}

/* ---- Random conditions ---- */

enum {
    LEAVES = 4,
    KINDS = 21,
    FIRST_BRANCH = 1 << 3,
    NODES = 2 * FIRST_BRANCH,
    SAMPLES = 20000
};

/* Node k has the operands 2k and 2k + 1. */
typedef struct tree {
    int kinds[NODES];
    double numbers[NODES];
} tree;

static const char *const forms[KINDS] = {"x",
                                         "x_dot",
                                         "(t/4)",
                                         "N",
                                         "(A + B)",
                                         "(A - B)",
                                         "(A*B)",
                                         "sin(7*N*A)",
                                         "cos(A)",
                                         "abs(A)",
                                         "exp(-(40*A)^2)",
                                         "min(A, B)",
                                         "max(A, B)",
                                         "atan2(A, B + N)",
                                         "sqrt(abs(A))",
                                         "if(A > N, B, -B)",
                                         "(A/(N^2 + B^2))",
                                         "mod(3*A, N*(2 + sin(B)))",
                                         "(A*floor(2*B + N))",
                                         "log10(0.1 + hypot(A, B))",
                                         "(tanh(9*A) + A^3)"};

// NOLINTNEXTLINE(misc-no-recursion)
static void write_tree(const tree *e, size_t k, tt_text *text)
{
    for (const char *c = forms[e->kinds[k]]; *c; c++) {
        if (*c == 'A' || *c == 'B')
            write_tree(e, 2 * k + (*c == 'B'), text);
        else if (*c == 'N')
            tt_text_add(text, "(%.17g)", e->numbers[k]);
        else
            tt_text_add(text, "%c", *c);
    }
}

static double operate(int kind, double a, double b, double n)
{
    switch (kind - LEAVES) {
    case 0:
        return a + b;
    case 1:
        return a - b;
    case 2:
        return a * b;
    case 3:
        return sin(7 * n * a);
    case 4:
        return cos(a);
    case 5:
        return fabs(a);
    case 6:
        return exp(-1600 * a * a);
    case 7:
        return fmin(a, b);
    case 8:
        return fmax(a, b);
    case 9:
        return atan2(a, b + n);
    case 10:
        return sqrt(fabs(a));
    case 11:
        return a > n ? b : -b;
    case 12:
        return a / (n * n + b * b);
    case 13:
        return 3 * a - n * (2 + sin(b)) * floor(3 * a / (n * (2 + sin(b))));
    case 14:
        return a * floor(2 * b + n);
    case 15:
        return log10(0.1 + hypot(a, b));
    default:
        return tanh(9 * a) + a * a * a;
    }
}

/* On the motion x = cos t + sin(t)/2. */
static double evaluate(const tree *e, double t)
{
    const double leaves[] = {cos(t) + sin(t) / 2, cos(t) / 2 - sin(t), t / 4};
    double values[NODES] = {0};
    for (size_t k = NODES - 1; k > 0; k--) {
        const int kind = e->kinds[k];
        values[k] = kind >= LEAVES ? operate(kind, values[2 * k], values[2 * k + 1], e->numbers[k])
                    : kind < LEAVES - 1 ? leaves[kind]
                                        : e->numbers[k];
    }
    return values[1];
}

static tree random_tree(uint64_t *dice)
{
    tree e = {{0}, {0}};
    for (size_t k = 1; k < NODES; k++) {
        e.kinds[k] =
            (int)(k < FIRST_BRANCH ? LEAVES + roll(dice, KINDS - LEAVES) : roll(dice, LEAVES));
        e.numbers[k] = (0.2 + (double)roll(dice, 1000000) / 1e6) * (roll(dice, 2) ? 1 : -1);
    }
    return e;
}

/* Some are too brief for the samples. The threshold must still be passed close to each, once. */
static void check_firings_are_real(const tree *e, const sheet *firings, double threshold,
                                   const char *text)
{
    for (size_t row = 0; row < firings->rows; row++) {
        const double t = number(firings, row, "t");
        double low = INFINITY, high = -INFINITY;
        for (int k = -200; k <= 200; k++) {
            low = fmin(low, evaluate(e, t + 1e-10 * k));
            high = fmax(high, evaluate(e, t + 1e-10 * k));
        }
        const bool repeats = row > 0 && t - number(firings, row - 1, "t") < 1e-11;
        if (repeats || low > threshold + 1e-7 || high < threshold - 1e-7)
            FAIL("%s > %.17g fires falsely at t = %.17g", text, threshold, t);
    }
}

/* Returns how many crossings the samples show. Each must have a firing between its two samples. */
static size_t check_firings(const tree *e, const double *values, double threshold, double dt,
                            const char *text)
{
    sheet firings = sheet_from_file("r.it.csv");
    size_t crossings = 0, row = 0;
    for (size_t n = 1; n < SAMPLES; n++) {
        if (values[n - 1] > threshold || values[n] <= threshold)
            continue;
        while (row < firings.rows && number(&firings, row, "t") < ((double)n - 1.01) * dt)
            row++;
        if (row == firings.rows || number(&firings, row++, "t") > ((double)n + 0.01) * dt)
            FAIL("%s > %.17g is missed at t = %g", text, threshold, (double)n * dt);
        crossings++;
    }
    check_firings_are_real(e, &firings, threshold, text);
    sheet_free(&firings);
    return crossings;
}

/* Half the thresholds are near the greatest value, where a condition holds only briefly. */
static size_t check_random_condition(uint64_t *dice, const char *plan)
{
    static double values[SAMPLES];
    const double dt = 10.0 / SAMPLES;
    const tree e = random_tree(dice);
    double low = INFINITY, high = -INFINITY;
    for (size_t n = 0; n < SAMPLES; n++) {
        values[n] = evaluate(&e, (double)n * dt);
        low = fmin(low, values[n]);
        high = fmax(high, values[n]);
    }
    const double share = roll(dice, 2) ? 1e-3 : 0.01 + (double)roll(dice, 980) / 1001;
    const double threshold = high - share * (high - low);
    if (high - low < 1e-3)
        return 0;
    tt_text text = {0};
    write_tree(&e, 1, &text);
    sheet s = run_study("output=r.csv force=true",
                        "{model: oscillator, duration: 10, %s, values: {x_dot_0: 0.5}, "
                        "events: {it: {when: '%s > %.17g', save: 2000}}}",
                        plan, text.data, threshold);
    if (strcmp(cell(&s, 0, "status"), "ok") != 0)
        FAIL("%s > %.17g is %s", text.data, threshold, cell(&s, 0, "status"));
    const size_t crossings = check_firings(&e, values, threshold, dt, text.data);
    sheet_free(&s);
    tt_text_free(&text);
    return crossings;
}

TEST(random_conditions_miss_no_crossing)
{
    uint64_t dice = 1;
    size_t crossings = 0;
    for (int trial = 0; trial < REPETITIONS(300); trial++)
        crossings += check_random_condition(&dice, trial % 2 ? "method: gauss8, step: 0.5"
                                                             : "method: rk8, tolerance: 1e-9");
    printf("%zu crossings\n", crossings);
    assert_true(crossings > REPETITIONS(500));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_small_disc_is_hit_at_any_step),
        scratch_test(a_narrow_ridge_is_hit_at_any_step),
        scratch_test(a_conserved_quantity_may_lie_near_its_threshold),
        scratch_test(random_conditions_miss_no_crossing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
