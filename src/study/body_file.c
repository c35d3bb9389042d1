#include "study/body_file.h"

#include "study/fields.h"

enum {
    AXES = 3
};

/* ---- Reading ---- */

static tt_status check_mapping(const tt_node *node, const char *what, const char *const *keys,
                               const char *example, tt_error *error)
{
    if (node->kind != TT_NODE_MAPPING)
        return tt_fail_at(error, node->place, "%s must be pairs of 'key: value', as in '%s'", what,
                          example);
    return tt_check_keys(node, what, keys, error);
}

/* `wanted` is the message for anything but a list of three expressions. */
static tt_status read_three(tt_keeper *keeper, const tt_node *list, const char *wanted,
                            tt_phrase *next, tt_error *error)
{
    if (list->kind != TT_NODE_LIST || tt_node_count(list) != AXES)
        return tt_fail_at(error, list->place, "%s", wanted);
    for (const tt_node *item = list->first; item; item = item->next) {
        if (item->kind != TT_NODE_TEXT || !*item->text)
            return tt_fail_at(error, item->place, "%s", wanted);
        *next++ = tt_keep_text(keeper, item);
    }
    return TT_OK;
}

static tt_status read_inertia(tt_keeper *keeper, const tt_node *node, tt_phrases *inertia,
                              tt_error *error)
{
    static const char wanted[] =
        "inertia must be three moments, as in [Ixx, Iyy, Izz], or three rows of three entries";
    const bool table = node->kind == TT_NODE_LIST && tt_node_count(node) == AXES &&
                       node->first->kind == TT_NODE_LIST;
    inertia->count = table ? AXES * AXES : AXES;
    tt_phrase *next = tt_arena_alloc(keeper->arena, inertia->count, sizeof *next);
    if (!next)
        return tt_fail_memory(error);
    inertia->items = next;
    if (!table)
        return read_three(keeper, node, wanted, next, error);
    for (const tt_node *row = node->first; row; row = row->next, next += AXES)
        TT_TRY(read_three(keeper, row, wanted, next, error));
    return TT_OK;
}

static tt_status read_motion(const tt_node *node, bool *is_free, tt_error *error)
{
    static const char *const motions[] = {"free", "pivot", NULL};
    TT_TRY(tt_require_text(node, "motion", "'free' or 'pivot'", error));
    *is_free = strcmp(node->text, "free") == 0;
    if (tt_is_among(node->text, motions))
        return TT_OK;
    return tt_fail_at(error, node->place, "motion must be 'free' or 'pivot', but is '%s'",
                      node->text);
}

static tt_status read_body(tt_keeper *keeper, const tt_node *node, tt_body *body, tt_error *error)
{
    static const char *const keys[] = {"motion", "mass", "inertia", NULL};
    const tt_node *found = NULL;
    TT_TRY(check_mapping(node, "body", keys, "body: {motion: pivot, inertia: [2, 3, 4]}", error));
    TT_TRY(tt_require_key(node, "body", "motion", &found, error));
    TT_TRY(read_motion(found, &body->free, error));
    if (body->free)
        TT_TRY(tt_require_key(node, "a free body", "mass", &found, error));
    TT_TRY(tt_keep_expression(keeper, node, "mass", &body->mass, error));
    TT_TRY(tt_require_key(node, "body", "inertia", &found, error));
    return read_inertia(keeper, found, &body->inertia, error);
}

static tt_status read_frame(tt_keeper *keeper, const tt_node *node, tt_body *body, tt_error *error)
{
    static const char *const keys[] = {"rotation", NULL};
    const tt_node *found = NULL;
    TT_TRY(check_mapping(node, "frame", keys, "frame: {rotation: [0, 0, 1]}", error));
    TT_TRY(tt_require_key(node, "frame", "rotation", &found, error));
    tt_phrase *rates = tt_arena_alloc(keeper->arena, AXES, sizeof *rates);
    if (!rates)
        return tt_fail_memory(error);
    body->rotation = (tt_phrases){rates, AXES};
    return read_three(keeper, found,
                      "rotation must be the world's rates about its three axes, as in [0, 0, 1]",
                      rates, error);
}

static tt_status read_load(tt_keeper *keeper, const tt_node *node, tt_load *load, tt_error *error)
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
    TT_TRY(tt_keep_expression(keeper, node, "force", &load->force, error));
    TT_TRY(tt_keep_expression(keeper, node, "at", &load->at, error));
    return tt_keep_expression(keeper, node, "torque", &load->torque, error);
}

