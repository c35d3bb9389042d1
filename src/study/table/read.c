/* Reading a table: find its header, then check and keep each row. */
#include "study/table.h"
#include "study/table/columns.h"
#include "study/table/numeral.h"
#include "study/table/rows.h"

typedef struct reader {
    tt_lines lines;
    tt_row_reader rows;
    tt_table_layout layout;
    tt_table_columns columns;
    tt_notation notation;
    double *numbers;    /* of the latest row */
    const char **texts; /* likewise */
    tt_table *table;
    tt_arena arena;
} reader;

/* ---- One row ---- */

static tt_status fail_too_wide(const reader *in, tt_error *error)
{
    const tt_row_reader *rows = &in->rows;
    return tt_fail_at(error, tt_cell_place(rows, in->columns.count),
                      "this row has %zu cells, but the header ends at column %zu, '%s'%s",
                      rows->count, in->columns.count,
                      in->columns.each[in->columns.count - 1].header,
                      rows->separator == ',' ? "; a cell with a comma in it needs quotes" : "");
}

/* Spare separators at the end of a row are harmless, unless an unquoted decimal comma made them by
 * pushing the last number's digits into an empty column beside it. */
static bool may_hold_split_number(const reader *in)
{
    if (in->rows.separator != ',' || in->rows.count <= in->columns.width)
        return false;
    bool pushed = false;
    tt_substring cell = tt_first_cell(&in->rows);
    for (size_t i = 1; i < in->columns.count; i++) {
        cell = tt_next_cell(cell);
        pushed |= in->columns.each[i - 1].kind == TT_COLUMN_NUMBERS && tt_is_numeral(cell);
        pushed &= in->columns.each[i].kind != TT_COLUMN_NUMBERS;
    }
    return pushed;
}

static tt_status check_width(const reader *in, tt_error *error)
{
    const tt_row_reader *rows = &in->rows;
    const tt_table_columns *columns = &in->columns;
    if (rows->count < columns->count)
        return tt_fail_at(error, tt_cell_place(rows, rows->count),
                          "this row has no cell under '%s': it has %zu, and the header has %zu",
                          columns->each[rows->count].header, rows->count, columns->count);
    if (rows->filled > columns->count || may_hold_split_number(in))
        return fail_too_wide(in, error);
    return TT_OK;
}

/* A sheet's row of sums would otherwise pass for one more member. */
static tt_status check_not_totals(const tt_row_reader *rows, tt_error *error)
{
    static const char *const words[] = {"total", "totals", "grand total", "sum"};
    const tt_substring cell = tt_first_cell(rows);
    for (size_t i = 0; i < TT_COUNT(words); i++)
        if (tt_equals_in_any_case(cell, words[i]))
            return tt_fail_at(error, tt_cell_place(rows, 0),
                              "'%s' looks like a row of totals; remove it, or rename it if it is a "
                              "member",
                              cell.start);
    return TT_OK;
}

static tt_status read_number(reader *in, size_t index, tt_substring cell, double *number,
                             tt_error *error)
{
    const tt_table_column *column = &in->columns.each[index];
    const tt_place place = tt_cell_place(&in->rows, index);
    if (cell.length == 0)
        return tt_fail_at(error, place, "the cell under '%s' is empty", column->header);
    TT_TRY(tt_numeral_read(&in->notation, cell, place, column->header, number, error));
    *number = tt_unit_factor_apply(column->scale, *number);
    return TT_OK;
}

static tt_status keep_row(reader *in, tt_error *error)
{
    TT_TRY(tt_row_reader_check(&in->rows, error));
    TT_TRY(check_not_totals(&in->rows, error));
    TT_TRY(check_width(in, error));
    double *number = in->numbers;
    const char **text = in->texts;
    tt_substring cell = tt_first_cell(&in->rows);
    for (size_t i = 0; i < in->columns.count; i++, cell = tt_next_cell(cell)) {
        const tt_column_kind kind = in->columns.each[i].kind;
        if (kind == TT_COLUMN_NUMBERS)
            TT_TRY(read_number(in, i, cell, number++, error));
        else if (kind == TT_COLUMN_TEXT)
            *text++ = cell.start;
        else if (kind == TT_COLUMN_UNNAMED && cell.length > 0)
            return tt_fail_at(error, tt_cell_place(&in->rows, i),
                              "'%s' is in a column with no header; give it one, such as 'id', or "
                              "list \"\" under `ignore:` in the study",
                              cell.start);
    }
    return tt_table_add_row(in->table, in->numbers, in->texts, error);
}

