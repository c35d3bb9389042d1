/* Reading a model into a system, and what can be asked of that. */
#ifndef TT_MODEL_LAGRANGIAN_SYSTEM_H
#define TT_MODEL_LAGRANGIAN_SYSTEM_H

#include "model/system.h"
#include "support/text.h"

/* Free it even if this fails. */
tt_status tt_system_read(tt_system *system, const tt_lagrangian *text, tt_error *error);
void tt_system_free(tt_system *system);

/* Refuses what tt_lagrangian_check does. With `inputs` NULL, all of them vary. */
tt_status tt_system_check(tt_system *system, const double *inputs, const tt_place *places,
                          tt_error *error);

/* Where the study gives the first input that a condition uses, if it gives any. */
tt_place tt_place_to_blame(tt_system *system, tt_id condition, const tt_place *places,
                           tt_place otherwise);

/* Adds the text that kernels/methods/lagrangian/model.h describes, and tells whether the trapezoid
 * rule is explicit for this model. */
void tt_coordinates_write(tt_system *system, tt_text *source, bool *explicit_leapfrog);

size_t tt_state_count(const tt_lagrangian *text);

/* Inputs after the parameters. The first are the state's own. */
size_t tt_start_count(const tt_lagrangian *text);

/* Those of the state, and then of the starts. NULL if out of memory. */
const char **tt_state_names(const tt_lagrangian *text, tt_arena *arena);

#endif
