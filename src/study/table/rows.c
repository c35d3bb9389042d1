#include "study/table/rows.h"

static void end_cell(void *bytes, size_t count, void *context)
{
    tt_row_reader *rows = context;
    const tt_substring cell = tt_trim((tt_substring){bytes, count});
    tt_text_add_bytes(&rows->cells, cell.start, cell.length);
    tt_text_add_bytes(&rows->cells, "", 1);
    rows->count++;
    if (cell.length > 0)
        rows->filled = rows->count;
}

static void end_row(__attribute__((unused)) int terminator, void *context)
{
    tt_row_reader *rows = context;
    rows->complete = true;
}

/* libcsv's own test takes a tab for a space even where it is the separator. */
static int is_space(unsigned char c)
{
    return c == ' ';
}

/* Strict, or a quote that was never closed would quietly join rows up to the next quote. */
enum {
    LENIENT = CSV_REPALL_NL | CSV_APPEND_NULL,
    STRICT = LENIENT | CSV_STRICT
};

static void reset_parser(tt_row_reader *rows)
{
    csv_free(&rows->parser);
    csv_init(&rows->parser, STRICT);
    csv_set_delim(&rows->parser, (unsigned char)rows->separator);
    csv_set_blk_size(&rows->parser, 1 << 14);
    if (rows->separator == '\t')
        csv_set_space_func(&rows->parser, is_space);
}

static size_t parse(tt_row_reader *rows, const char *bytes, size_t count, unsigned char options)
{
    csv_set_opts(&rows->parser, options);
    return csv_parse(&rows->parser, bytes, count, end_cell, end_row, rows);
}

static tt_status parse_line(tt_row_reader *rows, tt_substring line, tt_error *error)
{
    for (size_t done = 0;; done++) {
        done += parse(rows, line.start + done, line.length - done, STRICT);
        if (done == line.length)
            return rows->cells.failed ? tt_fail_memory(error) : TT_OK;
        if (csv_error(&rows->parser) != CSV_EPARSE)
            return tt_fail_memory(error);
        if (rows->parser.quoted) {
            rows->fault = "this cell's opening quote is not closed at the cell's end; inside "
                          "quotes, write a quote twice";
            return TT_OK;
        }
        /* A quote inside an unquoted cell, as in 3" top, can only be itself. */
        if (parse(rows, line.start + done, 1, LENIENT) != 1)
            return tt_fail_memory(error);
    }
}

/* Leaves the row incomplete at the end of the file, and after a fault. */
static tt_status read_row(tt_row_reader *rows, tt_error *error)
{
    rows->line = rows->lines->place.line + 1;
    rows->cells.length = rows->count = rows->filled = 0;
    rows->complete = false;
    for (size_t size = 0; !rows->complete && !rows->fault; size += rows->lines->line.length) {
        TT_TRY(tt_lines_next(rows->lines, error));
        const tt_substring line = rows->lines->line;
        if (line.length == 0 && size == 0)
            break;
        if (line.length == 0)
            rows->fault = "this cell's opening quote is never closed";
        else if (size > TT_LONGEST_ROW)
            rows->fault = "this cell's opening quote is not closed within 1 MiB";
        else
            TT_TRY(parse_line(rows, line, error));
    }
    return TT_OK;
}

tt_status tt_row_reader_seek(tt_row_reader *rows, uint64_t line, char separator, tt_error *error)
{
    rows->separator = separator;
    reset_parser(rows);
    return tt_lines_seek(rows->lines, line, error);
}

tt_status tt_row_reader_next(tt_row_reader *rows, tt_error *error)
{
    if (rows->fault)
        reset_parser(rows);
    rows->fault = NULL;
    do
        TT_TRY(read_row(rows, error));
    while (rows->complete && rows->filled == 0);
    return TT_OK;
}

tt_status tt_row_reader_check(const tt_row_reader *rows, tt_error *error)
{
    if (!rows->fault)
        return TT_OK;
    return tt_fail_at(error, tt_cell_place(rows, rows->count), "%s", rows->fault);
}

void tt_row_reader_free(tt_row_reader *rows)
{
    csv_free(&rows->parser);
    tt_text_free(&rows->cells);
}
