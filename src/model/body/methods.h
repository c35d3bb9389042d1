/* The methods that every rigid body has. */
#ifndef TT_MODEL_BODY_METHODS_H
#define TT_MODEL_BODY_METHODS_H

#include "model/lagrangian/methods.h"

/* Each is the start of a tt_method, and has a stepper of its name in kernels/methods/body. */
#define TT_BODY_LIE(accuracy, words, nanoseconds) \
    TT_METHOD("lie" #accuracy, accuracy, words),  \
        .cost = (nanoseconds),                    \
        .remedy =                                 \
            "shorten the step: it turns the body too far, or the damping is too strong for it"
#define TT_BODY_SPLIT(accuracy, words, nanoseconds)      \
    TT_METHOD("split" #accuracy, accuracy, words),       \
        .cost = (nanoseconds), .ignores_velocity = true, \
        .remedy = "shorten the step: it turns the body too far"

#define TT_BODY_LIE2 TT_BODY_LIE(2, "the Lie-group variational step, by Newton's method", 45)
#define TT_BODY_LIE4 TT_BODY_LIE(4, "5 Lie-group variational steps, composed", 130)
#define TT_BODY_LIE6 TT_BODY_LIE(6, "9 Lie-group variational steps, composed", 210)
#define TT_BODY_LIE8 TT_BODY_LIE(8, "17 Lie-group variational steps, composed", 360)
#define TT_BODY_SPLIT2 TT_BODY_SPLIT(2, "exact rotations and kicks, in 1 stage", 17)
#define TT_BODY_SPLIT4 TT_BODY_SPLIT(4, "exact rotations and kicks, in 6 stages", 45)
#define TT_BODY_SPLIT6 TT_BODY_SPLIT(6, "exact rotations and kicks, in 10 stages", 68)
#define TT_BODY_SPLIT8 TT_BODY_SPLIT(8, "exact rotations and kicks, in 17 stages", 110)

/* Gives the model its methods, with kernels to be built at run time from `model_text`, which must
 * last as long as the arena. */
tt_status tt_body_methods(const char *model_text, tt_arena *arena, tt_model *model,
                          tt_error *error);

#endif
