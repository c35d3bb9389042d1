/* Only the shape of a model is checked here. What it says is for src/model to judge. */
#include "study/model_file.h"

#include "model/lagrangian/lagrangian.h"
#include "study/body_file.h"
#include "study/draft.h"

#include <string.h>

enum {
    LONGEST_COLUMN = 200 /* in bytes: netCDF allows 256, and results add endings such as _dot_0 */
};

typedef enum shape {
    NAMES,
    NAMED_TEXTS,
    TEXTS
} shape;

/* The keys that hold several phrases, for reading and writing alike. */
static const struct section {
    const char *key;
    size_t offset;
    shape shape;
    bool columns;     /* whether its names head columns of the results */
    const char *item; /* what each text must be */
    const char *example;
} sections[] = {
    {"coordinates", offsetof(tt_lagrangian, coordinates), NAMES, true, "a name", "[x, y]"},
    {"parameters", offsetof(tt_lagrangian, parameters), NAMED_TEXTS, true,
     "its default value, a number", "{m: 1, g: 9.81}"},
    {"define", offsetof(tt_lagrangian, definitions), NAMED_TEXTS, false, "an expression",
     "{V: m*g*y}"},
    {"forces", offsetof(tt_lagrangian, forces), NAMED_TEXTS, false, "an expression",
     "{x: -c*x_dot}"},
    {"observe", offsetof(tt_lagrangian, observables), NAMED_TEXTS, true, "an expression",
     "{r: sqrt(x^2 + y^2)}"},
    {"start", offsetof(tt_lagrangian, starts), NAMED_TEXTS, false, "a number", "{x: 1}"},
    {"units", offsetof(tt_lagrangian, units), NAMED_TEXTS, false, "a unit", "{x: m}"},
    {"meanings", offsetof(tt_lagrangian, meanings), NAMED_TEXTS, false, "a few words", "{m: mass}"},
    {"require", offsetof(tt_lagrangian, requirements), TEXTS, false, "a condition", "[m > 0]"},
};

static const char *const shared_keys[] = {"name",  "parameters", "define",  "observe", "start",
                                          "units", "meanings",   "require", NULL};
static const char *const coordinate_keys[] = {"coordinates", "lagrangian", "forces", NULL};
static const char *const body_keys[] = {"body", "frame", "potential", "loads", NULL};

bool tt_is_model_key(const char *key)
{
    return tt_is_among(key, shared_keys) || tt_is_among(key, coordinate_keys) ||
           tt_is_among(key, body_keys);
}

/* ---- Reading ---- */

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

static tt_status read_named(tt_keeper *keeper, const struct section *section, const tt_node *entry,
                            tt_phrase *phrase, tt_error *error)
{
    /* YAML reads {g:9.81} as a key with no value, and {g: 9,81} as two keys. */
    if (entry->kind == TT_NODE_EMPTY && (strchr(entry->key, ':') || tt_is_digits(entry->key)))
        return tt_fail_at(error, entry->key_place, "stray '%s' in %s; %s", entry->key, section->key,
                          tt_key_hint(&(tt_suggestion){.typed = entry->key}));
    const char *what = tt_arena_print(keeper->arena, "'%s' in %s", entry->key, section->key);
    if (!what)
        return tt_fail_memory(error);
    TT_TRY(tt_require_text(entry, what, section->item, error));
    *phrase = tt_keep_text(keeper, entry);
    phrase->name = tt_keep(keeper, entry->key);
    phrase->name_place = tt_keep_place(keeper, entry->key_place);
    return TT_OK;
}

static tt_status read_listed(tt_keeper *keeper, const struct section *section, const tt_node *item,
                             tt_phrase *phrase, tt_error *error)
{
    if (item->kind != TT_NODE_TEXT || !*item->text)
        return tt_fail_at(error, item->place, "each item of %s must be %s, as in %s", section->key,
                          section->item, section->example);
    if (section->shape == TEXTS)
        *phrase = tt_keep_text(keeper, item);
    else
        *phrase = (tt_phrase){.name = tt_keep(keeper, item->text),
                              .name_place = tt_keep_place(keeper, item->place)};
    return TT_OK;
}

static bool has_shape(const tt_node *node, shape wanted)
{
    if (wanted == NAMES && node->kind == TT_NODE_TEXT)
        return !strpbrk(node->text, ", ");
    return (node->kind == TT_NODE_MAPPING) == (wanted == NAMED_TEXTS);
}

static tt_status read_section(tt_keeper *keeper, const struct section *section, const tt_node *node,
                              tt_phrases *phrases, tt_error *error)
{
    if (!has_shape(node, section->shape))
        return tt_fail_at(error, node->place, "%s must be %s, as in '%s: %s'", section->key,
                          section->shape == NAMED_TEXTS ? "pairs of 'name: value'" : "a list",
                          section->key, section->example);
    tt_phrase *next = tt_arena_alloc(keeper->arena, tt_node_count(node) + 1, sizeof *next);
    if (!next)
        return tt_fail_memory(error);
    phrases->items = next;
    for (const tt_node *item = tt_first_item(node); item; item = tt_next_item(node, item), next++) {
        TT_TRY(section->shape == NAMED_TEXTS ? read_named(keeper, section, item, next, error)
                                             : read_listed(keeper, section, item, next, error));
        if (section->columns && next->name)
            TT_TRY(check_column(next->name, next->name_place, error));
        phrases->count++;
    }
    return TT_OK;
}

