/* The methods that every rigid body has. Each has a file of its name in kernels/methods/body. */
#include "model/body/body.h"

#define LIE \
    .remedy = "shorten the step: it turns the body too far, or the damping is too strong for it"
#define SPLIT .ignores_velocity = true, .remedy = "shorten the step: it turns the body too far"

static const tt_method table[] = {
    {TT_METHOD("lie2", 2, "the Lie-group variational step, by Newton's method"), .cost = 45, LIE},
    {TT_METHOD("lie4", 4, "5 Lie-group variational steps, composed"), .cost = 130, LIE},
    {TT_METHOD("lie6", 6, "9 Lie-group variational steps, composed"), .cost = 210, LIE},
    {TT_METHOD("lie8", 8, "17 Lie-group variational steps, composed"), .cost = 360, LIE},
    {TT_METHOD("split2", 2, "exact rotations and kicks, in 1 stage"), .cost = 17, SPLIT},
    {TT_METHOD("split4", 4, "exact rotations and kicks, in 6 stages"), .cost = 45, SPLIT},
    {TT_METHOD("split6", 6, "exact rotations and kicks, in 10 stages"), .cost = 68, SPLIT},
    {TT_METHOD("split8", 8, "exact rotations and kicks, in 17 stages"), .cost = 110, SPLIT},
    {TT_METHOD("rk8", 8, "adaptive Runge-Kutta, which is not variational"), .cost = 150,
     .adaptive = true, .remedy = "shorten the step"},
};

tt_status tt_body_methods(tt_system *s, const char *source, tt_error *error)
{
    return tt_system_set_methods(s, table, TT_COUNT(table), source, "kernels/methods/body", NULL,
                                 error);
}
