/* The damped harmonic oscillator, from which the build derives its methods. */
#include "model/lagrangian/lagrangian.h"

static const tt_phrase coordinate = {.name = "x"};

static const tt_phrase parameters[] = {
    {.name = "m", .text = "1"}, {.name = "k", .text = "1"}, {.name = "c", .text = "0"}};

static const tt_phrase force = {.name = "x", .text = "-c*x_dot"};
static const tt_phrase start = {.name = "x", .text = "1"};
static const tt_phrase requirement = {.text = "m > 0"};

const tt_lagrangian tt_lagrangian_oscillator = {
    .name = "oscillator",
    .coordinates = {&coordinate, 1},
    .parameters = {parameters, TT_COUNT(parameters)},
    .lagrangian = {.text = "m*x_dot^2/2 - k*x^2/2"},
    .forces = {&force, 1},
    .starts = {&start, 1},
    .requirements = {&requirement, 1},
};
