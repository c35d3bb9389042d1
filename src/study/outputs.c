/* The columns of the results: the model's own, and those that the key `record` adds. */
#include "study/draft.h"

#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NAME_CHARACTERS LETTERS "0123456789_"

enum {
    RECORD_KINDS = TT_RECORD_STD + 1,
    LONGEST_NAME = 63,
    MOST_RECORDED = 64 /* the bits in a plan's masks */
};

const char *const tt_record_names[] = {"min", "max", "mean", "std", NULL};

static const char *const record_meanings[] = {"minimum", "maximum", "mean", "standard deviation"};

/* Columns, dimensions and groups that a result may have, whatever its model. */
static const char *const reserved_names[] = {
    "member",      "status", "row",  "sample", "time", "trajectory", "statistics",
    "sensitivity", "label",  "name", "case",   "id",   "notes",      NULL};

/* Takes a name and then `mark` from the text, with any spaces round them; NULL if they are not
 * there. The name is ended in place. */
static const char *take_name(char **text, char mark)
{
    char *name = *text + strspn(*text, " \t");
    char *end = name + strspn(name, NAME_CHARACTERS);
    char *after = end + strspn(end, " \t");
    if (end == name || *after != mark)
        return NULL;
    *end = '\0';
    *text = after + 1;
    return name;
}

static tt_status find_kind(const char *name, tt_place place, tt_record_kind *kind, tt_error *error)
{
    for (int i = 0; i < RECORD_KINDS; i++) {
        *kind = (tt_record_kind)i;
        if (strcmp(tt_record_names[i], name) == 0)
            return TT_OK;
    }
    tt_suggestion suggestion = {.typed = name};
    tt_offer_all(&suggestion, tt_record_names);
    return tt_fail_at(error, place, "cannot record '%s'; %s", name,
                      tt_suggestion_hint(&suggestion));
}

static tt_status find_quantity(const tt_model *model, const char *name, tt_place place,
                               size_t *quantity, tt_error *error)
{
    tt_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < model->quantity_count && i < MOST_RECORDED; i++) {
        *quantity = i;
        if (strcmp(model->quantities[i].name, name) == 0)
            return TT_OK;
        tt_suggestion_offer(&suggestion, model->quantities[i].name);
    }
    return tt_fail_at(error, place, "%s has no quantity '%s' to record; %s", model->name, name,
                      tt_suggestion_hint(&suggestion));
}

static tt_status parse_record(tt_design *design, const tt_node *node, tt_output *output,
                              tt_error *error)
{
    TT_TRY(tt_require_text(node, "a record", "like max(theta)", error));
    char *rest = tt_arena_print(&design->arena, "%s", node->text);
    if (!rest)
        return tt_fail_memory(error);
    const char *kind = take_name(&rest, '(');
    if (!kind || !strchr(rest, ')'))
        return tt_fail_at(error, node->place,
                          "expected min, max, mean or std of a quantity, as in max(%s), not '%s'",
                          design->model->quantities[0].name, node->text);
    TT_TRY(find_kind(kind, node->place, &output->record, error));
    const char *quantity = take_name(&rest, ')');
    if (!quantity || rest[strspn(rest, " \t\n")] != '\0')
        return tt_fail_unsupported(error, node->place, "recording an expression ('%s')",
                                   node->text);
    return find_quantity(design->model, quantity, node->place, &output->quantity, error);
}

static bool is_taken(const tt_design *design, const char *name)
{
    for (size_t i = 0; i < design->output_count; i++)
        if (strcmp(design->outputs[i].label.name, name) == 0)
            return true;
    const tt_table_shape *shape = design->table ? tt_table_shape_of(design->table) : NULL;
    for (size_t i = 0; shape && i < shape->text_count; i++)
        if (strcmp(shape->text_names[i], name) == 0)
            return true;
    return tt_is_among(name, reserved_names) ||
           tt_input_index(design->model, name) < design->model->input_count;
}

static tt_status check_name(const tt_design *design, const char *name, tt_place place,
                            tt_error *error)
{
    const size_t length = strspn(name, NAME_CHARACTERS);
    if (strspn(name, LETTERS) == 0 || name[length] != '\0' || length > LONGEST_NAME)
        return tt_fail_at(error, place,
                          "'%s' cannot name a record; use a letter and then letters, digits or _, "
                          "up to %d in all",
                          name, LONGEST_NAME);
    if (is_taken(design, name))
        return tt_fail_at(error, place, "'%s' cannot name a record; the results already use it",
                          name);
    return TT_OK;
}

/* Fills `outputs[design->output_count]`, for which refusing repeats leaves room. */
static tt_status add_record(tt_design *design, tt_output *outputs, const tt_node *node,
                            const char *name, tt_error *error)
{
    tt_output output = {.kind = TT_OUTPUT_RECORD};
    TT_TRY(parse_record(design, node, &output, error));
    for (const tt_output *other = outputs; other < outputs + design->output_count; other++)
        if (other->kind == TT_OUTPUT_RECORD && other->record == output.record &&
            other->quantity == output.quantity)
            return tt_fail_at(error, node->place, "%s is recorded twice", node->text);

    const tt_label *of = &design->model->quantities[output.quantity];
    tt_arena *arena = &design->arena;
    output.label = (tt_label){
        .name = name ? tt_arena_print(arena, "%s", name)
                     : tt_arena_print(arena, "%s_%s", of->name, tt_record_names[output.record]),
        .unit = of->unit,
        .meaning =
            tt_arena_print(arena, "%s of %s over time", record_meanings[output.record], of->name),
    };
    if (!output.label.name || !output.label.meaning)
        return tt_fail_memory(error);
    TT_TRY(check_name(design, output.label.name, name ? node->key_place : node->place, error));

    const bool extreme = output.record == TT_RECORD_MIN || output.record == TT_RECORD_MAX;
    *(extreme ? &design->plan.extremes : &design->plan.moments) |= (uint64_t)1 << output.quantity;
    outputs[design->output_count++] = output;
    return TT_OK;
}

static size_t list_model_outputs(const tt_model *model, tt_output *outputs)
{
    size_t count = 0;
    outputs[count++] = (tt_output){{"t", "s", "time reached"}, .kind = TT_OUTPUT_TIME};
    for (size_t i = 0; i < model->quantity_count; i++) {
        const tt_label *label = &model->quantities[i];
        outputs[count++] = (tt_output){*label, TT_OUTPUT_QUANTITY, .quantity = i};
        if (i == model->state_count)
            outputs[count++] =
                (tt_output){{"energy_error", label->unit, "largest error in energy over the run"},
                            .kind = TT_OUTPUT_ENERGY_ERROR};
    }
    return count;
}

tt_status tt_draft_outputs(tt_draft *draft, tt_error *error)
{
    tt_design *design = draft->design;
    const size_t most = 2 + design->model->quantity_count * (1 + RECORD_KINDS);
    tt_output *outputs = tt_arena_alloc(&design->arena, most, sizeof *outputs);
    if (!outputs)
        return tt_fail_memory(error);
    design->outputs = outputs;
    design->output_count = list_model_outputs(design->model, outputs);

    const tt_node *record = tt_draft_key(draft, "record");
    if (!tt_is_given(record))
        return TT_OK;
    const bool named = record->kind == TT_NODE_MAPPING;
    for (const tt_node *item = tt_first_item(record); item; item = tt_next_item(record, item))
        TT_TRY(add_record(design, outputs, item, named ? item->key : NULL, error));
    return TT_OK;
}
