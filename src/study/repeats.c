/* What a study under `start_from` says again, and what it may not change.
 *
 * A start value, a draw or a table reaches the next result as mere numbers. So that result lists
 * what they were, in `earlier_entries`, and hands the list on. A line is "NAME is TEXT", or "NAME
 * uses NAME" for a derived value that has kept its numbers. A key of the study ends in a colon. */
#include "expression/parse.h"
#include "model/values.h"
#include "study/earlier.h"
#include "support/number.h"

#include <string.h>

#define USES " uses "

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line != '\0');
}

static const char *entries_of(const tt_design *design)
{
    return design->earlier_entries ? design->earlier_entries : "";
}

static bool has_line(const char *lines, const char *wanted)
{
    for (; *lines; lines = next_line(lines))
        if (strncmp(lines, wanted, strlen(wanted)) == 0)
            return true;
    return false;
}

static const char *entry(tt_draft *draft, const char *name, const char *text)
{
    return tt_system_print(&draft->system, "%s is %s\n", name, text);
}

static bool was_said(tt_draft *draft, const char *name, const char *text)
{
    return has_line(entries_of(draft->earlier->design), entry(draft, name, text));
}

/* ---- Repeats ---- */

static const char *value_text(tt_draft *draft, const tt_value *value)
{
    tt_text text = {0};
    tt_value_write(value, &text);
    const char *kept = tt_system_keep(
        &draft->system,
        text.failed ? NULL : tt_arena_copy(&draft->design->arena, text.data, text.length));
    tt_text_free(&text);
    return kept;
}

/* As a result would store it. */
static const char *given_text(tt_draft *draft, size_t input)
{
    const tt_node *node = draft->texts[input];
    tt_value value = draft->values[input];
    if (node && (tt_uses_values(&draft->system, node) ||
                 tt_read_number(node, "", &value.constant, NULL) != TT_OK)) {
        value.source = TT_FROM_EXPRESSION;
        value.expression = tt_system_keep(&draft->system,
                                          tt_draft_one_line(draft, node->text, strlen(node->text)));
    }
    return value_text(draft, &value);
}

/* Leaves an input as if `values` had not named it. */
static void withdraw(tt_draft *draft, size_t input)
{
    tt_design *design = draft->design;
    if (draft->values[input].source == TT_FROM_AXIS) {
        size_t kept = 0;
        for (size_t i = 0; i < design->varying_count; i++)
            if (draft->varying[i] != input)
                draft->varying[kept++] = draft->varying[i];
        design->axis_count = design->varying_count = kept;
        design->members /= draft->values[input].axis.count;
    }
    draft->values[input] = (tt_value){.constant = design->model->inputs[input].default_value};
    draft->texts[input] = NULL;
}

void tt_withdraw_if_repeated(tt_draft *draft, size_t input, const tt_value *was)
{
    if (draft->values[input].source == TT_FROM_DEFAULT)
        return;
    const char *given = given_text(draft, input);
    if ((was->source != TT_FROM_TABLE && strcmp(given, value_text(draft, was)) == 0) ||
        was_said(draft, draft->design->model->inputs[input].label.name, given))
        withdraw(draft, input);
}

bool tt_repeats_table(tt_draft *draft)
{
    const char *path = draft->design->table_path, *was = draft->earlier->design->table_path;
    return (was && strcmp(path, was) == 0) || was_said(draft, "table:", path);
}

/* NULL for a start at 0, which is no entry. */
static const char *time_text(tt_draft *draft, const char *expression, double number)
{
    return expression    ? expression
           : number != 0 ? tt_system_print(&draft->system, "%s", tt_number_text(number).text)
                         : NULL;
}

static const char *earlier_start_time(tt_draft *draft)
{
    const tt_time_given *was = &draft->earlier->design->timing.of[TT_START_TIME];
    return time_text(draft, was->expression, was->number);
}