/* ---- The file ---- */

static tt_status go_to_header(reader *in, tt_error *error)
{
    TT_TRY(tt_row_reader_seek(&in->rows, in->layout.header_line, in->layout.separator, error));
    TT_TRY(tt_row_reader_next(&in->rows, error));
    return tt_row_reader_check(&in->rows, error);
}

static tt_status read_header(reader *in, const tt_table_request *request, tt_error *error)
{
    TT_TRY(tt_table_layout_find(request, &in->rows, &in->layout, error));
    TT_TRY(go_to_header(in, error));
    TT_TRY(tt_table_columns_read(request, &in->rows, &in->arena, &in->columns, error));
    in->numbers = tt_arena_alloc(&in->arena, in->columns.shape.column_count, sizeof *in->numbers);
    in->texts = tt_arena_alloc(&in->arena, in->columns.shape.text_count, sizeof *in->texts);
    return in->numbers && in->texts ? TT_OK : tt_fail_memory(error);
}

/* Replaces the table with the rows below the header. */
static tt_status read_members(reader *in, tt_error *error)
{
    tt_table_free(in->table);
    in->table = NULL;
    TT_TRY(tt_table_begin(&in->columns.shape, &in->table, error));
    TT_TRY(go_to_header(in, error));
    const tt_place header = tt_cell_place(&in->rows, 0);
    TT_TRY(tt_row_reader_next(&in->rows, error));
    if (tt_row_reader_ended(&in->rows))
        return tt_fail_at(error, header, "the table has no rows below this header");
    while (!tt_row_reader_ended(&in->rows)) {
        TT_TRY(keep_row(in, error));
        TT_TRY(tt_row_reader_next(&in->rows, error));
    }
    return TT_OK;
}

/* Reads the members again if the file turns out to group thousands, since the cell that shows
 * 1,234 to be over a thousand may be the last. */
static tt_status resolve_notation(reader *in, tt_error *error)
{
    TT_TRY(tt_notation_resolve(&in->notation, error));
    return in->notation.grouping ? read_members(in, error) : TT_OK;
}

static tt_status warn_of_assumptions(reader *in, tt_error *error)
{
    tt_error warning;
    /* Where a comma is the decimal mark, spreadsheets separate cells with something else. */
    if (in->layout.separator != ',' && tt_notation_assumes_points(&in->notation, &warning))
        TT_TRY(tt_table_warn(in->table, &warning, error));
    /* A wrong guess cannot change a number without making it an error. */
    if (!in->lines.encoding.guessed || in->columns.shape.text_count == 0)
        return TT_OK;
    tt_error_write(
        &warning, (tt_place){.file = in->lines.place.file},
        "this is not UTF-8, and was read as %s; if its text comes out wrong, " TT_NAME_THE_ENCODING,
        in->lines.encoding.name);
    return tt_table_warn(in->table, &warning, error);
}

static tt_status read_file(reader *in, const tt_table_request *request, tt_error *error)
{
    TT_TRY(tt_lines_open(&in->lines, request, error));
    TT_TRY(read_header(in, request, error));
    TT_TRY(read_members(in, error));
    if (!request->format.decimal)
        TT_TRY(resolve_notation(in, error));
    TT_TRY(warn_of_assumptions(in, error));
    return tt_table_finish(in->table, error);
}

/* A file that is partly UTF-8 and partly not is read as one encoding, which garbles its names. */
static void blame_the_encoding(const tt_lines *lines, tt_error *error)
{
    const tt_error cause = error ? *error : (tt_error){""};
    tt_error_write(error, (tt_place){0}, "%s (the file is not all UTF-8, and was read as %s)",
                   cause.message, lines->encoding.name);
}

tt_status tt_table_read(const tt_table_request *request, tt_table **table, tt_error *error)
{
    reader in = {.rows = {.lines = &in.lines},
                 .notation = tt_notation_start(request->format.decimal)};
    const tt_status status = read_file(&in, request, error);
    if (status == TT_OK)
        *table = in.table;
    else
        tt_table_free(in.table);
    if (status == TT_INPUT_ERROR && in.lines.encoding.guessed && !in.lines.invalid)
        blame_the_encoding(&in.lines, error);
    tt_row_reader_free(&in.rows);
    tt_lines_close(&in.lines);
    tt_arena_free(&in.arena);
    return status;
}
