#include "model/lagrangian/methods.h"

#include "host/kernel.h"

#include <string.h>

#define SHORTEN "shorten the step; no step is short enough where the coordinates are singular"

/* Each has a stepper of its name in kernels/lagrangian. */
static const tt_method generic[] = {
    {.name = "midpoint",
     .meaning = "order 2; the midpoint discrete Lagrangian, solved by Newton's method",
     .order = 2},
    {.name = "trapezoid",
     .alias = "leapfrog",
     .meaning = "order 2; the trapezoid discrete Lagrangian, explicit where the model allows it",
     .order = 2},
    {.name = "gauss4", .meaning = "order 4; Gauss-Legendre collocation, 2 stages", .order = 4},
    {.name = "gauss6", .meaning = "order 6; Gauss-Legendre collocation, 3 stages", .order = 6},
    {.name = "gauss8", .meaning = "order 8; Gauss-Legendre collocation, 4 stages", .order = 8},
    {.name = "rk4",
     .meaning = "order 4; classical Runge-Kutta, which is not variational",
     .order = 4,
     .for_comparison = true},
};

tt_status tt_lagrangian_methods(const char *model_text, bool explicit_leapfrog, tt_arena *arena,
                                tt_model *model, tt_error *error)
{
    tt_method *methods = tt_arena_alloc(arena, TT_COUNT(generic), sizeof *methods);
    tt_kernel *kernels = tt_arena_alloc(arena, TT_COUNT(generic), sizeof *kernels);
    if (!methods || !kernels)
        return tt_fail_memory(error);
    for (size_t i = 0; i < TT_COUNT(generic); i++) {
        const bool leaps = explicit_leapfrog && strcmp(generic[i].name, "trapezoid") == 0;
        kernels[i].model = model_text;
        kernels[i].source =
            tt_arena_print(arena, "kernels/lagrangian/%s.h", leaps ? "leapfrog" : generic[i].name);
        if (!kernels[i].source)
            return tt_fail_memory(error);
        methods[i] = generic[i];
        methods[i].remedy = SHORTEN;
        methods[i].kernel = &kernels[i];
    }
    model->methods = methods;
    model->method_count = TT_COUNT(generic);
    return TT_OK;
}
