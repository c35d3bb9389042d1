#include "model/lagrangian/methods.h"

#include "host/kernel.h"

#include <string.h>

#define SHORTEN "shorten the step; no step is short enough where the coordinates are singular"

/* Costs are for two coordinates. */
#define LEAPFROG_COST 3

static const tt_method generic[] = {
    {TT_MIDPOINT, .cost = 8}, {TT_TRAPEZOID, .cost = 12}, {TT_GAUSS4, .cost = 42},
    {TT_GAUSS6, .cost = 80},  {TT_GAUSS8, .cost = 130},   {TT_RK4, .cost = 20},
};

/* A step's work grows about as the entries of the mass matrix. */
static double cost_factor(const tt_model *model)
{
    const double coordinates = (double)model->state_count / 2;
    return coordinates * (coordinates + 1) / 6;
}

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
        kernels[i].source = tt_arena_print(arena, "kernels/methods/lagrangian/%s.h",
                                           leaps ? "leapfrog" : generic[i].name);
        if (!kernels[i].source)
            return tt_fail_memory(error);
        methods[i] = generic[i];
        methods[i].cost = (leaps ? LEAPFROG_COST : generic[i].cost) * cost_factor(model);
        methods[i].remedy = SHORTEN;
        methods[i].kernel = &kernels[i];
    }
    model->methods = methods;
    model->method_count = TT_COUNT(generic);
    return TT_OK;
}
