/* Gives src/model/generate.c the body in the file that TT_FILE names. */
#include "model/generate.h"
#include "study/model_file.h"

tt_status tt_model_to_generate(tt_arena *arena, const tt_lagrangian **text, tt_error *error)
{
    tt_node *root = NULL;
    const tt_model *model = NULL;
    TT_TRY(tt_yaml_load(TT_FILE, arena, &root, error));
    TT_TRY(tt_model_read(root, TT_FILE, arena, &model, error));
    *text = model->lagrangian;
    return TT_OK;
}
