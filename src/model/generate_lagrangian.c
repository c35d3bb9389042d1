/* Gives generate.c the model that TT_LAGRANGIAN names. */
#include "model/generate.h"

extern const tt_lagrangian TT_LAGRANGIAN;

tt_status tt_model_to_generate(tt_arena *arena, const tt_lagrangian **text, tt_error *error)
{
    (void)arena;
    (void)error;
    *text = &TT_LAGRANGIAN;
    return TT_OK;
}
