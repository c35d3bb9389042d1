#include "analysis/columns.h"

#include "support/sizes.h"

#include <math.h>

static void widen(tt_column_range *range, double cell)
{
    if (isfinite(cell))
        *range = (tt_column_range){fmin(range->low, cell), fmax(range->high, cell)};
}

tt_status tt_column_ranges(const tt_table *table, tt_arena *arena, tt_column_range **ranges,
                           tt_error *error)
{
    const tt_table_shape *shape = tt_table_shape_of(table);
    const size_t columns = shape->column_count;
    double *cells = tt_arena_alloc(arena, TT_ROWS_AT_ONCE * columns, sizeof *cells);
    *ranges = tt_arena_alloc(arena, columns, sizeof **ranges);
    if (!cells || !*ranges)
        return tt_fail_memory(error);
    for (size_t i = 0; i < columns; i++)
        (*ranges)[i] = (tt_column_range){HUGE_VAL, -HUGE_VAL};
    for (uint64_t first = 0; first < shape->rows; first += TT_ROWS_AT_ONCE) {
        const size_t rows = tt_least(shape->rows - first, TT_ROWS_AT_ONCE);
        TT_TRY(tt_table_numbers(table, first, rows, cells, error));
        for (size_t row = 0; row < rows; row++)
            for (size_t i = 0; i < columns; i++)
                widen(&(*ranges)[i], cells[row * columns + i]);
    }
    return TT_OK;
}
