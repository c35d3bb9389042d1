#include "study/phrases.h"

#include "study/fields.h"

const char *tt_keep(tt_keeper *keeper, const char *text)
{
    const char *copy = tt_arena_print(keeper->arena, "%s", text);
    keeper->out_of_memory |= !copy;
    return copy;
}

tt_place tt_keep_place(tt_keeper *keeper, tt_place place)
{
    if (place.file != keeper->file) {
        keeper->file = place.file;
        keeper->kept_file = tt_keep(keeper, place.file);
    }
    place.file = keeper->kept_file;
    return place;
}

tt_phrase tt_keep_text(tt_keeper *keeper, const tt_node *node)
{
    return (tt_phrase){.text = tt_keep(keeper, node->expression),
                       .place = tt_keep_place(keeper, node->expression_place)};
}

tt_status tt_keep_expression(tt_keeper *keeper, const tt_node *mapping, const char *key,
                             tt_phrase *phrase, tt_error *error)
{
    const tt_node *node = tt_node_find(mapping, key);
    if (!node)
        return TT_OK;
    TT_TRY(tt_require_text(node, key, "an expression", error));
    *phrase = tt_keep_text(keeper, node);
    return TT_OK;
}

void tt_write_phrase(const char *start, const char *text, tt_text *yaml)
{
    if (!text)
        return;
    tt_text line = {0};
    tt_text_add_line(&line, text);
    yaml->failed |= line.failed;
    tt_text_add(yaml, "%s ", start);
    tt_yaml_quote(yaml, line.data ? line.data : " ");
    tt_text_free(&line);
    tt_text_add(yaml, "\n");
}
