/* Models as YAML, in a file of their own or in place in a study. */
#ifndef TT_STUDY_MODEL_FILE_H
#define TT_STUDY_MODEL_FILE_H

#include "model/model.h"
#include "support/yaml.h"

/* The model lives in the arena, and points to nothing outside it. It is called `name` unless it
 * names itself. */
tt_status tt_model_read(const tt_node *root, const char *name, tt_arena *arena,
                        const tt_model **model, tt_error *error);

bool tt_is_model_key(const char *key);

/* Adds indented lines that read back as the same model. It must have come from tt_model_read. */
void tt_model_write(const tt_model *model, tt_text *yaml);

#endif
