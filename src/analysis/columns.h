/* How far a table's columns of numbers reach. */
#ifndef TT_ANALYSIS_COLUMNS_H
#define TT_ANALYSIS_COLUMNS_H

#include "study/design.h"

enum {
    TT_ROWS_AT_ONCE = 1024
};

/* Of the finite cells. With none, low is +infinity and high is -infinity. */
typedef struct tt_column_range {
    double low, high;
} tt_column_range;

/* Gives one for each column, in the arena. The table must have a column of numbers. */
tt_status tt_column_ranges(const tt_table *table, tt_arena *arena, tt_column_range **ranges,
                           tt_error *error);

#endif
