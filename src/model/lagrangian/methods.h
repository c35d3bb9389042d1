/* The methods that every model in coordinates has. */
#ifndef TT_MODEL_LAGRANGIAN_METHODS_H
#define TT_MODEL_LAGRANGIAN_METHODS_H

#include "model/model.h"
#include "support/arena.h"

/* Each is the start of a tt_method, and has a stepper of its name in kernels/methods/lagrangian. */
#define TT_METHOD(called, accuracy, words) \
    .name = (called), .order = (accuracy), .meaning = "order " #accuracy "; " words

#define TT_MIDPOINT \
    TT_METHOD("midpoint", 2, "the midpoint discrete Lagrangian, solved by Newton's method")
#define TT_TRAPEZOID                                                                          \
    TT_METHOD("trapezoid", 2, "the trapezoid discrete Lagrangian, explicit where it can be"), \
        .alias = "leapfrog"
#define TT_GAUSS4 TT_METHOD("gauss4", 4, "Gauss-Legendre collocation in 2 stages")
#define TT_GAUSS6 TT_METHOD("gauss6", 6, "Gauss-Legendre collocation in 3 stages")
#define TT_GAUSS8 TT_METHOD("gauss8", 8, "Gauss-Legendre collocation in 4 stages")
#define TT_RK4 \
    TT_METHOD("rk4", 4, "classical Runge-Kutta, which is not variational"), .for_comparison = true

/* Gives the model its methods, with kernels to be built at run time from `model_text`, which must
 * last as long as the arena. */
tt_status tt_lagrangian_methods(const char *model_text, bool explicit_leapfrog, tt_arena *arena,
                                tt_model *model, tt_error *error);

#endif
