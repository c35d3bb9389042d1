/* A dart in free flight, driven along its nose. Gusts keep it swinging, so that the loads are as
 * hard to settle late in a run as early. */
#include "model/body/body.h"
#include "model/lagrangian/lagrangian.h"

static const tt_phrase parameter = {.name = "gust", .text = "3"};
static const tt_phrase moments[] = {{.text = "1"}, {.text = "1"}, {.text = "0.1"}};

static const tt_phrase definitions[] = {
    {.name = "nose", .text = "body(0, 0, 1)"},
    {.name = "air", .text = "velocity - gust*world(cos(t), sin(t), 0)"},
};

static const tt_load loads[] = {
    {.force = {.text = "5*nose"}},
    {.force = {.text = "-0.02*norm(air)*air"}, .at = {.text = "-0.1*nose"}},
    {.torque = {.text = "-0.01*norm(air)*inertia(omega)"}},
};

static const tt_body body = {
    .free = true,
    .mass = {.text = "2"},
    .inertia = {moments, TT_COUNT(moments)},
    .potential = {.text = "2*9.81*z"},
    .loads = loads,
    .load_count = TT_COUNT(loads),
};

const tt_lagrangian tt_lagrangian_dart = {
    .name = "dart",
    .parameters = {&parameter, 1},
    .definitions = {definitions, TT_COUNT(definitions)},
    .body = &body,
};
