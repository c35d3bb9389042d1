/* A pendulum. Unlike any built-in model, it has no force that depends on velocity, so its
 * trapezoid rule is the explicit leapfrog. */
#include "model/lagrangian/lagrangian.h"

static const tt_phrase coordinate = {.name = "angle"};
static const tt_phrase parameter = {.name = "g", .text = "9.81"};

const tt_lagrangian tt_lagrangian_swing = {
    .name = "swing",
    .coordinates = {&coordinate, 1},
    .parameters = {&parameter, 1},
    .lagrangian = {.text = "angle_dot^2/2 + g*cos(angle)"},
};
