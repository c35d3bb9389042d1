/* A user's model, in a file of its own or in place in a study. */
#ifndef TT_STUDY_MODEL_FILE_H
#define TT_STUDY_MODEL_FILE_H

#include "model/file.h"
#include "support/yaml.h"

/* tt_system_read, for a model that must leave some names to studies and results, and that results
 * store. Start the system from {0}, and free it even if this fails. */
tt_status tt_model_file_read(tt_system *s, const tt_node *file, const char *name, tt_arena *arena,
                             tt_error *error);

/* Adds indented lines that read back as the same model, which must not be built in. */
void tt_model_write(const tt_model *model, tt_text *yaml);

#endif
