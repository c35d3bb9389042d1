/* Only the shape of a model is checked here. What it says is for src/model to judge. */
#include "study/model_file.h"

#include "model/lagrangian/lagrangian.h"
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
    {"require", offsetof(tt_lagrangian, requirements), TEXTS, false, "a condition", "[m > 0]"},
};

static const char *const keys[] = {"name",       "coordinates", "parameters", "define",
                                   "lagrangian", "forces",      "observe",    "start",
                                   "units",      "require",     NULL};

bool tt_is_model_key(const char *key)
{
    return tt_is_among(key, keys);
}

/* ---- Reading ---- */

typedef struct reader {
    tt_arena *arena;
    const char *file, *kept_file; /* of the last place that was kept, and its copy */
    bool out_of_memory;
} reader;

/* A study may be freed before its design, so all that is taken from a node is copied. */
static const char *keep(reader *r, const char *text)
{
    const char *copy = tt_arena_print(r->arena, "%s", text);
    r->out_of_memory |= !copy;
    return copy;
}

static tt_place keep_place(reader *r, tt_place place)
{
    if (place.file != r->file) {
        r->file = place.file;
        r->kept_file = keep(r, place.file);
    }
    place.file = r->kept_file;
    return place;
}

static tt_phrase keep_text(reader *r, const tt_node *node)
{
    return (tt_phrase){.text = keep(r, node->expression),
                       .place = keep_place(r, node->expression_place)};
}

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

static tt_status read_named(reader *r, const struct section *section, const tt_node *entry,
                            tt_phrase *phrase, tt_error *error)
{
    /* YAML reads {g:9.81} as a key with no value, and {g: 9,81} as two keys. */
    if (entry->kind == TT_NODE_EMPTY && (strchr(entry->key, ':') || tt_is_digits(entry->key)))
        return tt_fail_at(error, entry->key_place, "stray '%s' in %s; %s", entry->key, section->key,
                          tt_key_hint(&(tt_suggestion){.typed = entry->key}));
    const char *what = tt_arena_print(r->arena, "'%s' in %s", entry->key, section->key);
    if (!what)
        return tt_fail_memory(error);
    TT_TRY(tt_require_text(entry, what, section->item, error));
    *phrase = keep_text(r, entry);
    phrase->name = keep(r, entry->key);
    phrase->name_place = keep_place(r, entry->key_place);
    return TT_OK;
}

static tt_status read_listed(reader *r, const struct section *section, const tt_node *item,
                             tt_phrase *phrase, tt_error *error)
{
    if (item->kind != TT_NODE_TEXT || !*item->text)
        return tt_fail_at(error, item->place, "each item of %s must be %s, as in %s", section->key,
                          section->item, section->example);
    if (section->shape == TEXTS)
        *phrase = keep_text(r, item);
    else
        *phrase =
            (tt_phrase){.name = keep(r, item->text), .name_place = keep_place(r, item->place)};
    return TT_OK;
}

static bool has_shape(const tt_node *node, shape wanted)
{
    if (wanted == NAMES && node->kind == TT_NODE_TEXT)
        return !strpbrk(node->text, ", ");
    return (node->kind == TT_NODE_MAPPING) == (wanted == NAMED_TEXTS);
}

static tt_status read_section(reader *r, const struct section *section, const tt_node *node,
                              tt_phrases *phrases, tt_error *error)
{
    if (!has_shape(node, section->shape))
        return tt_fail_at(error, node->place, "%s must be %s, as in '%s: %s'", section->key,
                          section->shape == NAMED_TEXTS ? "pairs of 'name: value'" : "a list",
                          section->key, section->example);
    tt_phrase *next = tt_arena_alloc(r->arena, tt_node_count(node) + 1, sizeof *next);
    if (!next)
        return tt_fail_memory(error);
    phrases->items = next;
    for (const tt_node *item = tt_first_item(node); item; item = tt_next_item(node, item), next++) {
        TT_TRY(section->shape == NAMED_TEXTS ? read_named(r, section, item, next, error)
                                             : read_listed(r, section, item, next, error));
        if (section->columns && next->name)
            TT_TRY(check_column(next->name, next->name_place, error));
        phrases->count++;
    }
    return TT_OK;
}

