/* Newton's method must know a root when it has one, whatever the sizes of its components, and must
 * find one that whole updates overshoot. */
#include "running.h"

#include <math.h>

/* One model serves every test, since each kernel is compiled: a relativistic particle in a uniform
 * field, and beside it two oscillators. Their mass matrix is also their stiffness, so both modes
 * have frequency 1 and b stays at 0 whatever a does, moved only by the rounding of a's terms. */
#define MODEL                                                      \
    "model: {coordinates: [x, y, a, b], parameters: {F: 0, c: 0}," \
    " lagrangian: F*x - sqrt(1 - x_dot^2 - y_dot^2)"               \
    " + (a_dot^2 + b_dot^2 - a^2 - b^2)/2 + c*(a_dot*b_dot - a*b)}"

static const struct {
    const char *name;
    int order;
} solvers[] = {{"midpoint", 2}, {"gauss4", 4}};

/* The angle by which a step turns an oscillator of frequency 1, from the Padé approximant. */
static double phase_of_step(int order, double h)
{
    return 2 * atan2(h / 2, order == 2 ? 1 : 1 - h * h / 12);
}

#define AT_REST \
    "duration: 1, samples: 40, values: {a_dot_0: {uniform: [0.1, 2]}, c: {uniform: [0.9, 0.999]}"

static void check_at_rest(const sheet *s, double phase, double tolerance)
{
    for (size_t row = 0; row < s->rows; row++) {
        const double speed = number(s, row, "a_dot_0");
        assert_string_equal(cell(s, row, "status"), "ok");
        assert_near(number(s, row, "a"), speed * sin(phase), tolerance);
        assert_near(number(s, row, "a_dot"), speed * cos(phase), tolerance);
        assert_near(number(s, row, "b"), 0, tolerance);
        assert_near(number(s, row, "b_dot"), 0, tolerance);
    }
}

TEST(a_coordinate_that_only_rounding_moves)
{
    for (size_t m = 0; m < TT_COUNT(solvers); m++) {
        for (int steps = 8; steps <= 512; steps *= 8) {
            sheet s = run_study("", "{" MODEL ", method: %s, step: %.17g, " AT_REST "}}",
                                solvers[m].name, 1.0 / steps);
            check_at_rest(&s, steps * phase_of_step(solvers[m].order, 1.0 / steps), 1e-11);
            sheet_free(&s);
        }
    }
}

/* Each step moves the particle at the velocity of the momentum in its middle. */
static void check_midpoint_particle(const sheet *s, size_t row, double h, int steps)
{
    const double u = number(s, row, "x_dot_0");
    const double v = number(s, row, "y_dot_0");
    const double force = number(s, row, "F");
    const double gamma = 1 / sqrt(1 - u * u - v * v);
    const double transverse_mass = hypot(1, gamma * v);
    double x = 0;
    double y = 0;
    for (int k = 0; k < steps; k++) {
        const double p = gamma * u + force * h * (k + 0.5);
        x += h * p / hypot(transverse_mass, p);
        y += h * gamma * v / hypot(transverse_mass, p);
    }
    const double p = gamma * u + force * h * steps;
    assert_string_equal(cell(s, row, "status"), "ok");
    assert_near(number(s, row, "x"), x, 1e-10);
    assert_near(number(s, row, "y"), y, 1e-10);
    assert_near(number(s, row, "x_dot"), p / hypot(transverse_mass, p), 1e-10);
}

/* From rest, the first update of F = 16 is the speed of light, and that of the number before it is
 * one bit less. A speed of 1e15 in another coordinate must excuse no error in these. */
#define OVERSHOOTS                                                                                \
    "duration: 0.5, values: {F: [1, 15.999999999999998, 16, 40, -100], x_dot_0: [0, 0.9, -0.99]," \
    " y_dot_0: [0, 0.1], a_dot_0: [0, 1e15]}"

TEST(updates_that_overshoot_the_speed_of_light)
{
    sheet s = run_study("", "{" MODEL ", method: midpoint, step: 0.125, " OVERSHOOTS "}");
    for (size_t row = 0; row < s.rows; row++)
        check_midpoint_particle(&s, row, 0.125, 4);
    sheet_free(&s);
}

/* The search for the final rates starts from the velocity in the middle of the last step. From that
 * of a momentum near F/16, a whole update toward one near F/8 passes the speed of light. */
TEST(rates_are_found_from_momenta_far_from_the_last)
{
    sheet s = run_study("", "{" MODEL ", method: midpoint, step: 0.125, duration: 0.125,"
                            " values: {F: [24, 28], x_dot_0: [0, 0.1], y_dot_0: [0, 0.1]}}");
    for (size_t row = 0; row < s.rows; row++)
        check_midpoint_particle(&s, row, 0.125, 1);
    sheet_free(&s);
}

/* The motion is hyperbolic. A force of 100 is too much for the step, which has a solution even so.
 */
TEST(gauss_steps_backtrack_too)
{
    sheet s = run_study("", "{" MODEL ", method: gauss4, step: 0.125, duration: 2,"
                            " values: {F: [8, 9, 100]}}");
    for (size_t row = 0; row < 2; row++) {
        const double force = number(&s, row, "F");
        assert_string_equal(cell(&s, row, "status"), "ok");
        assert_near(number(&s, row, "x"), (hypot(1, 2 * force) - 1) / force, 2e-4);
        assert_near(number(&s, row, "x_dot"), 2 * force / hypot(1, 2 * force), 1e-11);
    }
    assert_string_equal(cell(&s, 2, "status"), "unresolved");
    sheet_free(&s);
}

/* Members that backtrack, that stall on rounding and that do neither share blocks. */
TEST(neighbours_change_no_bit)
{
    static const char study[] = "{" MODEL ", method: %s, step: 0.125, duration: 0.5,"
                                " values: {F: %s, x_dot_0: [0, -0.9], c: 0.99, a_dot_0: [0, 1]}}";
    static const char *const forces[] = {"[0]", "[10]", "[40]"};
    for (size_t m = 0; m < TT_COUNT(solvers); m++) {
        sheet all = run_study("", study, solvers[m].name, "[0, 10, 40]");
        for (size_t k = 0; k < TT_COUNT(forces); k++) {
            sheet few = run_study("", study, solvers[m].name, forces[k]);
            for (size_t row = 0; row < few.rows; row++)
                for (size_t column = 1; column < few.columns; column++) /* all but the number */
                    assert_string_equal(cell(&few, row, few.cells[column]),
                                        cell(&all, k * few.rows + row, few.cells[column]));
            sheet_free(&few);
        }
        sheet_free(&all);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coordinate_that_only_rounding_moves),
        cmocka_unit_test(updates_that_overshoot_the_speed_of_light),
        cmocka_unit_test(rates_are_found_from_momenta_far_from_the_last),
        cmocka_unit_test(gauss_steps_backtrack_too),
        cmocka_unit_test(neighbours_change_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
