/* The help that `teetotum models` prints. The text is the caller's, to free(). */
#ifndef TT_MODEL_DESCRIBE_H
#define TT_MODEL_DESCRIBE_H

#include "model/model.h"

tt_status tt_model_describe(const tt_model *model, char **text, tt_error *error);

#endif
