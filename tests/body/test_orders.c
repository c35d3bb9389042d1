/* Each method reaches its order, under every kind of load that it takes. */
#include "bodies.h"

#include <math.h>

typedef struct problem {
    const char *model, *values;
    double duration;
    size_t states;
    double exact[13];
} problem;

static double error_of(const problem *p, const char *method, int steps, double *energy_error)
{
    sheet s = run_body(p->model, method, p->duration, steps, p->values);
    const double error = state_error(&s, p->exact, p->states);
    *energy_error = number(&s, 0, "energy_error");
    sheet_free(&s);
    return error;
}

/* The energy error shares the order only if the work of the loads is summed to it. */
static void check_order(const problem *p, const char *family, int order, int steps)
{
    char method[16];
    snprintf(method, sizeof method, "%s%d", family, order);
    double energy[2];
    const double coarse = error_of(p, method, steps, &energy[0]);
    const double fine = error_of(p, method, 2 * steps, &energy[1]);
    print_message("%s: error %.1e, order %.2f; energy error %.1e, order %.2f\n", method, fine,
                  log2(coarse / fine), energy[1], log2(energy[0] / energy[1]));
    assert_near(log2(coarse / fine), order, 0.25);
    assert_near(energy[1], 0, fmax(energy[0] * pow(2, 0.5 - order), 1e-14));
}

/* `steps` suits order 8. Lower orders take more, to be as near their limit. */
static void check_orders(const problem *p, const char *family, int steps)
{
    for (int order = 2; order <= 8; order += 2)
        check_order(p, family, order, steps << (8 - order) / 2);
}

TEST(a_heavy_body)
{
    problem p = {"rigid_body", LOPSIDED, 5, 7, {0}};
    follow_lopsided(0, p.duration, p.exact);
    check_orders(&p, "lie", 40);
    check_orders(&p, "split", 16);
}

TEST(a_damped_body)
{
    problem p = {"rigid_body", LOPSIDED ", damping: 0.3", 5, 7, {0}};
    follow_lopsided(0.3, p.duration, p.exact);
    check_orders(&p, "lie", 40);
}

/* Straight up through air of one density, with a drag of k v^2 for each unit of mass. */
TEST(drag_and_a_burn_out_inside_a_step)
{
    const double k = 1.225 * M_PI / 8 * 0.45 / 20;
    const double burn = 2.0137;
    const double lift = 1500.0 / 20 - 10;
    const double speed = sqrt(lift / k) * tanh(sqrt(lift * k) * burn);
    const double height = log(cosh(sqrt(lift * k) * burn)) / k;
    const double first = atan(speed * sqrt(k / 10));
    const double last = first - sqrt(10 * k) * (4 - burn);
    const problem p = {
        "flight",
        "g: 10, diameter: 1, cm_q: 0, scale_height: 1e30, burn_time: 2.0137",
        4,
        13,
        {[0] = 1, [9] = height + log(cos(last) / cos(first)) / k, [12] = sqrt(10 / k) * tan(last)}};
    check_orders(&p, "lie", 16);
}

/* No closed form: a far shorter step stands in for one. */
TEST(a_rolling_rocket_in_a_wind)
{
    problem p = {
        "flight",
        "burn_time: 1.0137, misalign_x: 0.01, wind_x: 8, vz_0: 30, omega_z_0: 3, Ixy: 0.01",
        2,
        13,
        {0}};
    sheet s = run_body(p.model, "lie8", p.duration, 400, p.values);
    read_state(&s, 0, p.states, p.exact);
    sheet_free(&s);
    check_orders(&p, "lie", 20);
}

/* Turning about x at 1 rad/s, so the thrust swings round in the plane of y and z. */
TEST(a_splitting_with_a_burn_out_inside_a_step)
{
    const double burn = 2.0137;
    const double coasting = 4 - burn;
    const double vy = cos(burn) - 1;
    const double vz = sin(burn);
    const problem p = {PUCK,
                       "thrust: 2, burn: 2.0137, omega_x_0: 1",
                       4,
                       13,
                       {cos(2), sin(2), 0, 0, 1, 0, 0, 0, vz - burn + vy * coasting,
                        vz * coasting - vy, 0, vy, vz}};
    check_order(&p, "split", 6, 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heavy_body),
        cmocka_unit_test(a_damped_body),
        cmocka_unit_test(drag_and_a_burn_out_inside_a_step),
        cmocka_unit_test(a_rolling_rocket_in_a_wind),
        cmocka_unit_test(a_splitting_with_a_burn_out_inside_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
