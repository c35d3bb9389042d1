/* What generate.c needs from the file that it is linked with. */
#ifndef TT_MODEL_GENERATE_H
#define TT_MODEL_GENERATE_H

#include "model/lagrangian/lagrangian.h"

tt_status tt_model_to_generate(tt_arena *arena, const tt_lagrangian **text, tt_error *error);

#endif
