/* Counting separators is misled by titles and decimal commas. But the model's names are known, so
 * the top of the file is split in each way, and the row that names the most is the header. */
#include "study/table/rows.h"

#include "study/table/columns.h"
#include "study/table/numeral.h"

#include <string.h>

/* The first wins a tie, so under a lone header a comma is a decimal mark, as it is saved. */
#define SEPARATORS ";\t,"

enum {
    MOST_TITLES = 1000
};

/* A row under one separator. */
typedef struct candidate {
    tt_table_layout layout; /* line 0 for none */
    size_t inputs;          /* cells that name one */
    size_t known;           /* cells that name anything, inputs included */
    size_t numbers;
    size_t unknown; /* the other cells that are not empty */
} candidate;

static candidate classify(const tt_table_request *request, const tt_row_reader *rows)
{
    candidate row = {.layout = {rows->line, rows->separator}, .unknown = rows->fault != NULL};
    tt_substring cell = tt_first_cell(rows);
    for (size_t i = 0; i < rows->filled; i++, cell = tt_next_cell(cell)) {
        if (cell.length == 0)
            continue;
        const tt_column_kind kind = tt_header_kind(request, cell);
        row.inputs += kind == TT_COLUMN_NUMBERS;
        if (kind != TT_COLUMN_UNKNOWN)
            row.known++;
        else if (tt_is_numeral(cell))
            row.numbers++;
        else
            row.unknown++;
    }
    return row;
}

/* A blank row, split in the wrong way. */
static bool is_only_separators(const tt_row_reader *rows)
{
    const tt_substring cell = tt_first_cell(rows);
    return !rows->fault && rows->count == 1 && strspn(cell.start, SEPARATORS) == cell.length;
}

static size_t count_unrecognized(const candidate *row)
{
    return row->unknown + row->numbers;
}

static bool is_valid_header(const candidate *row)
{
    return row->inputs > 0 && count_unrecognized(row) == 0;
}

static bool is_better(const candidate *row, const candidate *best)
{
    if (row->layout.header_line == 0 || best->layout.header_line == 0)
        return best->layout.header_line == 0;
    if (is_valid_header(row) != is_valid_header(best))
        return is_valid_header(row);
    if ((row->inputs > 0) != (best->inputs > 0))
        return row->inputs > 0;
    if (row->known != best->known)
        return row->known > best->known;
    if (row->inputs > 0)
        return false;
    /* Neither will do, so the choice is only of which to complain about. */
    if (count_unrecognized(row) != count_unrecognized(best))
        return count_unrecognized(row) > count_unrecognized(best);
    return row->layout.separator == best->layout.separator;
}

/* The search ends where numbers begin, so that no member is ever passed over as a title. A title
 * may hold a number too, such as a year, but then it is not below a row of names. */
static bool has_reached_members(const candidate *row, const candidate *best)
{
    if (best->inputs > 0)
        return row->numbers > 0;
    return row->numbers >= 2 && row->numbers > row->unknown;
}

/* Brings `last_line` down to the line where members begin. */
static tt_status search(const tt_table_request *request, tt_row_reader *rows, tt_table_layout from,
                        candidate *best, uint64_t *last_line, tt_error *error)
{
    *best = (candidate){0};
    TT_TRY(tt_row_reader_seek(rows, from.header_line, from.separator, error));
    bool after_lone_number = false;
    for (int i = 0; i <= MOST_TITLES; i++) {
        TT_TRY(tt_row_reader_next(rows, error));
        if (tt_row_reader_ended(rows) || rows->line > *last_line)
            break;
        if (is_only_separators(rows))
            continue;
        const candidate row = classify(request, rows);
        const bool may_be_header =
            row.numbers == 0 || row.inputs > best->inputs || best->layout.header_line == 0;
        if (may_be_header && is_better(&row, best))
            *best = row;
        const bool lone_number = row.numbers > 0 && row.unknown + row.known == 0;
        if (has_reached_members(&row, best) || (lone_number && after_lone_number))
            *last_line = rows->line;
        after_lone_number = lone_number;
    }
    return TT_OK;
}

/* Excel takes a first line such as sep=; to name the separator. Returns it, or 0. */
static char declared_separator(tt_substring line)
{
    const char *text = line.start;
    if (line.length < sizeof "sep=;")
        return 0;
    tt_consume(&text, "\"");
    if (!tt_equals_in_any_case((tt_substring){text, 4}, "sep="))
        return 0;
    const char separator = text[4];
    if (separator == '\n' || separator == '"' || (unsigned char)separator >= 0x80)
        return 0;
    return separator;
}

tt_status tt_table_layout_find(const tt_table_request *request, tt_row_reader *rows,
                               tt_table_layout *layout, tt_error *error)
{
    TT_TRY(tt_lines_seek(rows->lines, 1, error));
    TT_TRY(tt_lines_next(rows->lines, error));
    const char declared[] = {declared_separator(rows->lines->line), '\0'};
    const char *separators = *declared ? declared : SEPARATORS;

    candidate found[sizeof SEPARATORS - 1] = {0};
    uint64_t last_line = UINT64_MAX;
    for (size_t i = 0; separators[i]; i++) {
        const tt_table_layout from = {*declared ? 2 : 1, separators[i]};
        TT_TRY(search(request, rows, from, &found[i], &last_line, error));
    }
    candidate best = {0};
    for (size_t i = 0; separators[i]; i++)
        if (found[i].layout.header_line <= last_line && is_better(&found[i], &best))
            best = found[i];
    if (best.layout.header_line == 0)
        return tt_fail_at(error, (tt_place){.file = request->path}, "the table is empty");
    *layout = best.layout;
    return TT_OK;
}
