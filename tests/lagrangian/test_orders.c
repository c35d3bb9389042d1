/* Each method against closed forms. */
#include "models.h"
#include "running.h"

#include <math.h>

typedef struct problem {
    const char *model, *values;
    double duration;
    const char *columns[4];
    double exact[4];
} problem;

static double error_of(const problem *p, const char *method, int steps, double *energy_error)
{
    sheet s = run_study("", "{model: %s, method: %s, step: %.17g, duration: %.17g, values: {%s}}",
                        p->model, method, p->duration / steps, p->duration, p->values);
    assert_string_equal(cell(&s, 0, "status"), "ok");
    double worst = 0;
    for (size_t i = 0; i < 4 && p->columns[i]; i++)
        worst = fmax(worst, fabs(number(&s, 0, p->columns[i]) - p->exact[i]));
    *energy_error = number(&s, 0, "energy_error");
    sheet_free(&s);
    return worst;
}

/* `steps` suits order 8. Lower orders take more, to be as near their limit. */
static void check_orders(const problem *p, int steps)
{
    for (size_t i = 0; i < TT_COUNT(methods); i++) {
        const int count = steps << (8 - methods[i].order) / 2;
        double energy_error = 0;
        const double coarse = error_of(p, methods[i].name, count, &energy_error);
        const double fine = error_of(p, methods[i].name, 2 * count, &energy_error);
        print_message("%s: error %.1e, order %.3f, energy error %.1e\n", methods[i].name, fine,
                      log2(coarse / fine), energy_error);
        assert_near(log2(coarse / fine), methods[i].order, 0.1);
        assert_near(energy_error, 0, 30 * fine);
    }
}

/* x'' + 0.2 x' + x = cos 2t, from rest at 0. */
TEST(damped_driven_oscillator)
{
    const double t = 10;
    const double w = sqrt(0.99);
    const double a = -3 / 9.16;
    const double b = 0.4 / 9.16;
    const double c = -a;
    const double d = (0.1 * c - 2 * b) / w;
    const double free = exp(-0.1 * t) * (c * cos(w * t) + d * sin(w * t));
    const double free_rate = -0.1 * free + exp(-0.1 * t) * w * (d * cos(w * t) - c * sin(w * t));
    check_orders(&(problem){DRIVEN,
                            "",
                            t,
                            {"x", "x_dot"},
                            {a * cos(2 * t) + b * sin(2 * t) + free,
                             2 * b * cos(2 * t) - 2 * a * sin(2 * t) + free_rate}},
                 30);
}

/* An orbit of eccentricity 0.3, from pericentre to an eccentric anomaly of 4. */
TEST(kepler)
{
    const double e = 0.3;
    const double root = sqrt(1 - e * e);
    const double rate = 1 / (1 - e * cos(4));
    check_orders(&(problem){KEPLER,
                            "x_0: 0.7, y_dot_0: sqrt(1.3/0.7)",
                            4 - e * sin(4),
                            {"x", "y", "x_dot", "y_dot"},
                            {cos(4) - e, root * sin(4), -sin(4) * rate, root * cos(4) * rate}},
                 24);
}

TEST(charge_in_a_magnetic_field)
{
    check_orders(&(problem){CHARGE,
                            "x_dot_0: 1",
                            10,
                            {"x", "y", "x_dot", "y_dot"},
                            {sin(10), cos(10) - 1, cos(10), -sin(10)}},
                 16);
}

/* A constant force on a relativistic particle: the momenta are not linear in the velocities. */
TEST(hyperbolic_motion)
{
    check_orders(&(problem){"{coordinates: [x], lagrangian: x - sqrt(1 - x_dot^2)}",
                            "",
                            2.4,
                            {"x", "x_dot"},
                            {1.6, 2.4 / 2.6}},
                 12);
}

/* a'' = -a and b'' = -b, from a mass matrix with a tiny diagonal entry and a negative eigenvalue.
 */
TEST(a_small_diagonal_entry)
{
    check_orders(&(problem){"{coordinates: [a, b], lagrangian: 1e-20*(a_dot^2 - a^2) + a_dot*b_dot "
                            "- a*b + (b_dot^2 - b^2)/2}",
                            "a_0: 1, b_dot_0: 2",
                            10,
                            {"a", "b", "a_dot", "b_dot"},
                            {cos(10), 2 * sin(10), -sin(10), 2 * cos(10)}},
                 16);
}

/* The largest errors of state and energy in the last period before a time. */
static void leapfrog_errors(const sheet *path, double time, double *state, double *energy)
{
    *state = *energy = 0;
    for (size_t row = 0; row < path->rows; row++) {
        const double t = number(path, row, "t");
        if (t > time || t < time - 2 * M_PI)
            continue;
        *state = fmax(*state,
                      hypot(number(path, row, "x") - cos(t), number(path, row, "x_dot") + sin(t)));
        *energy = fmax(*energy, fabs(number(path, row, "energy") - 0.5));
    }
}

/* Its frequency is high by h^2/24, and its energy swings by h^2/8. */
TEST(leapfrog_errs_linearly_in_time_and_keeps_its_energy)
{
    static const char *const models[] = {
        "oscillator", "{coordinates: [x], lagrangian: (x_dot^2 - x^2)/2, start: {x: 1}}"};
    for (size_t run = 0; run < 4; run++) {
        const double h = run % 2 ? 0.02 : 0.01;
        sheet path =
            replay_study("", 0, 0.1, "{model: %s, method: leapfrog, step: %g, duration: 1000}",
                         models[run / 2], h);
        for (int time = 250; time <= 1000; time *= 2) {
            double off = 0;
            double energy = 0;
            leapfrog_errors(&path, time, &off, &energy);
            assert_near(off / (time * h * h / 24), 1, 0.02);
            assert_near(energy / (h * h / 8), 1, 0.01);
        }
        sheet_free(&path);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damped_driven_oscillator),
        cmocka_unit_test(kepler),
        cmocka_unit_test(charge_in_a_magnetic_field),
        cmocka_unit_test(hyperbolic_motion),
        cmocka_unit_test(a_small_diagonal_entry),
        cmocka_unit_test(leapfrog_errs_linearly_in_time_and_keeps_its_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
