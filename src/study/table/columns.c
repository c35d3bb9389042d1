#include "study/table/columns.h"

#include "study/table/numeral.h"
#include "support/suggest.h"

#include <string.h>

static const char *const text_names[] = {"label", "name", "case", "id", "notes"};

typedef struct heading {
    tt_substring whole, name, unit;
    tt_column_kind kind;
    size_t index; /* among the model's inputs, or in text_names */
} heading;

/* ---- One header ---- */

static heading split(tt_substring header)
{
    heading parts = {.whole = header, .name = header, .unit = {"", 0}};
    if (header.length == 0)
        return parts;
    const char *last = header.start + header.length - 1;
    const char *open = memchr(header.start, *last == ']' ? '[' : '(', header.length);
    if (open && (*last == ']' || *last == ')')) {
        parts.name.length = (size_t)(open - header.start);
        parts.unit = tt_trim((tt_substring){open + 1, (size_t)(last - open - 1)});
    }
    /* NumPy's savetxt writes its header as a comment. */
    if (parts.name.length > 1 && tt_consume(&parts.name.start, "#"))
        parts.name.length--;
    parts.name = tt_trim(parts.name);
    return parts;
}

tt_substring tt_header_unit(tt_substring header)
{
    return split(header).unit;
}

static void match(const tt_table_request *request, bool (*same)(tt_substring, const char *),
                  heading *parts)
{
    for (size_t i = 0; i < request->ignored_count; i++) {
        if (same(parts->whole, request->ignored[i]) || same(parts->name, request->ignored[i])) {
            parts->kind = TT_COLUMN_IGNORED;
            return;
        }
    }
    for (size_t i = 0; i < request->model->input_count; i++) {
        if (same(parts->name, request->model->inputs[i].label.name)) {
            parts->kind =
                parts->kind == TT_COLUMN_UNKNOWN ? TT_COLUMN_NUMBERS : TT_COLUMN_AMBIGUOUS;
            parts->index = i;
        }
    }
    for (size_t i = 0; parts->kind == TT_COLUMN_UNKNOWN && i < TT_COUNT(text_names); i++) {
        if (same(parts->name, text_names[i])) {
            parts->kind = TT_COLUMN_TEXT;
            parts->index = i;
        }
    }
}

static heading identify(const tt_table_request *request, tt_substring header)
{
    heading parts = split(header);
    match(request, tt_equals, &parts);
    if (parts.kind == TT_COLUMN_UNKNOWN)
        match(request, tt_equals_in_any_case, &parts);
    if (parts.kind == TT_COLUMN_UNKNOWN && header.length == 0)
        parts.kind = TT_COLUMN_UNNAMED;
    return parts;
}

tt_column_kind tt_header_kind(const tt_table_request *request, tt_substring header)
{
    return identify(request, header).kind;
}

static tt_status fail_unknown(const tt_model *model, const heading *parts, tt_place place,
                              tt_arena *arena, tt_error *error)
{
    if (tt_is_numeral(parts->whole))
        return tt_fail_at(error, place,
                          "expected a header such as '%s', not the number %s; a table has a row "
                          "of headers, and below it a row for each member",
                          model->inputs[0].label.name, parts->whole.start);
    tt_suggestion suggestion = {
        .typed = tt_arena_print(arena, "%.*s", (int)parts->name.length, parts->name.start)};
    if (!suggestion.typed)
        return tt_fail_memory(error);
    for (size_t i = 0; i < model->input_count; i++)
        tt_suggestion_offer(&suggestion, model->inputs[i].label.name);
    for (size_t i = 0; i < TT_COUNT(text_names); i++)
        tt_suggestion_offer(&suggestion, text_names[i]);
    return tt_fail_at(error, place,
                      "unknown column '%s'; %s (to pass over it, list it under `ignore:` in the "
                      "study)",
                      parts->whole.start, tt_suggestion_hint(&suggestion));
}

static tt_status make_column(const tt_model *model, const heading *parts, tt_place place,
                             tt_arena *arena, tt_table_column *column, tt_error *error)
{
    column->kind = parts->kind;
    column->header = parts->whole.start;
    switch (parts->kind) {
    case TT_COLUMN_UNKNOWN:
        return fail_unknown(model, parts, place, arena, error);
    case TT_COLUMN_AMBIGUOUS:
        return tt_fail_at(error, place,
                          "the column '%s' could be '%s' or a value that differs from it only in "
                          "letter case; write the name exactly",
                          column->header, model->inputs[parts->index].label.name);
    case TT_COLUMN_NUMBERS:
        column->name = model->inputs[parts->index].label.name;
        return tt_unit_factor_find(parts->unit, &model->inputs[parts->index].label, place,
                                   &column->scale, error);
    case TT_COLUMN_TEXT:
        column->name = text_names[parts->index];
        return TT_OK;
    default:
        return TT_OK;
    }
}

/* ---- The row of them ---- */

static tt_status check_not_repeated(const tt_table_column *columns, size_t index, tt_place place,
                                    tt_error *error)
{
    const tt_table_column *column = &columns[index];
    for (size_t i = 0; column->name && i < index; i++)
        if (columns[i].name == column->name)
            return tt_fail_at(error, place,
                              "%s is given twice, by '%s' in column %zu and by '%s' here; remove "
                              "one%s",
                              column->name, columns[i].header, i + 1, column->header,
                              strcmp(columns[i].header, column->header) != 0
                                  ? ", or list it under `ignore:` in the study"
                                  : "");
    return TT_OK;
}

tt_status tt_table_columns_read(const tt_table_request *request, const tt_row_reader *rows,
                                tt_arena *arena, tt_table_columns *columns, tt_error *error)
{
    char *headers = tt_arena_alloc(arena, rows->cells.length + 1, 1);
    tt_table_column *each = tt_arena_alloc(arena, rows->filled, sizeof *each);
    size_t *inputs = tt_arena_alloc(arena, rows->filled, sizeof *inputs);
    const char **names = tt_arena_alloc(arena, rows->filled, sizeof *names);
    if (!headers || !each || !inputs || !names)
        return tt_fail_memory(error);
    memcpy(headers, rows->cells.data, rows->cells.length);

    tt_table_shape shape = {.inputs = inputs, .text_names = names, .format = request->format};
    tt_substring header = tt_substring_of(headers);
    for (size_t i = 0; i < rows->filled; i++, header = tt_next_cell(header)) {
        const heading parts = identify(request, header);
        const tt_place place = tt_cell_place(rows, i);
        TT_TRY(make_column(request->model, &parts, place, arena, &each[i], error));
        TT_TRY(check_not_repeated(each, i, place, error));
        if (parts.kind == TT_COLUMN_NUMBERS)
            inputs[shape.column_count++] = parts.index;
        if (parts.kind == TT_COLUMN_TEXT)
            names[shape.text_count++] = each[i].name;
    }
    if (shape.column_count == 0)
        return tt_fail_at(error, tt_cell_place(rows, 0),
                          "no column gives a value of %s, such as '%s'", request->model->name,
                          request->model->inputs[0].label.name);
    *columns = (tt_table_columns){each, rows->filled, rows->count, shape};
    return TT_OK;
}
