/* From the YAML tree of a model file to a system, and from a system back to YAML. */
#ifndef TT_MODEL_FILE_H
#define TT_MODEL_FILE_H

#include "model/system.h"

/* Parses and checks a model, and derives its kernels' source. The model is called `name` unless it
 * names itself; it lives in the arena, and points to nothing in the tree. The key `built_in` is
 * never read here, so no user's file can name a kernel, and `include` is for tt_include to resolve
 * first. `study_events` may be NULL. Free the system even if this fails. */
tt_status tt_system_read(tt_system *s, const tt_node *file, const char *name,
                         const tt_node *study_events, tt_arena *arena, tt_error *error);

/* Gives every method a kernel that also carries the system's `variation`. */
tt_status tt_system_add_tangents(tt_system *s, tt_error *error);

bool tt_is_model_key(const char *key);

/* Adds indented lines that read back as the same model. */
void tt_system_write(const tt_system *s, tt_text *yaml);

#endif
