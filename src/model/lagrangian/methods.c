/* The methods that every Lagrangian has. Each has a file of its name in kernels/methods/lagrangian.
 */
#include "model/lagrangian/lagrangian.h"

#include <string.h>

/* Costs are for two coordinates. */
#define LEAPFROG_COST 3
#define NYSTROM_COST 45

static const tt_method table[] = {
    {TT_METHOD("midpoint", 2, "the midpoint discrete Lagrangian, solved by Newton's method"),
     .cost = 8},
    {TT_METHOD("trapezoid", 2, "the trapezoid discrete Lagrangian, explicit where it can be"),
     .alias = "leapfrog", .cost = 12},
    {TT_METHOD("gauss4", 4, "Gauss-Legendre collocation in 2 stages"), .cost = 42},
    {TT_METHOD("gauss6", 6, "Gauss-Legendre collocation in 3 stages"), .cost = 80},
    {TT_METHOD("gauss8", 8, "Gauss-Legendre collocation in 4 stages"), .cost = 130},
    {TT_METHOD("rk8", 8, "adaptive Runge-Kutta, which is not variational"), .cost = 115,
     .adaptive = true},
    {TT_METHOD("rk4", 4, "classical Runge-Kutta, which is not variational"), .cost = 20,
     .for_comparison = true},
};

enum {
    SMALL_MODEL = 3 /* coordinates */
};

tt_status tt_lagrangian_methods(tt_system *s, const char *source, tt_error *error)
{
    const tt_lagrangian *l = s->dynamics;
    /* A step's work grows about as the entries of the mass matrix. */
    const size_t n = l->n + s->rate_count;
    const double size = (double)n * ((double)n + 1) / 6;
    tt_method methods[TT_COUNT(table)];
    tt_kernel_form forms[TT_COUNT(table)];
    for (size_t i = 0; i < TT_COUNT(table); i++) {
        const bool leapfrog = l->explicit_leapfrog && strcmp(table[i].name, "trapezoid") == 0;
        const bool nystrom = l->second_order && table[i].adaptive;
        forms[i] = (tt_kernel_form){leapfrog  ? "leapfrog"
                                    : nystrom ? "nystrom"
                                              : NULL,
                                    nystrom && l->n <= SMALL_MODEL ? TT_MEDIUM_VECTOR_BLOCK
                                                                   : TT_VECTOR_BLOCK};
        methods[i] = table[i];
        methods[i].cost = (leapfrog  ? LEAPFROG_COST
                           : nystrom ? NYSTROM_COST
                                     : table[i].cost) *
                          size;
        methods[i].remedy =
            "shorten the step; no step is short enough where the coordinates are singular";
    }
    return tt_system_set_methods(s, methods, TT_COUNT(table), source, "kernels/methods/lagrangian",
                                 forms, error);
}
