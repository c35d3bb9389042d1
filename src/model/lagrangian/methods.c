/* The methods that every Lagrangian has. Each has a file of its name in kernels/methods/lagrangian.
 */
#include "model/lagrangian/lagrangian.h"

#include <string.h>

/* Costs are for two coordinates. */
#define LEAPFROG_COST 3
#define NYSTROM_COST 45
#define JACOBI_COST_RATIO 3 /* to Newton's method, which needs fewer iterations */

static const tt_method table[] = {
    {TT_METHOD("midpoint", 2, "the midpoint discrete Lagrangian, solved by Newton's method"),
     .cost = 8},
    {TT_METHOD("trapezoid", 2, "the trapezoid discrete Lagrangian, explicit where it can be"),
     .alias = "leapfrog", .cost = 12},
    {TT_METHOD("gauss4", 4, "Gauss-Legendre collocation in 2 stages"), .cost = 42},
    {TT_METHOD("gauss6", 6, "Gauss-Legendre collocation in 3 stages"), .cost = 80},
    {TT_METHOD("gauss8", 8, "Gauss-Legendre collocation in 4 stages"), .cost = 130},
    {TT_METHOD("split4", 4, "explicit drifts and kicks, in 7 stages"), .cost = 15},
    {TT_METHOD("split6", 6, "explicit drifts and kicks, in 14 stages"), .cost = 27},
    {TT_METHOD("split8", 8, "explicit drifts and kicks, in 19 stages"), .cost = 36},
    {TT_METHOD("rk8", 8, "adaptive Runge-Kutta, which is not variational"), .cost = 115,
     .adaptive = true},
    {TT_METHOD("adams", 12, "an Adams predictor and corrector, which is not variational"),
     .cost = 18, .multistep = true},
    {TT_METHOD("rk4", 4, "classical Runge-Kutta, which is not variational"), .cost = 20,
     .for_comparison = true},
};

enum {
    SMALL_MODEL = 3,  /* coordinates, and states with a rate */
    FEW_EQUATIONS = 4 /* of the first order */
};

static bool is_splitting(const tt_method *method)
{
    return strncmp(method->name, TT_SPLITTING, strlen(TT_SPLITTING)) == 0;
}

static bool is_collocation(const tt_method *method)
{
    return strncmp(method->name, TT_COLLOCATION, strlen(TT_COLLOCATION)) == 0;
}

/* A cheaper form changes the method's cost. A short step needs more packs to hide its latency, but
 * then more members wait for each one's event. */
static tt_kernel_form choose_form(const tt_system *s, tt_method *method)
{
    const tt_lagrangian *l = s->dynamics;
    const size_t n = l->n + s->rate_count;
    const bool widens = n <= SMALL_MODEL && s->model->event_count == 0;
    const tt_block_layout wide = widens ? TT_MEDIUM_VECTOR_BLOCK : TT_VECTOR_BLOCK;
    if (l->explicit_leapfrog && strcmp(method->name, "trapezoid") == 0) {
        method->cost = LEAPFROG_COST;
        return (tt_kernel_form){"leapfrog", TT_VECTOR_BLOCK};
    }
    if (l->second_order && method->adaptive) {
        method->cost = NYSTROM_COST;
        return (tt_kernel_form){"nystrom", wide};
    }
    if (method->adaptive && l->n + n <= FEW_EQUATIONS)
        return (tt_kernel_form){method->name, TT_SINGLE_VECTOR_BLOCK};
    const bool is_short = is_splitting(method) || method->multistep;
    return (tt_kernel_form){method->name, is_short ? wide : TT_VECTOR_BLOCK};
}

tt_status tt_lagrangian_methods(tt_system *s, const char *source, tt_error *error)
{
    const tt_lagrangian *l = s->dynamics;
    /* A step's work grows about as the entries of the mass matrix. */
    const size_t n = l->n + s->rate_count;
    const double size = l->diagonal ? (double)n / 2 : (double)n * ((double)n + 1) / 6;
    tt_method methods[TT_COUNT(table)];
    tt_kernel_form forms[TT_COUNT(table)];
    size_t count = 0;
    for (const tt_method *row = table; row < table + TT_COUNT(table); row++) {
        if ((is_splitting(row) && !l->explicit_leapfrog) || (is_collocation(row) && l->diagonal))
            continue;
        methods[count] = *row;
        forms[count] = choose_form(s, &methods[count]);
        if (n > TT_MOST_UNROLLED)
            forms[count].block = TT_LARGE_MODEL_BLOCK;
        if (l->diagonal && row->order == 2 && strcmp(forms[count].name, "leapfrog") != 0)
            methods[count].cost *= JACOBI_COST_RATIO;
        methods[count].cost *= size;
        methods[count++].remedy =
            "shorten the step; no step is short enough where the coordinates are singular";
    }
    if (!l->explicit_leapfrog)
        s->model->why_no_splitting = "needs a constant mass matrix, forces that do not depend on "
                                     "velocity, and no state with a rate";
    if (l->diagonal) {
        methods[0].meaning =
            "order 2; the midpoint discrete Lagrangian, solved by Jacobi's iteration";
        s->model->why_no_collocation = tt_system_print(
            s, "serves at most %d coordinates and states with a rate", TT_MOST_COUPLED);
    }
    return tt_system_set_methods(s, methods, count, source, "kernels/methods/lagrangian", forms,
                                 error);
}
