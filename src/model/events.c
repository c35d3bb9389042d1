#include "model/events.h"

#include "expression/parse.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define EXAMPLE "bounce: {when: z < 0, set: {z_dot: -0.8*z_dot}}"

enum {
    LONGEST_NAME = 63,
    MOST_KEPT = 64
};

bool tt_event_flag(const tt_node *event, const char *key)
{
    const tt_node *flag = tt_node_find(event, key);
    return flag && (strcasecmp(flag->text, "true") == 0 || strcasecmp(flag->text, "yes") == 0);
}

const char *tt_unprimed(tt_system *s, const char *name)
{
    const size_t length = strlen(name);
    return length > 1 && name[length - 1] == '\''
               ? tt_system_print(s, "%.*s_dot", (int)length - 1, name)
               : name;
}

/* ---- Shapes ---- */

static tt_status check_name(const tt_system *s, const tt_node *entry, tt_error *error)
{
    const char *name = entry->key;
    if (!tt_is_name(name) || *name == '_' || strlen(name) > LONGEST_NAME)
        return tt_fail_at(error, entry->key_place,
                          "'%s' cannot name an event; use a letter and then letters, digits or _, "
                          "up to %d bytes in all",
                          name, LONGEST_NAME);
    if (tt_is_among(name, (const char *const[]){"stop", "none", "trajectory", NULL}))
        return tt_fail_at(error, entry->key_place,
                          "'%s' cannot name an event; the results already use it", name);
    for (size_t k = 0; k < s->model->event_count; k++)
        if (strcasecmp(s->events[k].name, name) == 0)
            return tt_fail_at(error, entry->key_place, "there is already an event '%s'",
                              s->events[k].name);
    if (s->model->event_count == TT_MOST_EVENTS)
        return tt_fail_at(error, entry->key_place, "this is beyond the limit of %d events",
                          TT_MOST_EVENTS);
    return TT_OK;
}

static tt_status check_flag(const tt_node *event, const tt_node *part, tt_error *error)
{
    if (tt_event_flag(event, part->key) || strcasecmp(part->text, "false") == 0 ||
        strcasecmp(part->text, "no") == 0)
        return TT_OK;
    return tt_fail_at(error, part->place,
                      "in an event, %s must be true or false; its condition goes under 'when'",
                      part->key);
}

static tt_status check_items(const tt_node *part, bool named, const char *example, tt_error *error)
{
    if (part->kind == TT_NODE_EMPTY || (part->kind == TT_NODE_MAPPING) != named)
        return tt_fail_at(error, part->key_place, "%s must be like '%s: %s'", part->key, part->key,
                          example);
    TT_EACH_ITEM (item, part)
        TT_TRY(tt_require_text(item, named ? item->key : "an item of keep",
                               named ? "an expression, in quotes if it has a comma" : "a name",
                               error));
    return TT_OK;
}

static tt_status check_part(const tt_node *event, const tt_node *part, tt_error *error)
{
    if (strcmp(part->key, "once") == 0 || strcmp(part->key, "stop") == 0)
        return check_flag(event, part, error);
    if (strcmp(part->key, "set") == 0)
        return check_items(part, true, "{x_dot: -x_dot}", error);
    if (strcmp(part->key, "keep") == 0)
        return check_items(part, false, "[x, x_dot]", error);
    return tt_require_text(part, part->key, "an expression", error);
}

static tt_status check_shape(const tt_node *event, tt_error *error)
{
    static const char *const keys[] = {"when", "every", "once", "delay", "keep",
                                       "set",  "save",  "stop", NULL};
    if (event->kind != TT_NODE_MAPPING)
        return tt_fail_at(error, event->key_place, "an event must be like '" EXAMPLE "'");
    TT_TRY(tt_check_keys(event, "an event", keys, error));
    TT_EACH_ITEM (part, event)
        TT_TRY(check_part(event, part, error));
    if (!tt_node_find(event, "when") == !tt_node_find(event, "every"))
        return tt_fail_at(error, event->key_place,
                          "the event '%s' needs either 'when' or 'every', and not both",
                          event->key);
    return TT_OK;
}

static tt_status read_saves(const tt_node *save, size_t *saves, tt_error *error)
{
    double count = 0;
    if (!save)
        return TT_OK;
    if (!strchr("0123456789", *save->text) ||
        tt_expression_constant(save->expression, save->expression_place, &count, NULL) != TT_OK ||
        count < 1 || count != floor(count))
        return tt_fail_at(error, save->place,
                          "in an event, save must be how many firings to keep, as in 'save: 500'");
    *saves = (size_t)fmin(count, TT_MOST_SAVED_NUMBERS);
    return TT_OK;
}

/* ---- Columns ---- */

static tt_status add_column(tt_system *s, tt_event *event, tt_label *label, const char *ending,
                            tt_place place, tt_error *error)
{
    label->name = tt_system_print(s, "%s_%s", event->name, ending);
    if (tt_scope_has(&s->scope, label->name))
        return tt_fail_at(error, place,
                          "the event '%s' would have a column '%s', but that name already has a "
                          "meaning",
                          event->name, label->name);
    const tt_id start =
        event->column_count++ == TT_FIRING_COUNT ? TT_ZERO : tt_number(&s->graph, NAN);
    return tt_scope_bind(&s->scope, label->name, tt_add_discrete(&s->graph, s->discretes, start),
                         error);
}

static tt_status add_columns(tt_system *s, const tt_node *node, tt_event *event, tt_error *error)
{
    const tt_node *keep = tt_node_find(node, "keep");
    tt_label *label = tt_arena_alloc(s->arena, TT_FIRST_KEPT + MOST_KEPT, sizeof *label);
    if (!label)
        return tt_fail_memory(error);
    event->columns = label;
    event->first_discrete = s->discretes->count;
    *label = (tt_label){"", "1", tt_system_print(s, "how often %s has fired", event->name)};
    TT_TRY(add_column(s, event, label++, "count", node->key_place, error));
    *label = (tt_label){"", "s", tt_system_print(s, "when %s last fired", event->name)};
    TT_TRY(add_column(s, event, label++, "t", node->key_place, error));
    TT_EACH_ITEM (item, keep) {
        const char *name = tt_unprimed(s, item->text);
        if (!tt_is_name(name))
            return tt_fail_at(error, item->place,
                              "keep takes names, and '%s' is none; give the expression a name "
                              "under 'observe' or 'define'",
                              item->text);
        if (event->column_count == TT_FIRST_KEPT + MOST_KEPT)
            return tt_fail_at(error, item->place, "an event may keep at most %d quantities",
                              MOST_KEPT);
        *label = (tt_label){"", "", tt_system_print(s, "%s when %s last fired", name, event->name)};
        TT_TRY(add_column(s, event, label++, name, item->place, error));
    }
    return TT_OK;
}

tt_status tt_declare_events(tt_system *s, const tt_node *events, tt_error *error)
{
    if (tt_is_given(events) && events->kind != TT_NODE_MAPPING)
        return tt_fail_at(error, events->place, "events must be pairs such as '" EXAMPLE "'");
    TT_EACH_ITEM (node, events) {
        TT_TRY(check_name(s, node, error));
        TT_TRY(check_shape(node, error));
        s->event_nodes[s->model->event_count] = node;
        tt_event *event = &s->events[s->model->event_count++];
        event->name = tt_system_print(s, "%s", node->key);
        event->stops = tt_event_flag(node, "stop");
        TT_TRY(read_saves(tt_node_find(node, "save"), &event->saves, error));
        TT_TRY(add_columns(s, node, event, error));
    }
    return TT_OK;
}