/* Units are printed as they are, and a stored result may come from anyone. */
static tt_status check_units(const tt_phrases *units, tt_error *error)
{
    for (size_t i = 0; i < units->count; i++)
        for (const char *c = units->items[i].text; *c; c++)
            if ((unsigned char)*c < ' ' || *c == '\x7f')
                return tt_fail_at(error, units->items[i].place,
                                  "a unit must be one line of printable text");
    return TT_OK;
}

static tt_status check_keys(const tt_node *root, tt_error *error)
{
    for (const tt_node *entry = root->first; entry; entry = entry->next) {
        if (tt_is_among(entry->key, tt_study_keys))
            return tt_fail_at(error, entry->key_place, "'%s' is a key of a study, not of a model",
                              entry->key);
        TT_TRY(tt_check_key(entry, "the model", keys, error));
    }
    return TT_OK;
}

static tt_status read_lagrangian(reader *r, const tt_node *root, const char *name,
                                 tt_lagrangian *text, tt_error *error)
{
    const tt_node *found = NULL;
    TT_TRY(check_keys(root, error));
    TT_TRY(tt_require_key(root, "the model", "coordinates", &found, error));
    TT_TRY(tt_require_key(root, "the model", "lagrangian", &found, error));
    TT_TRY(tt_require_text(found, "lagrangian", "an expression", error));
    text->lagrangian = keep_text(r, found);
    text->place = keep_place(r, root->place);

    found = tt_node_find(root, "name");
    if (found)
        TT_TRY(tt_require_text(found, "name", "a few words", error));
    text->name = keep(r, found ? found->text : name);

    for (const struct section *section = sections; section < sections + TT_COUNT(sections);
         section++) {
        found = tt_node_find(root, section->key);
        if (tt_is_given(found))
            TT_TRY(read_section(r, section, found, (tt_phrases *)((char *)text + section->offset),
                                error));
    }
    return r->out_of_memory ? tt_fail_memory(error) : check_units(&text->units, error);
}

tt_status tt_model_read(const tt_node *root, const char *name, tt_arena *arena,
                        const tt_model **model, tt_error *error)
{
    if (root->kind != TT_NODE_MAPPING)
        return tt_fail_at(
            error, root->place,
            "a model is lines of 'key: value', with at least 'coordinates' and 'lagrangian'");
    const tt_node *body = tt_node_find(root, "body");
    if (body)
        return tt_fail_unsupported(error, body->key_place, "%s",
                                   "a model of a rigid body ('body')");

    tt_lagrangian *text = tt_arena_alloc(arena, 1, sizeof *text);
    if (!text)
        return tt_fail_memory(error);
    TT_TRY(read_lagrangian(&(reader){.arena = arena}, root, name, text, error));
    return tt_lagrangian_model(text, arena, model, error);
}

/* ---- Writing ---- */

static void write_line(const char *start, const char *text, tt_text *yaml)
{
    tt_text line = {0};
    tt_text_add_line(&line, text);
    yaml->failed |= line.failed;
    tt_text_add(yaml, "%s ", start);
    tt_yaml_quote(yaml, line.data ? line.data : " ");
    tt_text_free(&line);
    tt_text_add(yaml, "\n");
}

static void write_section(const struct section *section, const tt_phrases *phrases, tt_text *yaml)
{
    if (phrases->count > 0)
        tt_text_add(yaml, "  %s:\n", section->key);
    for (size_t i = 0; i < phrases->count; i++) {
        const tt_phrase *phrase = &phrases->items[i];
        tt_text_add(yaml, "    ");
        if (section->shape == NAMED_TEXTS)
            tt_yaml_add_key(yaml, phrase->name);
        write_line(section->shape == NAMED_TEXTS ? ":" : "-",
                   section->shape == NAMES ? phrase->name : phrase->text, yaml);
    }
}

void tt_model_write(const tt_model *model, tt_text *yaml)
{
    const tt_lagrangian *text = model->lagrangian;
    write_line("  name:", text->name, yaml);
    write_line("  lagrangian:", text->lagrangian.text, yaml);
    for (const struct section *section = sections; section < sections + TT_COUNT(sections);
         section++)
        write_section(section, (const tt_phrases *)((const char *)text + section->offset), yaml);
}
