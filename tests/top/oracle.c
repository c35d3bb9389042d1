#include "oracle.h"

#include <math.h>

enum {
    SIZE = 7
}; /* a quaternion, and the angular velocity in body axes */

static void from_angles(const double angles[3], double q[4])
{
    const double sum = (angles[0] + angles[2]) / 2;
    const double difference = (angles[0] - angles[2]) / 2;
    q[0] = cos(angles[1] / 2) * cos(sum);
    q[1] = sin(angles[1] / 2) * cos(difference);
    q[2] = sin(angles[1] / 2) * sin(difference);
    q[3] = cos(angles[1] / 2) * sin(sum);
}

static void slope(const top *t, const double y[SIZE], double dy[SIZE])
{
    const double *w = y + 4;
    const double up_x = 2 * (y[1] * y[3] - y[0] * y[2]);
    const double up_y = 2 * (y[2] * y[3] + y[0] * y[1]);
    dy[0] = -(y[1] * w[0] + y[2] * w[1] + y[3] * w[2]) / 2;
    dy[1] = (y[0] * w[0] + y[2] * w[2] - y[3] * w[1]) / 2;
    dy[2] = (y[0] * w[1] + y[3] * w[0] - y[1] * w[2]) / 2;
    dy[3] = (y[0] * w[2] + y[1] * w[1] - y[2] * w[0]) / 2;
    dy[4] = ((t->i1 - t->i3) * w[1] * w[2] + t->mgl * up_y) / t->i1;
    dy[5] = ((t->i3 - t->i1) * w[0] * w[2] - t->mgl * up_x) / t->i1;
    dy[6] = 0;
}

static void runge_kutta(const top *t, double y[SIZE], double h)
{
    static const double reach[4] = {0, 0.5, 0.5, 1};
    static const double weight[4] = {1, 2, 2, 1};
    double k[SIZE] = {0};
    double sum[SIZE] = {0};
    for (int stage = 0; stage < 4; stage++) {
        double at[SIZE];
        for (int i = 0; i < SIZE; i++)
            at[i] = y[i] + h * reach[stage] * k[i];
        slope(t, at, k);
        for (int i = 0; i < SIZE; i++)
            sum[i] += weight[stage] * k[i];
    }
    for (int i = 0; i < SIZE; i++)
        y[i] += h / 6 * sum[i];
}

double attitude_error(const top *start, double time, const double angles[3])
{
    const double theta = start->angles[1];
    const double psi = start->angles[2];
    double y[SIZE];
    from_angles(start->angles, y);
    y[4] = start->rates[0] * sin(theta) * sin(psi) + start->rates[1] * cos(psi);
    y[5] = start->rates[0] * sin(theta) * cos(psi) - start->rates[1] * sin(psi);
    y[6] = start->rates[0] * cos(theta) + start->rates[2];
    const int steps = (int)ceil(time / 1e-3);
    for (int step = 0; step < steps; step++)
        runge_kutta(start, y, time / steps);

    double q[4];
    from_angles(angles, q);
    double minus = 0;
    double plus = 0;
    for (int i = 0; i < 4; i++) {
        minus += (q[i] - y[i]) * (q[i] - y[i]);
        plus += (q[i] + y[i]) * (q[i] + y[i]);
    }
    return 4 * asin(sqrt(fmin(minus, plus)) / 2);
}
