/* Filling a table, for the reader. */
#ifndef TT_STUDY_TABLE_STORE_H
#define TT_STUDY_TABLE_STORE_H

#include "study/table.h"

/* A table with the shape's columns and no rows. The shape is copied. */
tt_status tt_table_begin(const tt_table_shape *shape, tt_table **table, tt_error *error);

tt_status tt_table_add_row(tt_table *table, const double *numbers, const char *const *texts,
                           tt_error *error);

/* Adds a sentence to the table's warning. */
tt_status tt_table_warn(tt_table *table, const tt_error *warning, tt_error *error);

/* Comes after the last row, and before any cell is asked for. */
tt_status tt_table_finish(tt_table *table, tt_error *error);

#endif
