/* The built-in models: those of src/model, and the bodies that are files in models/. */
#ifndef TT_STUDY_BUILT_IN_H
#define TT_STUDY_BUILT_IN_H

#include "model/model.h"
#include "support/arena.h"

/* Fails with the nearest name if there is none such. A body is read anew into the arena. */
tt_status tt_built_in_find(const char *name, tt_place place, tt_arena *arena,
                           const tt_model **model, tt_error *error);

/* A line for each, to free(). */
tt_status tt_built_in_list(char **text, tt_error *error);

#endif
