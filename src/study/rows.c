/* The rows of a study: from the key `table`, from the caller's arrays, or as a result stored them.
 */
#include "study/draft.h"

#include <string.h>

static tt_status read_ignored(tt_design *design, const tt_node *ignore, tt_error *error)
{
    if (ignore->kind == TT_NODE_MAPPING)
        return tt_fail_at(error, ignore->place, "ignore must be a list of column headers");
    const char **headers =
        tt_arena_alloc(&design->arena, tt_node_count(ignore) + 1, sizeof *headers);
    if (!headers)
        return tt_fail_memory(error);
    design->ignored = headers;
    for (const tt_node *item = tt_first_item(ignore); item; item = tt_next_item(ignore, item)) {
        TT_TRY(tt_require_text(item, "an item of ignore", "a column header", error));
        headers[design->ignored_count] = tt_arena_print(&design->arena, "%s", item->text);
        if (!headers[design->ignored_count++])
            return tt_fail_memory(error);
    }
    return TT_OK;
}

static tt_status read_decimal(const tt_node *decimal, tt_table_format *format, tt_error *error)
{
    if (strcmp(decimal->text, ".") != 0 && strcmp(decimal->text, ",") != 0)
        return tt_fail_at(error, decimal->place, "decimal must be \".\" or \",\", in quotes");
    format->decimal = *decimal->text;
    return TT_OK;
}

static tt_status read_encoding(tt_draft *draft, const tt_node *encoding, tt_table_format *format,
                               tt_error *error)
{
    TT_TRY(tt_require_text(encoding, "encoding", "a name such as windows-1251", error));
    /* A stored result may have been made on a system that knows more of them. */
    if (!draft->stored && !tt_is_encoding(encoding->text))
        return tt_fail_at(error, encoding->place,
                          "unknown encoding '%s'; write a name that `iconv -l` lists, such as "
                          "utf-8, windows-1251 or shift_jis",
                          encoding->text);
    format->encoding = tt_arena_print(&draft->design->arena, "%s", encoding->text);
    return format->encoding ? TT_OK : tt_fail_memory(error);
}

/* The long form of `table`. */
static tt_status read_table_keys(tt_draft *draft, const tt_node *table, const tt_node **file,
                                 tt_table_format *format, tt_error *error)
{
    static const char *const keys[] = {"file", "decimal", "encoding", NULL};
    const tt_node *decimal = tt_node_find(table, "decimal");
    const tt_node *encoding = tt_node_find(table, "encoding");
    TT_TRY(tt_check_keys(table, "table", keys, error));
    TT_TRY(tt_require_key(table, "table", "file", file, error));
    if (decimal)
        TT_TRY(read_decimal(decimal, format, error));
    return tt_is_given(encoding) ? read_encoding(draft, encoding, format, error) : TT_OK;
}

static tt_status read_table(tt_draft *draft, const tt_node *file, tt_table_format format,
                            tt_error *error)
{
    tt_design *design = draft->design;
    tt_model widened;
    TT_TRY(tt_draft_model_for_table(draft, &widened, error));
    const tt_table_request request = {
        .path = tt_draft_path(draft, file),
        .named_at = file->place,
        .model = &widened,
        .ignored = design->ignored,
        .ignored_count = design->ignored_count,
        .format = format,
    };
    if (!request.path)
        return tt_fail_memory(error);
    design->table_file = request.path;
    TT_TRY(tt_table_read(&request, &design->table, error));
    return tt_draft_table_extras(draft, &widened, error);
}

static tt_status wrap_arrays(tt_draft *draft, tt_error *error)
{
    tt_design *design = draft->design;
    const size_t most = design->model->input_count;
    size_t *inputs = tt_arena_alloc(&design->arena, most, sizeof *inputs);
    const double **columns = tt_arena_alloc(&design->arena, most, sizeof *columns);
    if (!inputs || !columns)
        return tt_fail_memory(error);
    const tt_array *first = draft->study->arrays;
    tt_table_shape shape = {.rows = first->count, .inputs = inputs};
    for (const tt_array *array = first; array; array = array->next) {
        size_t input = 0;
        TT_TRY(tt_draft_find_given(draft, array->name, array->place, &input, error));
        if (array->count != first->count)
            return tt_fail_at(error, array->place,
                              "has %zu numbers but '%s' has %zu; all arrays must have one length",
                              array->count, first->name, first->count);
        inputs[shape.column_count] = input;
        columns[shape.column_count++] = array->values;
    }
    return tt_table_wrap(&shape, columns, &design->table, error);
}

