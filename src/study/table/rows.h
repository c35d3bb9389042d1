/* Lines as rows of cells, split by libcsv. */
#ifndef TT_STUDY_TABLE_ROWS_H
#define TT_STUDY_TABLE_ROWS_H

#include "study/table.h"
#include "study/table/lines.h"
#include "support/text.h"

#include <csv.h>

/* Start from {.lines = ...}, and seek. */
typedef struct tt_row_reader {
    tt_lines *lines;
    char separator;

    /* The latest row */
    uint64_t line;     /* where it starts */
    tt_text cells;     /* one after another, trimmed, each ending in NUL */
    size_t count;      /* of cells */
    size_t filled;     /* cells up to the last that is not empty */
    const char *fault; /* what is wrong with the quotes of the cell after those; or NULL */

    struct csv_parser parser;
    bool complete;
} tt_row_reader;

/* Makes the next row start at this line. */
tt_status tt_row_reader_seek(tt_row_reader *rows, uint64_t line, char separator, tt_error *error);

/* Passes over blank rows. A fault of quoting is left in the row, not reported, since the separator
 * may be a guess and the row a title. */
tt_status tt_row_reader_next(tt_row_reader *rows, tt_error *error);

/* Reports the latest row's fault, if it has one. */
tt_status tt_row_reader_check(const tt_row_reader *rows, tt_error *error);

void tt_row_reader_free(tt_row_reader *rows);

static inline bool tt_row_reader_ended(const tt_row_reader *rows)
{
    return rows->filled == 0 && !rows->fault;
}

/* Of a cell of the latest row, counted from 0. */
static inline tt_place tt_cell_place(const tt_row_reader *rows, size_t cell)
{
    return (tt_place){rows->lines->place.file, rows->line, cell + 1};
}

/* The latest row's first cell, and then each from the one before. */
static inline tt_substring tt_first_cell(const tt_row_reader *rows)
{
    return tt_substring_of(rows->count > 0 ? rows->cells.data : "");
}

/* The cell after the last is empty. */
static inline tt_substring tt_next_cell(tt_substring cell)
{
    return tt_substring_of(cell.start + cell.length + 1);
}

/* Finding a table's header below its titles, and its separator. */

typedef struct tt_table_layout {
    uint64_t header_line;
    char separator;
} tt_table_layout;

/* If no row is a good header this finds the likeliest, so that reading it names the fault. */
tt_status tt_table_layout_find(const tt_table_request *request, tt_row_reader *rows,
                               tt_table_layout *layout, tt_error *error);

#endif
