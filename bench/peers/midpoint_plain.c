/* The plain C baseline: Newton's method written out, with libm's sine and cosine. */
#include "midpoint.h"

#include <stddef.h>

static inline void cross(const double a[3], const double b[3], double product[3])
{
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

/* Cramer's rule has one division and no branch. The inverse's columns are cross products of rows.
 */
static inline void solve_linear(const linearization *at, double update[ANGLES])
{
    double x[3], y[3], z[3];
    cross(at->jacobian[1], at->jacobian[2], x);
    cross(at->jacobian[2], at->jacobian[0], y);
    cross(at->jacobian[0], at->jacobian[1], z);
    const double *row = at->jacobian[0], *r = at->residual;
    const double scale = 1 / (row[0] * x[0] + row[1] * x[1] + row[2] * x[2]);
    for (int a = 0; a < ANGLES; a++)
        update[a] = scale * (x[a] * r[0] + y[a] * r[1] + z[a] * r[2]);
}

static inline bool solve(void *solver, const step_problem *problem, double v[ANGLES])
{
    (void)solver;
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        const linearization at = linearize(problem, v);
        double update[ANGLES];
        solve_linear(&at, update);
        for (int a = 0; a < ANGLES; a++)
            v[a] -= update[a];
        if (converged(problem, update))
            return true;
    }
    return false;
}

bool integrate(const top *body, double step, long steps, motion *state)
{
    return take_steps(solve, NULL, body, step, steps, state);
}
