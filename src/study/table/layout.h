/* Finding a table's header below its titles, and its separator. */
#ifndef TT_STUDY_TABLE_LAYOUT_H
#define TT_STUDY_TABLE_LAYOUT_H

#include "study/table.h"
#include "study/table/rows.h"

typedef struct tt_table_layout {
    uint64_t header_line;
    char separator;
} tt_table_layout;

/* If no row is a good header this finds the likeliest, so that reading it names the fault. */
tt_status tt_table_layout_find(const tt_table_request *request, tt_row_reader *rows,
                               tt_table_layout *layout, tt_error *error);

#endif
