/* A body on a pivot, with three different moments and its weight on its z axis. */
#include "model/body/body.h"
#include "model/lagrangian/lagrangian.h"

static const tt_phrase parameter = {.name = "weight_arm", .text = "1.962"};
static const tt_phrase moments[] = {{.text = "0.6"}, {.text = "0.8"}, {.text = "1"}};

static const tt_body body = {
    .inertia = {moments, TT_COUNT(moments)},
    .potential = {.text = "weight_arm*dot(world(0, 0, 1), body(0, 0, 1))"},
};

const tt_lagrangian tt_lagrangian_heavy_body = {
    .name = "heavy_body",
    .parameters = {&parameter, 1},
    .body = &body,
};