bool tt_repeats_start_time(tt_draft *draft, const tt_node *key)
{
    double number = 0;
    const bool is_number = tt_read_number(key, "", &number, NULL) == TT_OK;
    if (is_number && number == draft->earlier->end)
        return true;
    const char *line = is_number ? NULL : tt_draft_one_line(draft, key->text, strlen(key->text));
    const char *given = time_text(draft, line, number), *was = earlier_start_time(draft);
    return given && (strcmp(given, TT_START_TIME_NAME) == 0 || (was && strcmp(given, was) == 0) ||
                     was_said(draft, "start_time:", given));
}

bool tt_drew_attitude(tt_draft *draft)
{
    return draft->earlier->design->uniform_attitude || was_said(draft, "attitude_0", "uniform");
}

/* ---- Derived values ---- */

bool tt_stays_derived(tt_draft *draft, size_t input, const tt_value *was)
{
    if (was->source != TT_FROM_EXPRESSION || draft->system.inputs[input].is_start)
        return false;
    const tt_node node = tt_earlier_text(draft, "", was->expression);
    tt_id id = TT_ZERO;
    return tt_read_value(&draft->system, &node, "", &id, NULL) == TT_OK &&
           !tt_reads_a_start(&draft->system, &id, 1);
}

/* The graph has the independent values behind any definition; only the text has the derived ones.
 */
static tt_status mark_used(tt_draft *draft, size_t input, bool *used, tt_error *error)
{
    const tt_design *earlier = draft->earlier->design;
    if (earlier->values[input].source != TT_FROM_EXPRESSION)
        return TT_OK;
    const tt_excerpt *all = &earlier->derivation;
    size_t k = 0;
    while (earlier->derived[k] != input)
        k++;
    bool *needed = tt_arena_alloc(&draft->system.scope.arena, all->roots[k] + 1, sizeof *needed);
    if (!needed)
        return tt_fail_memory(error);
    needed[all->roots[k]] = true;
    for (tt_id id = all->roots[k]; id > 0; id--) {
        const tt_vertex *v = &all->graph.vertices[id];
        for (size_t i = 0; needed[id] && i < TT_MOST_OPERANDS; i++)
            needed[v->operands[i]] = true;
        if (needed[id] && v->kind == TT_INPUT)
            used[v->index] = true;
    }
    tt_syntax syntax = {0};
    if (tt_parse(earlier->values[input].expression, (tt_place){0}, &draft->system.scope.arena,
                 &syntax, NULL) != TT_OK)
        return TT_OK;
    for (const tt_term *term = syntax.names; term; term = term->next_name) {
        const size_t named = tt_input_index(earlier->model, term->name);
        if (named == earlier->model->input_count || used[named])
            continue;
        used[named] = true;
        TT_TRY(mark_used(draft, named, used, error));
    }
    return TT_OK;
}

/* ---- The list ---- */

/* Once the repeats have been withdrawn. */
static bool is_changed(const tt_draft *draft, const char *name)
{
    const tt_model *model = draft->design->model, *earlier = draft->earlier->design->model;
    const size_t input = tt_input_index(model, name);
    return input < model->input_count && draft->values[input].source != TT_FROM_DEFAULT &&
           tt_input_index(earlier, name) < earlier->input_count;
}

static void add_line(tt_text *list, const char *line)
{
    if (!list->data || !has_line(list->data, line))
        tt_text_add(list, "%s", line);
}

static tt_status list_value(tt_draft *draft, size_t then, tt_text *list, tt_error *error)
{
    const tt_model *earlier = draft->earlier->design->model;
    const tt_value *was = &draft->earlier->design->values[then];
    const char *name = earlier->inputs[then].label.name;
    const size_t input = tt_input_index(draft->design->model, name);
    if (input == draft->design->model->input_count || was->source == TT_FROM_TABLE || was->unused ||
        is_changed(draft, name))
        return TT_OK;
    const bool frozen = was->source == TT_FROM_EXPRESSION && !tt_stays_derived(draft, input, was);
    if (!frozen && !earlier->inputs[then].is_start && was->source != TT_FROM_DRAW)
        return TT_OK;
    add_line(list, entry(draft, name, value_text(draft, was)));
    bool *used = tt_arena_alloc(&draft->system.scope.arena, earlier->input_count, sizeof *used);
    if (!used)
        return tt_fail_memory(error);
    used[then] = was->source == TT_FROM_AXIS;
    TT_TRY(mark_used(draft, then, used, error));
    for (size_t i = 0; i < earlier->input_count; i++)
        if (used[i] && (!earlier->inputs[i].is_start ||
                        draft->earlier->design->values[i].source == TT_FROM_AXIS))
            add_line(list, tt_system_print(&draft->system, "%s" USES "%s\n", name,
                                           tt_earlier_name(draft, i)));
    return TT_OK;
}

