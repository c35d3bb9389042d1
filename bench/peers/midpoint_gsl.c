/* The same equations, guess and test of convergence, with GSL's Newton solver. */
#include "midpoint.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_multiroots.h>
#include <string.h>

/* GSL allocates these vectors and matrices itself, without gaps. Either result may be NULL. */
static int evaluate(const gsl_vector *v, void *problem, gsl_vector *residual, gsl_matrix *jacobian)
{
    const linearization at = linearize(problem, v->data);
    if (residual)
        memcpy(residual->data, at.residual, sizeof at.residual);
    if (jacobian)
        memcpy(jacobian->data, at.jacobian, sizeof at.jacobian);
    return GSL_SUCCESS;
}

static int evaluate_residual(const gsl_vector *v, void *problem, gsl_vector *residual)
{
    return evaluate(v, problem, residual, NULL);
}

static int evaluate_jacobian(const gsl_vector *v, void *problem, gsl_matrix *jacobian)
{
    return evaluate(v, problem, NULL, jacobian);
}

static bool solve(void *solver, const step_problem *problem, double v[ANGLES])
{
    gsl_multiroot_fdfsolver *newton = solver;
    gsl_multiroot_function_fdf equations = {evaluate_residual, evaluate_jacobian, evaluate, ANGLES,
                                            (void *)problem};
    const gsl_vector_view guess = gsl_vector_view_array(v, ANGLES);
    gsl_multiroot_fdfsolver_set(newton, &equations, &guess.vector);
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        if (gsl_multiroot_fdfsolver_iterate(newton) != GSL_SUCCESS)
            return false;
        if (converged(problem, newton->dx->data)) {
            memcpy(v, newton->x->data, ANGLES * sizeof *v);
            return true;
        }
    }
    return false;
}

bool integrate(const top *body, double step, long steps, motion *state)
{
    gsl_multiroot_fdfsolver *newton =
        gsl_multiroot_fdfsolver_alloc(gsl_multiroot_fdfsolver_newton, ANGLES);
    const bool done = take_steps(solve, newton, body, step, steps, state);
    gsl_multiroot_fdfsolver_free(newton);
    return done;
}