static tt_status read_loads(tt_keeper *keeper, const tt_node *node, tt_body *body, tt_error *error)
{
    if (node->kind != TT_NODE_LIST)
        return tt_fail_at(error, node->place,
                          "loads must be a list, with lines such as '- torque: -c*omega'");
    tt_load *loads = tt_arena_alloc(keeper->arena, tt_node_count(node) + 1, sizeof *loads);
    if (!loads)
        return tt_fail_memory(error);
    body->loads = loads;
    for (const tt_node *item = node->first; item; item = item->next)
        TT_TRY(read_load(keeper, item, &loads[body->load_count++], error));
    return TT_OK;
}

tt_status tt_body_from_yaml(tt_keeper *keeper, const tt_node *root, const tt_body **body,
                            tt_error *error)
{
    tt_body *read = tt_arena_alloc(keeper->arena, 1, sizeof *read);
    if (!read)
        return tt_fail_memory(error);
    *body = read;
    TT_TRY(read_body(keeper, tt_node_find(root, "body"), read, error));
    TT_TRY(tt_keep_expression(keeper, root, "potential", &read->potential, error));
    const tt_node *frame = tt_node_find(root, "frame");
    if (tt_is_given(frame))
        TT_TRY(read_frame(keeper, frame, read, error));
    const tt_node *loads = tt_node_find(root, "loads");
    return tt_is_given(loads) ? read_loads(keeper, loads, read, error) : TT_OK;
}

/* ---- The start attitude ---- */

tt_attitude_way tt_attitude_way_of(const char *name)
{
    static const char *const names[TT_NO_WAY][5] = {
        [TT_BY_QUATERNION] = {"qw", "qx", "qy", "qz"},
        [TT_BY_EULER_ANGLES] = {"phi", "theta", "psi"},
        [TT_BY_YAW_PITCH_ROLL] = {"yaw", "pitch", "roll"},
    };
    for (int way = 0; way < TT_NO_WAY; way++)
        for (const char *const *stem = names[way]; *stem; stem++) {
            const size_t length = strlen(*stem);
            if (strncmp(name, *stem, length) == 0 &&
                (!name[length] || strcmp(name + length, "_0") == 0))
                return (tt_attitude_way)way;
        }
    return TT_NO_WAY;
}

tt_status tt_fail_two_ways(const char *first, const char *second, tt_place place, tt_error *error)
{
    return tt_fail_at(error, place,
                      "%s and %s give the start attitude in two ways; use only the quaternion, "
                      "the Euler angles, or yaw, pitch and roll",
                      first, second);
}

tt_status tt_default_attitude_way(const tt_phrases *starts, tt_attitude_way *way, tt_error *error)
{
    const char *first = NULL;
    *way = TT_BY_QUATERNION;
    for (size_t i = 0; i < starts->count; i++) {
        const tt_phrase *start = &starts->items[i];
        if (tt_attitude_way_of(start->name) == TT_NO_WAY)
            continue;
        if (first && tt_attitude_way_of(start->name) != *way)
            return tt_fail_two_ways(first, start->name, start->name_place, error);
        first = start->name;
        *way = tt_attitude_way_of(first);
    }
    return TT_OK;
}

/* ---- Writing ---- */

/* Three phrases make a list, and nine a list of rows. */
static void write_entries(const char *heading, const tt_phrases *entries, tt_text *yaml)
{
    const bool table = entries->count > AXES;
    for (size_t i = 0; i < entries->count; i++) {
        if (i == 0)
            tt_text_add(yaml, "%s\n", heading);
        if (table && i % AXES == 0)
            tt_text_add(yaml, "      -\n");
        tt_write_phrase("        -", entries->items[i].text, yaml);
    }
}

void tt_body_to_yaml(const tt_body *body, tt_text *yaml)
{
    tt_text_add(yaml, "  body:\n    motion: %s\n", body->free ? "free" : "pivot");
    tt_write_phrase("    mass:", body->mass.text, yaml);
    write_entries("    inertia:", &body->inertia, yaml);
    write_entries("  frame:\n    rotation:", &body->rotation, yaml);
    tt_write_phrase("  potential:", body->potential.text, yaml);
    for (size_t i = 0; i < body->load_count; i++) {
        tt_text_add(yaml, "%s    -\n", i == 0 ? "  loads:\n" : "");
        tt_write_phrase("      force:", body->loads[i].force.text, yaml);
        tt_write_phrase("      at:", body->loads[i].at.text, yaml);
        tt_write_phrase("      torque:", body->loads[i].torque.text, yaml);
    }
}
