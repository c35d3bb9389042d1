/* Every method keeps its order through impacts and switches, and in its states and records. */
#include "running.h"

#include <math.h>
#include <string.h>

/* A spring is 4 times as stiff beyond 0, and a stop at -0.5 gives back 0.9 of the speed. The state
 * is the integral of x, and the record the share of the time for which x is positive. */
#define IN_COORDINATES "{coordinates: [x], lagrangian: 'x_dot^2/2 - if(x > 0, 4, 1)*x^2/2'%s}"
#define AS_A_BODY                                                               \
    "{body: {motion: free, mass: 1, inertia: [1, 1, 1]}, define: {x_dot: vx}, " \
    "potential: 'if(x > 0, 4, 1)*x^2/2'%s}"

#define DURATION 9.0

typedef struct outcome {
    double x, area, share;
} outcome;

/* From the origin at the speed v, one stretch of the motion after another. */
static outcome exactly(double v)
{
    outcome o = {0, 0, 0};
    double rate = 2;
    for (double t = 0; t < DURATION;) {
        const bool falls = rate == 1 && v < 0;
        const double whole = rate == 2 ? M_PI / 2 : falls ? asin(0.5 / -v) : atan(0.5 / v);
        const double span = fmin(whole, DURATION - t);
        const double c = cos(rate * span), s = sin(rate * span), x = o.x;
        o.area += (x * s + v / rate * (1 - c)) / rate;
        o.share += rate == 2 ? span / DURATION : 0;
        o.x = x * c + v / rate * s;
        v = (v * c - x * rate * s) * (falls ? -0.9 : 1);
        rate = rate == 1 && !falls ? 2 : 1;
        t += whole;
    }
    return o;
}

static double worst_error(bool body, bool with_state, const char *method, double step)
{
    const char *speed = body ? "vx" : "x_dot";
    const char *states = with_state ? ", states: {area: {rate: x}}" : "";
    char model[256], start[16];
    snprintf(model, sizeof model, body ? AS_A_BODY : IN_COORDINATES, states);
    snprintf(start, sizeof start, "%s_0", speed);
    sheet s =
        run_study("",
                  "{model: %s, method: %s, step: %g, duration: %g, record: {share: mean(x > 0)},"
                  " events: {hit: {when: x < -0.5, set: {%s: -0.9*x_dot}}},"
                  " values: {%s: {from: 1.5, to: 3, count: 64}}}",
                  model, method, step, DURATION, speed, start);
    double worst = 0;
    for (size_t row = 0; row < s.rows; row++) {
        const outcome o = exactly(number(&s, row, start));
        assert_string_equal(cell(&s, row, "status"), "ok");
        assert_true(number(&s, row, "hit_count") >= 3);
        worst = fmax(worst, fabs(number(&s, row, "x") - o.x));
        worst = fmax(worst, fabs(number(&s, row, "share") - o.share));
        if (with_state)
            worst = fmax(worst, fabs(number(&s, row, "area") - o.area));
    }
    sheet_free(&s);
    return worst;
}

static void check_order(bool body, bool with_state, const char *method, int order)
{
    const double step = order == 2 ? 0.02 : order == 4 ? 0.06 : order == 6 ? 0.15 : 0.3;
    const double coarse = worst_error(body, with_state, method, step);
    const double found = log2(coarse / worst_error(body, with_state, method, step / 2));
    printf("%s: %.2f\n", method, found);
    if (!(found > order - 0.4 && coarse < 1e-2))
        FAIL("%s has the order %g, from an error of %g", method, found, coarse);
}

TEST(in_coordinates)
{
    check_order(false, true, "midpoint", 2);
    check_order(false, true, "trapezoid", 2);
    check_order(false, false, "trapezoid", 2);
    check_order(false, true, "gauss4", 4);
    check_order(false, true, "gauss6", 6);
    check_order(false, true, "gauss8", 8);
    check_order(false, false, "split4", 4);
    check_order(false, false, "split6", 6);
    check_order(false, false, "split8", 8);
    check_order(false, true, "rk8", 8);
    check_order(false, false, "rk8", 8);
}

TEST(as_a_body)
{
    for (int order = 2; order <= 8; order += 2) {
        char method[16];
        snprintf(method, sizeof method, "lie%d", order);
        check_order(true, true, method, order);
        snprintf(method, sizeof method, "split%d", order);
        check_order(true, false, method, order);
    }
    check_order(true, true, "rk8", 8);
}

/* An elastic stop in the tilt, and a kick to the spin, by the top's own kernels. */
static sheet run_top(const char *method, double step)
{
    return run_study("",
                     "{model: top, method: %s, step: %g, duration: 4, events: {rim: {when: theta > "
                     "0.8, set: {theta_dot: -theta_dot, psi_dot: psi_dot + 0.1}}}, "
                     "values: {l: {from: 2, to: 3, count: 64}}}",
                     method, step);
}

static double top_error(const sheet *truth, const char *method, double step)
{
    sheet s = run_top(method, step);
    double worst = 0;
    for (size_t row = 0; row < s.rows; row++) {
        assert_true(number(&s, row, "rim_count") >= 2);
        worst = fmax(worst, fabs(number(&s, row, "phi") - number(truth, row, "phi")));
    }
    sheet_free(&s);
    return worst;
}

TEST(of_the_top)
{
    static const char *const methods[] = {"midpoint", "split2", "split4", "split6", "split8"};
    sheet truth = run_top("gauss8", 0.005);
    for (size_t i = 0; i < TT_COUNT(methods); i++) {
        const int order = i == 0 ? 2 : 2 * (int)i;
        const double step = order <= 6 ? 0.022 * order : 0.4;
        const double found =
            log2(top_error(&truth, methods[i], step) / top_error(&truth, methods[i], step / 2));
        printf("%s: %.2f\n", methods[i], found);
        assert_true(found > order - 0.4);
    }
    sheet_free(&truth);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(in_coordinates),
        scratch_test(as_a_body),
        scratch_test(of_the_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
