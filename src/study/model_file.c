#include "study/model_file.h"

#include "study/draft.h"

#include <string.h>

enum {
    LONGEST_COLUMN = 200 /* in bytes: netCDF allows 256, and results add endings such as _dot_0 */
};

static tt_status check_column(const char *name, tt_place place, tt_error *error)
{
    if (tt_is_among(name, tt_result_names))
        return tt_fail_at(error, place, "results use '%s' for themselves; choose another name",
                          name);
    if (*name == '_')
        return tt_fail_at(
            error, place,
            "'%s' cannot name a column of the results; netCDF reserves names that begin with _",
            name);
    if (strlen(name) > LONGEST_COLUMN)
        return tt_fail_at(error, place, "this name is beyond the limit of %d bytes",
                          LONGEST_COLUMN);
    return TT_OK;
}

static tt_status check_names(const tt_node *file, tt_error *error)
{
    static const char *const column_keys[] = {"coordinates", "parameters", "observe", NULL};
    TT_EACH_ITEM (entry, file) {
        if (tt_is_among(entry->key, tt_study_keys))
            return tt_fail_at(error, entry->key_place, "'%s' is a key of a study, not of a model",
                              entry->key);
        if (!tt_is_among(entry->key, column_keys))
            continue;
        const bool keyed = entry->kind == TT_NODE_MAPPING;
        TT_EACH_ITEM (item, entry)
            TT_TRY(check_column(keyed ? item->key : item->text,
                                keyed ? item->key_place : item->place, error));
    }
    return TT_OK;
}

static void write_line(const char *start, const tt_node *node, tt_text *yaml)
{
    if (!node)
        return;
    tt_text line = {0};
    tt_text_add_line(&line, node->expression);
    yaml->failed |= line.failed;
    tt_text_add(yaml, "%s ", start);
    tt_yaml_quote(yaml, line.data ? line.data : " ");
    tt_text_free(&line);
    tt_text_add(yaml, "\n");
}

tt_status tt_model_file_read(tt_system *s, const tt_node *file, const char *name, tt_arena *arena,
                             tt_error *error)
{
    if (file->kind == TT_NODE_MAPPING)
        TT_TRY(check_names(file, error));
    TT_TRY(tt_system_read(s, file, name, arena, error));
    tt_text yaml = {0};
    tt_system_write(s, write_line, tt_yaml_add_key, &yaml);
    s->model->yaml = yaml.failed ? NULL : tt_arena_copy(arena, yaml.data, yaml.length);
    tt_text_free(&yaml);
    return s->model->yaml ? TT_OK : tt_fail_memory(error);
}

void tt_model_write(const tt_model *model, tt_text *yaml)
{
    tt_text_add(yaml, "%s", model->yaml);
}