static tt_status restore_shape(tt_draft *draft, tt_table_format format, tt_error *error)
{
    size_t *inputs = NULL;
    size_t count = 0;
    TT_TRY(tt_draft_stored_inputs(draft, draft->stored->columns, &inputs, &count, error));
    tt_design *design = draft->design;
    design->earlier_rows = draft->stored->earlier_rows;
    design->earlier_samples = draft->stored->earlier_samples;
    if (design->start_from && design->earlier_samples == 0)
        return tt_fail_at(error, (tt_place){.file = draft->stored->file},
                          "its study has start_from, but it records no earlier members");
    if (draft->stored->rows == 0 && (count > 0 || design->table_path || design->start_from))
        return tt_fail_at(error, (tt_place){.file = draft->stored->file},
                          "its study has a table, but it records no rows");
    if (draft->stored->rows == 0)
        return TT_OK;
    const tt_table_shape shape = {
        .rows = draft->stored->rows, .column_count = count, .inputs = inputs, .format = format};
    return tt_table_wrap(&shape, NULL, &draft->design->table, error);
}

static tt_status take_columns(tt_draft *draft, tt_place named_at, tt_error *error)
{
    tt_design *design = draft->design;
    const tt_table_shape *shape = tt_table_shape_of(design->table);
    for (size_t column = 0; column < shape->column_count; column++) {
        const size_t input = shape->inputs[column];
        const char *name = design->model->inputs[input].label.name;
        const tt_node *also = tt_node_find(tt_draft_key(draft, "values"), name);
        if (draft->values[input].source != TT_FROM_DEFAULT)
            return tt_fail_at(error, also ? also->key_place : named_at,
                              "%s is given twice: here, and as a column of %s", name,
                              design->table_path ? design->table_path : "the arrays");
        draft->values[input].source = TT_FROM_TABLE;
        draft->varying[design->varying_count++] = input;
    }
    if (shape->rows == 0)
        return tt_fail_at(error, named_at, "the table has no rows");
    design->rows = !design->start_from        ? shape->rows
                   : design->earlier_rows > 0 ? design->earlier_rows
                                              : 1;
    if (design->start_from)
        tt_draft_continue_events(draft);
    return tt_draft_multiply(draft, design->rows, named_at, error);
}

tt_status tt_draft_rows(tt_draft *draft, tt_error *error)
{
    tt_design *design = draft->design;
    const tt_node *table = tt_draft_key(draft, "table");
    const tt_node *ignore = tt_draft_key(draft, "ignore");
    const tt_node *file = table;
    tt_table_format format = {0};
    tt_place named_at = {.file = draft->study->file};
    if (tt_is_given(ignore))
        TT_TRY(read_ignored(design, ignore, error));
    if (tt_is_given(table)) {
        if (table->kind == TT_NODE_MAPPING)
            TT_TRY(read_table_keys(draft, table, &file, &format, error));
        named_at = file->place;
        TT_TRY(
            tt_require_text(file, file == table ? "table" : "file", "the path of a file", error));
        if (draft->study->arrays)
            return tt_fail_at(error, named_at,
                              "a study cannot have both a table and arrays; set 'table' to nothing "
                              "to leave it out");
        design->table_path = tt_arena_print(&design->arena, "%s", file->text);
        if (!design->table_path)
            return tt_fail_memory(error);
    }

    if (draft->stored)
        TT_TRY(restore_shape(draft, format, error));
    else if (draft->earlier)
        TT_TRY(tt_draft_earlier_rows(draft, error));
    else if (draft->study->arrays)
        TT_TRY(wrap_arrays(draft, error));
    else if (tt_is_given(table))
        TT_TRY(read_table(draft, file, format, error));
    return design->table ? take_columns(draft, named_at, error) : TT_OK;
}
