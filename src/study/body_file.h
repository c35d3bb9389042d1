/* The keys that only a rigid body's model has. */
#ifndef TT_STUDY_BODY_FILE_H
#define TT_STUDY_BODY_FILE_H

#include "model/body/body.h"
#include "study/phrases.h"

/* `root` is the whole model, and has the key `body`. */
tt_status tt_body_from_yaml(tt_keeper *keeper, const tt_node *root, const tt_body **body,
                            tt_error *error);

/* Adds indented lines, as tt_model_write does. */
void tt_body_to_yaml(const tt_body *body, tt_text *yaml);

#endif
