/* What each header means. */
#ifndef TT_STUDY_TABLE_COLUMNS_H
#define TT_STUDY_TABLE_COLUMNS_H

#include "study/table.h"
#include "study/table/rows.h"
#include "study/table/unit.h"
#include "support/arena.h"

typedef enum tt_column_kind {
    TT_COLUMN_UNKNOWN,
    TT_COLUMN_AMBIGUOUS, /* several inputs differ from it only in letter case */
    TT_COLUMN_UNNAMED,
    TT_COLUMN_IGNORED,
    TT_COLUMN_TEXT,
    TT_COLUMN_NUMBERS
} tt_column_kind;

typedef struct tt_table_column {
    tt_column_kind kind;
    const char *header; /* as written */
    const char *name;   /* of the input or the text that it gives; or NULL */
    tt_unit_factor scale;
} tt_table_column;

typedef struct tt_table_columns {
    tt_table_column *each; /* up to the last that has a header */
    size_t count;
    size_t width; /* of the header row, with the empty cells at its end */
    tt_table_shape shape;
} tt_table_columns;

/* What it has in brackets at its end; or nothing. */
tt_substring tt_header_unit(tt_substring header);

tt_column_kind tt_header_kind(const tt_table_request *request, tt_substring header);

/* Takes the latest row as the header. */
tt_status tt_table_columns_read(const tt_table_request *request, const tt_row_reader *rows,
                                tt_arena *arena, tt_table_columns *columns, tt_error *error);

#endif
