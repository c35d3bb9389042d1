/* The methods that every model in coordinates has. */
#ifndef TT_MODEL_LAGRANGIAN_METHODS_H
#define TT_MODEL_LAGRANGIAN_METHODS_H

#include "model/model.h"
#include "support/arena.h"

/* Gives the model its methods, with kernels to be built at run time from `model_text`, which must
 * last as long as the arena. */
tt_status tt_lagrangian_methods(const char *model_text, bool explicit_leapfrog, tt_arena *arena,
                                tt_model *model, tt_error *error);

#endif