/* Units and meanings are printed as they are, and a stored result may come from anyone. */
static tt_status check_printable(const tt_phrases *texts, const char *what, tt_error *error)
{
    for (size_t i = 0; i < texts->count; i++)
        for (const char *c = texts->items[i].text; *c; c++)
            if ((unsigned char)*c < ' ' || *c == '\x7f')
                return tt_fail_at(error, texts->items[i].place,
                                  "%s must be one line of printable text", what);
    return TT_OK;
}

static tt_status check_key(const tt_node *entry, bool is_body, tt_error *error)
{
    if (tt_is_among(entry->key, tt_study_keys))
        return tt_fail_at(error, entry->key_place, "'%s' is a key of a study, not of a model",
                          entry->key);
    if (is_body && tt_is_among(entry->key, coordinate_keys))
        return tt_fail_at(error, entry->key_place,
                          "'%s' is a key of a model in coordinates; a body has 'potential' and "
                          "'loads'",
                          entry->key);
    if (!is_body && tt_is_among(entry->key, body_keys))
        return tt_fail_at(error, entry->key_place,
                          "'%s' is a key of a rigid body, but the model has no 'body'", entry->key);
    if (tt_is_model_key(entry->key))
        return TT_OK;
    tt_suggestion suggestion = {.typed = entry->key};
    tt_offer_all(&suggestion, is_body ? body_keys : coordinate_keys);
    tt_offer_all(&suggestion, shared_keys);
    return tt_fail_at(error, entry->key_place, "unknown key '%s' in the model; %s", entry->key,
                      tt_key_hint(&suggestion));
}

static tt_status read_dynamics(tt_keeper *keeper, const tt_node *root, tt_lagrangian *text,
                               tt_error *error)
{
    const tt_node *found = tt_node_find(root, "body");
    for (const tt_node *entry = root->first; entry; entry = entry->next)
        TT_TRY(check_key(entry, found != NULL, error));
    if (found)
        return tt_body_from_yaml(keeper, root, &text->body, error);
    TT_TRY(tt_require_key(root, "the model", "coordinates", &found, error));
    TT_TRY(tt_require_key(root, "the model", "lagrangian", &found, error));
    return tt_keep_expression(keeper, root, "lagrangian", &text->lagrangian, error);
}

static tt_status read_text(tt_keeper *keeper, const tt_node *root, const char *name,
                           tt_lagrangian *text, tt_error *error)
{
    TT_TRY(read_dynamics(keeper, root, text, error));
    text->place = tt_keep_place(keeper, root->place);

    const tt_node *found = tt_node_find(root, "name");
    if (found)
        TT_TRY(tt_require_text(found, "name", "a few words", error));
    text->name = tt_keep(keeper, found ? found->text : name);

    for (const struct section *section = sections; section < sections + TT_COUNT(sections);
         section++) {
        found = tt_node_find(root, section->key);
        if (tt_is_given(found))
            TT_TRY(read_section(keeper, section, found,
                                (tt_phrases *)((char *)text + section->offset), error));
    }
    if (keeper->out_of_memory)
        return tt_fail_memory(error);
    TT_TRY(check_printable(&text->units, "a unit", error));
    return check_printable(&text->meanings, "a meaning", error);
}

tt_status tt_model_read(const tt_node *root, const char *name, tt_arena *arena,
                        const tt_model **model, tt_error *error)
{
    if (root->kind != TT_NODE_MAPPING)
        return tt_fail_at(error, root->place,
                          "a model is lines of 'key: value', with at least 'coordinates' and "
                          "'lagrangian', or 'body'");
    tt_lagrangian *text = tt_arena_alloc(arena, 1, sizeof *text);
    if (!text)
        return tt_fail_memory(error);
    TT_TRY(read_text(&(tt_keeper){.arena = arena}, root, name, text, error));
    if (text->body)
        TT_TRY(tt_default_attitude_way(&text->starts, &(tt_attitude_way){0}, error));
    return tt_lagrangian_model(text, arena, model, error);
}

/* ---- Writing ---- */

static void write_section(const struct section *section, const tt_phrases *phrases, tt_text *yaml)
{
    if (phrases->count > 0)
        tt_text_add(yaml, "  %s:\n", section->key);
    for (size_t i = 0; i < phrases->count; i++) {
        const tt_phrase *phrase = &phrases->items[i];
        tt_text_add(yaml, "    ");
        if (section->shape == NAMED_TEXTS)
            tt_yaml_add_key(yaml, phrase->name);
        tt_write_phrase(section->shape == NAMED_TEXTS ? ":" : "-",
                        section->shape == NAMES ? phrase->name : phrase->text, yaml);
    }
}

void tt_model_write(const tt_model *model, tt_text *yaml)
{
    const tt_lagrangian *text = model->lagrangian;
    tt_write_phrase("  name:", text->name, yaml);
    tt_write_phrase("  lagrangian:", text->lagrangian.text, yaml);
    if (text->body)
        tt_body_to_yaml(text->body, yaml);
    for (const struct section *section = sections; section < sections + TT_COUNT(sections);
         section++)
        write_section(section, (const tt_phrases *)((const char *)text + section->offset), yaml);
}
