#include "bodies.h"

#include <math.h>

const char *const state_names[13] = {"qw", "qx", "qy", "qz", "omega_x", "omega_y", "omega_z",
                                     "x",  "y",  "z",  "vx", "vy",      "vz"};

sheet run_body(const char *model, const char *method, double duration, double steps,
               const char *values)
{
    sheet s = run_study("", "{model: %s, method: %s, step: %.17g, duration: %.17g, values: {%s}}",
                        model, method, duration / steps, duration, values);
    for (size_t row = 0; row < s.rows; row++)
        assert_string_equal(cell(&s, row, "status"), "ok");
    return s;
}

void read_state(const sheet *s, size_t row, size_t count, double *state)
{
    for (size_t i = 0; i < count; i++)
        state[i] = number(s, row, state_names[i]);
}

double state_error(const sheet *s, const double *wanted, size_t count)
{
    double worst = 0;
    for (size_t i = 0; i < count; i++)
        worst = fmax(worst, fabs(number(s, 0, state_names[i]) - wanted[i]));
    return worst;
}

static void cross(const double *a, const double *b, double *c)
{
    for (int k = 0; k < 3; k++)
        c[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

static double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

void rotate(const double *q, const double *v, double *turned)
{
    double once[3];
    double twice[3];
    cross(q + 1, v, once);
    cross(q + 1, once, twice);
    for (int k = 0; k < 3; k++)
        turned[k] = v[k] + 2 * (q[0] * once[k] + twice[k]);
}

static void lopsided_rates(double damping, const double *y, double *rates)
{
    static const double inertia[3][3] = {{0.7, 0.05, -0.1}, {0.05, 0.8, 0.08}, {-0.1, 0.08, 1}};
    const double *omega = y + 4;
    const double momentum[] = {dot(inertia[0], omega), dot(inertia[1], omega),
                               dot(inertia[2], omega)};
    double weight[3];
    double torque[3];
    double gyroscopic[3];
    rotate((double[]){y[0], -y[1], -y[2], -y[3]}, (double[]){0, 0, -2}, weight);
    cross((double[]){0.1, -0.2, 0.3}, weight, torque);
    cross(momentum, omega, gyroscopic);
    cross(y + 1, omega, rates + 1);
    rates[0] = -dot(y + 1, omega) / 2;
    for (int k = 0; k < 3; k++) {
        rates[1 + k] = (rates[1 + k] + y[0] * omega[k]) / 2;
        torque[k] += gyroscopic[k] - damping * omega[k];
    }
    for (int k = 0; k < 3; k++) {
        double cofactors[3];
        cross(inertia[(k + 1) % 3], inertia[(k + 2) % 3], cofactors);
        rates[4 + k] = dot(cofactors, torque) / dot(cofactors, inertia[k]);
    }
}

void follow_lopsided(double damping, double duration, double *state)
{
    static const double start[] = {0.8, 0.6, 0, 0, 1, -0.5, 2};
    static const double nodes[] = {0, 0.5, 0.5, 1};
    static const double weights[] = {1, 2, 2, 1};
    const int steps = 20000;
    const double h = duration / steps;
    for (int j = 0; j < 7; j++)
        state[j] = start[j];
    for (int n = 0; n < steps; n++) {
        double rates[7] = {0};
        double sum[7] = {0};
        for (int stage = 0; stage < 4; stage++) {
            double y[7];
            for (int j = 0; j < 7; j++)
                y[j] = state[j] + nodes[stage] * h * rates[j];
            lopsided_rates(damping, y, rates);
            for (int j = 0; j < 7; j++)
                sum[j] += weights[stage] * rates[j];
        }
        for (int j = 0; j < 7; j++)
            state[j] += h / 6 * sum[j];
    }
}