static const char *first_word(tt_draft *draft, const char *text)
{
    return tt_system_print(&draft->system, "%.*s", (int)strcspn(text, " \n"), text);
}

static tt_status list_entries(tt_draft *draft, tt_text *list, tt_error *error)
{
    const tt_design *earlier = draft->earlier->design;
    for (const char *line = entries_of(earlier); *line; line = next_line(line))
        if (!is_changed(draft, first_word(draft, line)))
            tt_text_add_bytes(list, line, (size_t)(next_line(line) - line));
    for (size_t i = 0; i < earlier->model->input_count; i++)
        TT_TRY(list_value(draft, i, list, error));
    const char *start_time = earlier->start_from ? NULL : earlier_start_time(draft);
    if (start_time)
        add_line(list, entry(draft, "start_time:", start_time));
    if (earlier->table_path)
        add_line(list, entry(draft, "table:", earlier->table_path));
    if (earlier->uniform_attitude)
        add_line(list, entry(draft, "attitude_0", "uniform"));
    draft->design->earlier_entries =
        tt_system_print(&draft->system, "%s", list->data ? list->data : "");
    return list->failed ? tt_fail_memory(error) : TT_OK;
}

static tt_status check_use(tt_draft *draft, const char *frozen, const char *used, tt_error *error)
{
    const tt_node *given = tt_node_find(tt_draft_key(draft, "values"), used);
    if (given && is_changed(draft, used))
        return tt_fail_at(error, given->key_place,
                          "%s cannot change under start_from, since %s was worked out from it and "
                          "would not follow",
                          used, frozen);
    TT_EACH_ITEM (item, tt_node_find(tt_draft_key(draft, "derivatives"), "by"))
        if (strcmp(item->text, used) == 0)
            return tt_fail_at(error, item->place,
                              "there are no derivatives by %s under start_from, since %s was "
                              "worked out from it and would not follow",
                              used, frozen);
    return TT_OK;
}

static tt_status check_uses(tt_draft *draft, tt_error *error)
{
    for (const char *line = entries_of(draft->design); *line; line = next_line(line)) {
        const char *rest = line + strcspn(line, " \n");
        if (strncmp(rest, USES, strlen(USES)) == 0)
            TT_TRY(check_use(draft, first_word(draft, line), first_word(draft, rest + strlen(USES)),
                             error));
    }
    return TT_OK;
}

tt_status tt_refuse_given(const tt_draft *draft, const char *name, tt_error *error)
{
    const tt_node *node = tt_node_find(tt_draft_key(draft, "values"), name);
    return tt_fail_at(error, node ? node->key_place : draft->earlier->place,
                      "%s is given twice: here, and by start_from, which has it for each member; "
                      "leave it out",
                      name);
}

tt_status tt_pass_over_repeats(tt_draft *draft, tt_error *error)
{
    const tt_design *earlier = draft->earlier->design;
    const tt_model *model = draft->design->model;
    for (size_t i = 0; i < model->input_count; i++) {
        const char *name = model->inputs[i].label.name;
        const size_t then = tt_input_index(earlier->model, name);
        if (then == earlier->model->input_count)
            continue;
        const tt_value *was = &earlier->values[then];
        tt_withdraw_if_repeated(draft, i, was);
        if (is_changed(draft, name) &&
            (model->inputs[i].is_start ||
             (tt_value_varies(was) && was->source != TT_FROM_EXPRESSION)))
            return tt_refuse_given(draft, name, error);
    }
    tt_text list = {0};
    const tt_status status = list_entries(draft, &list, error);
    tt_text_free(&list);
    TT_TRY(status);
    return check_uses(draft, error);
}
