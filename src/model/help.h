/* A model in words. */
#ifndef TT_MODEL_HELP_H
#define TT_MODEL_HELP_H

#include "model/model.h"
#include "support/text.h"

/* What `teetotum models NAME` prints, to free(). */
tt_status tt_model_help(const tt_model *model, char **text, tt_error *error);

/* Adds ", with m > 0, k > 0", or nothing if the model requires nothing. */
void tt_model_list_requirements(const tt_model *model, tt_text *text);

#endif
