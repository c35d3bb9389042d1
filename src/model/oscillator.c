#include "model/lagrangian/methods.h"

extern const struct tt_lagrangian tt_lagrangian_oscillator;
extern const struct tt_kernel tt_kernel_oscillator_midpoint, tt_kernel_oscillator_trapezoid,
    tt_kernel_oscillator_gauss4, tt_kernel_oscillator_gauss6, tt_kernel_oscillator_gauss8,
    tt_kernel_oscillator_rk4;

static const tt_input inputs[] = {
    {{"m", "kg", "mass"}, 1, TT_POSITIVE},
    {{"k", "N/m", "stiffness"}, 1, TT_ANY_VALUE},
    {{"c", "N s/m", "damping: the force is -c x_dot"}, 0, TT_ANY_VALUE},
    {{"x_0", "m", "displacement at the start"}, 1, TT_ANY_VALUE},
    {{"x_dot_0", "m/s", "velocity at the start"}, 0, TT_ANY_VALUE},
};

static const tt_label quantities[] = {
    {"x", "m", "displacement"},
    {"x_dot", "m/s", "velocity"},
    {"energy", "J", "total energy"},
};

#define SHORTEN "shorten the step, to well below the period and m/c"

static const tt_method methods[] = {
    {TT_MIDPOINT, .remedy = SHORTEN, .kernel = &tt_kernel_oscillator_midpoint, .cost = 2},
    {TT_TRAPEZOID, .remedy = SHORTEN, .kernel = &tt_kernel_oscillator_trapezoid, .cost = 1.5},
    {TT_GAUSS4, .remedy = SHORTEN, .kernel = &tt_kernel_oscillator_gauss4, .cost = 6},
    {TT_GAUSS6, .remedy = SHORTEN, .kernel = &tt_kernel_oscillator_gauss6, .cost = 11},
    {TT_GAUSS8, .remedy = SHORTEN, .kernel = &tt_kernel_oscillator_gauss8, .cost = 18},
    {TT_RK4, .remedy = SHORTEN, .kernel = &tt_kernel_oscillator_rk4, .cost = 3},
};

const tt_model tt_model_oscillator = {
    .name = "oscillator",
    .meaning = "a mass on a spring, with linear damping",
    .conventions = "x is measured from where the spring is at rest",
    .inputs = inputs,
    .input_count = TT_COUNT(inputs),
    .quantities = quantities,
    .quantity_count = TT_COUNT(quantities),
    .state_count = 2,
    .methods = methods,
    .method_count = TT_COUNT(methods),
    .lagrangian = &tt_lagrangian_oscillator,
};
