/* The top in Euler angles, from which the build derives all its methods but midpoint. */
#include "model/lagrangian/lagrangian.h"

static const tt_phrase coordinates[] = {{.name = "phi"}, {.name = "theta"}, {.name = "psi"}};

static const tt_phrase parameters[] = {
    {.name = "I1", .text = "2"}, {.name = "I3", .text = "1"}, {.name = "m", .text = "1"},
    {.name = "g", .text = "1"},  {.name = "l", .text = "2"},
};

static const tt_phrase observables[] = {
    {.name = "p_phi",
     .text = "I1*phi_dot*sin(theta)^2 + I3*(psi_dot + phi_dot*cos(theta))*cos(theta)"},
    {.name = "p_psi", .text = "I3*(psi_dot + phi_dot*cos(theta))"},
};

static const tt_phrase starts[] = {{.name = "theta", .text = "42 deg"},
                                   {.name = "psi_dot", .text = "5"}};

static const tt_phrase requirements[] = {
    {.text = "I1 > 0"}, {.text = "I3 > 0"}, {.text = "m >= 0"}};

const tt_lagrangian tt_lagrangian_top = {
    .name = "top",
    .coordinates = {coordinates, TT_COUNT(coordinates)},
    .parameters = {parameters, TT_COUNT(parameters)},
    .lagrangian = {.text = "I1/2*(theta_dot^2 + (phi_dot*sin(theta))^2)"
                           " + I3/2*(psi_dot + phi_dot*cos(theta))^2 - m*g*l*cos(theta)"},
    .observables = {observables, TT_COUNT(observables)},
    .starts = {starts, TT_COUNT(starts)},
    .requirements = {requirements, TT_COUNT(requirements)},
};
