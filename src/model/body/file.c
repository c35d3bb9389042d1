/* The keys that only a rigid body's file has: checking their shape, and writing them. */
#include "model/body/body.h"

#include <string.h>

enum {
    AXES = 3
};

static tt_status check_mapping(const tt_node *node, const char *what, const char *const *keys,
                               const char *example, tt_error *error)
{
    if (node->kind != TT_NODE_MAPPING)
        return tt_fail_at(error, node->place, "%s must be pairs of 'key: value', as in '%s'", what,
                          example);
    return tt_check_keys(node, what, keys, error);
}

/* Accepts NULL, for a key that was left out. */
static tt_status check_expression(const tt_node *node, tt_error *error)
{
    return node ? tt_require_text(node, node->key, "an expression", error) : TT_OK;
}

/* `wanted` is the message for anything but a list of three expressions. */
static tt_status check_three(const tt_node *list, const char *wanted, tt_error *error)
{
    if (list->kind != TT_NODE_LIST || tt_node_count(list) != AXES)
        return tt_fail_at(error, list->place, "%s", wanted);
    TT_EACH_ITEM (item, list)
        if (item->kind != TT_NODE_TEXT || !*item->text)
            return tt_fail_at(error, item->place, "%s", wanted);
    return TT_OK;
}

static bool has_three_rows(const tt_node *node)
{
    return node->kind == TT_NODE_LIST && tt_node_count(node) == AXES &&
           node->first->kind == TT_NODE_LIST;
}

static tt_status read_inertia(const tt_node *node, const tt_node **entries, tt_error *error)
{
    static const char wanted[] =
        "inertia must be three moments, as in [Ixx, Iyy, Izz], or three rows of three entries";
    size_t count = 0;
    if (!has_three_rows(node)) {
        TT_TRY(check_three(node, wanted, error));
        TT_EACH_ITEM (moment, node)
            entries[(AXES + 1) * count++] = moment;
        return TT_OK;
    }
    TT_EACH_ITEM (row, node) {
        TT_TRY(check_three(row, wanted, error));
        TT_EACH_ITEM (entry, row)
            entries[count++] = entry;
    }
    return TT_OK;
}

static tt_status read_body(const tt_node *node, tt_body *b, tt_error *error)
{
    static const char *const keys[] = {"motion", "mass", "inertia", NULL};
    const tt_node *found = NULL;
    TT_TRY(check_mapping(node, "body", keys, "body: {motion: pivot, inertia: [2, 3, 4]}", error));
    TT_TRY(tt_require_key(node, "body", "motion", &found, error));
    TT_TRY(tt_require_text(found, "motion", "'free' or 'pivot'", error));
    b->free = strcmp(found->text, "free") == 0;
    if (!b->free && strcmp(found->text, "pivot") != 0)
        return tt_fail_at(error, found->place, "motion must be 'free' or 'pivot', but is '%s'",
                          found->text);
    if (b->free)
        TT_TRY(tt_require_key(node, "a free body", "mass", &found, error));
    b->mass_text = tt_node_find(node, "mass");
    TT_TRY(check_expression(b->mass_text, error));
    TT_TRY(tt_require_key(node, "body", "inertia", &found, error));
    return read_inertia(found, b->inertia_texts, error);
}

static tt_status check_frame(const tt_node *node, tt_error *error)
{
    static const char *const keys[] = {"rotation", NULL};
    const tt_node *found = NULL;
    TT_TRY(check_mapping(node, "frame", keys, "frame: {rotation: [0, 0, 1]}", error));
    TT_TRY(tt_require_key(node, "frame", "rotation", &found, error));
    return check_three(
        found, "rotation must be the world's rates about its three axes, as in [0, 0, 1]", error);
}

static tt_status check_load(const tt_node *node, tt_error *error)
{
    static const char *const keys[] = {"force", "at", "torque", NULL};
    TT_TRY(check_mapping(node, "a load", keys, "- torque: -c*omega", error));
    const tt_node *at = tt_node_find(node, "at");
    if (at && !tt_node_find(node, "force"))
        return tt_fail_at(error, at->key_place,
                          "'at' says where a force acts, but this load has no 'force'; "
                          "the two belong under one '-'");
    if (!node->first)
        return tt_fail_at(error, node->place, "a load needs 'force' or 'torque'");
    TT_EACH_ITEM (entry, node)
        TT_TRY(check_expression(entry, error));
    return TT_OK;
}

tt_status tt_body_read_keys(const tt_node *file, tt_body *b, tt_error *error)
{
    const tt_node *frame = tt_node_find(file, "frame");
    const tt_node *loads = tt_node_find(file, "loads");
    TT_TRY(read_body(tt_node_find(file, "body"), b, error));
    TT_TRY(check_expression(tt_node_find(file, "potential"), error));
    if (tt_is_given(frame))
        TT_TRY(check_frame(frame, error));
    if (tt_is_given(loads) && loads->kind != TT_NODE_LIST)
        return tt_fail_at(error, loads->place,
                          "loads must be a list, with lines such as '- torque: -c*omega'");
    TT_EACH_ITEM (load, loads)
        TT_TRY(check_load(load, error));
    return TT_OK;
}

/* A list of expressions, or a list of rows. */
static void write_list(const char *heading, const tt_node *list, tt_text *yaml)
{
    if (list)
        tt_text_add(yaml, "%s\n", heading);
    TT_EACH_ITEM (item, list) {
        if (item->kind == TT_NODE_LIST)
            tt_text_add(yaml, "      -\n");
        TT_EACH_ITEM (entry, item)
            tt_yaml_add_line("        -", entry, yaml);
    }
}

void tt_body_write_keys(const tt_node *file, tt_text *yaml)
{
    const tt_node *body = tt_node_find(file, "body");
    const tt_node *rotation = tt_node_find(tt_node_find(file, "frame"), "rotation");
    const tt_node *loads = tt_node_find(file, "loads");
    tt_text_add(yaml, "  body:\n    motion: %s\n", tt_node_find(body, "motion")->text);
    tt_yaml_add_line("    mass:", tt_node_find(body, "mass"), yaml);
    write_list("    inertia:", tt_node_find(body, "inertia"), yaml);
    write_list("  frame:\n    rotation:", rotation, yaml);
    tt_yaml_add_line("  potential:", tt_node_find(file, "potential"), yaml);
    TT_EACH_ITEM (load, loads) {
        tt_text_add(yaml, "%s    -\n", load == loads->first ? "  loads:\n" : "");
        tt_yaml_add_line("      force:", tt_node_find(load, "force"), yaml);
        tt_yaml_add_line("      at:", tt_node_find(load, "at"), yaml);
        tt_yaml_add_line("      torque:", tt_node_find(load, "torque"), yaml);
    }
}
