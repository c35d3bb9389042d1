/* The numbers are one vector, row after row. So is the text, after a row of its columns' names. */
#include "output/journal/shard.h"

#include "output/journal/digest.h"
#include "study/grid.h"
#include "study/table.h"
#include "support/sizes.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROWS_AT_ONCE = 1024,
    MOST_TEXT_COLUMNS = 16
};

static const tt_label number_label = {"table_numbers", "", "the table's numbers"};
static const tt_label text_label = {"table_text", "", "the table's text"};

/* Some rows. */
typedef struct piece {
    tt_dataset *dataset;
    int group;
    tt_table_shape shape;
    double *numbers;
    char **cells;
} piece;

static size_t number_count(const tt_table_shape *shape)
{
    return shape->rows * shape->column_count;
}

static size_t cell_count(const tt_table_shape *shape)
{
    return (1 + shape->rows) * shape->text_count;
}

static tt_status allocate(piece *p, tt_arena *arena, tt_error *error)
{
    p->numbers = tt_arena_alloc(arena, ROWS_AT_ONCE * p->shape.column_count, sizeof *p->numbers);
    p->cells = tt_arena_alloc(arena, ROWS_AT_ONCE * MOST_TEXT_COLUMNS, sizeof *p->cells);
    return p->numbers && p->cells ? TT_OK : tt_fail_memory(error);
}

static void free_cells(piece *p, size_t count)
{
    nc_free_string(count, p->cells);
    memset(p->cells, 0, count * sizeof *p->cells);
}

/* ---- Writing ---- */

static int define(const piece *p, const tt_label *label, const char *index, nc_type type,
                  size_t length)
{
    if (length == 0)
        return -1;
    const int dimension = tt_dataset_dimension(p->dataset, p->group, index, length);
    return tt_dataset_define(p->dataset, p->group, label, type, 1, &dimension);
}

static void put_run(const piece *p, int variable, size_t first, size_t count, const void *values)
{
    if (count > 0)
        TT_NC(p->dataset, nc_put_vara(p->group, variable, &first, &count, values));
}

static tt_status put_cells(piece *p, const tt_table *table, int variable, uint64_t first,
                           size_t rows, tt_error *error)
{
    const size_t width = p->shape.text_count;
    tt_status status = TT_OK;
    for (size_t i = 0; i < rows * width && status == TT_OK; i++)
        status = tt_text_cell(table, first + i / width, i % width, &p->cells[i], error);
    if (status == TT_OK)
        put_run(p, variable, (1 + first) * width, rows * width, p->cells);
    free_cells(p, rows * width);
    return status;
}

static tt_status put_all(piece *p, const tt_table *table, tt_error *error)
{
    const tt_table_shape *shape = &p->shape;
    uint64_t digest = 0;
    TT_TRY(tt_digest_table(table, &digest, error));
    tt_dataset_put_digest(p->dataset, "table_digest", digest);
    const int text_columns = (int)shape->text_count;
    TT_NC(p->dataset, nc_put_att_int(p->dataset->root, NC_GLOBAL, "table_text_columns", NC_INT, 1,
                                     &text_columns));
    const int numbers = define(p, &number_label, "number_index", NC_DOUBLE, number_count(shape));
    const int text = define(p, &text_label, "text_index", NC_STRING, cell_count(shape));
    put_run(p, text, 0, shape->text_count, shape->text_names);
    for (uint64_t first = 0; first < shape->rows; first += ROWS_AT_ONCE) {
        const size_t rows = tt_least(shape->rows - first, ROWS_AT_ONCE);
        TT_TRY(tt_table_numbers(table, first, rows, p->numbers, error));
        put_run(p, numbers, first * shape->column_count, rows * shape->column_count, p->numbers);
        TT_TRY(put_cells(p, table, text, first, rows, error));
    }
    return tt_dataset_check_written(p->dataset, error);
}

tt_status tt_shard_put_table(tt_dataset *dataset, int group, const tt_table *table, tt_error *error)
{
    tt_arena arena = {0};
    piece p = {dataset, group, .shape = *tt_table_shape_of(table)};
    tt_status status = allocate(&p, &arena, error);
    if (status == TT_OK)
        status = put_all(&p, table, error);
    tt_arena_free(&arena);
    return status;
}

/* ---- Reading ---- */

/* Row 0 is the names. */
static tt_status get_cells(piece *p, uint64_t first, size_t rows, tt_error *error)
{
    const size_t width = p->shape.text_count;
    if (width > 0)
        tt_dataset_read(p->dataset, p->group, text_label.name, NC_STRING, cell_count(&p->shape),
                        first * width, rows * width, p->cells);
    for (size_t i = 0; i < rows * width; i++)
        if (!p->cells[i])
            tt_dataset_note(p->dataset, NC_EINVAL);
    return tt_dataset_check_read(p->dataset, error);
}

static tt_status get_rows(piece *p, uint64_t first, size_t rows, tt_table *table, tt_error *error)
{
    const tt_table_shape *shape = &p->shape;
    if (shape->column_count > 0)
        tt_dataset_read(p->dataset, p->group, number_label.name, NC_DOUBLE, number_count(shape),
                        first * shape->column_count, rows * shape->column_count, p->numbers);
    tt_status status = get_cells(p, 1 + first, rows, error);
    for (size_t row = 0; row < rows && status == TT_OK; row++)
        status = tt_table_add_row(table, p->numbers + row * shape->column_count,
                                  (const char *const *)p->cells + row * shape->text_count, error);
    free_cells(p, rows * shape->text_count);
    return status;
}

static tt_status get_all(piece *p, tt_table **table, tt_error *error)
{
    const double text_columns = tt_dataset_number(p->dataset, "table_text_columns");
    if (text_columns >= 0 && text_columns <= MOST_TEXT_COLUMNS)
        p->shape.text_count = (size_t)text_columns;
    p->shape.text_names = (const char *const *)p->cells;
    tt_status status = get_cells(p, 0, 1, error);
    if (status == TT_OK)
        status = tt_table_begin(&p->shape, table, error);
    free_cells(p, p->shape.text_count);
    TT_TRY(status);

    for (uint64_t first = 0; first < p->shape.rows; first += ROWS_AT_ONCE)
        TT_TRY(get_rows(p, first, tt_least(p->shape.rows - first, ROWS_AT_ONCE), *table, error));
    TT_TRY(tt_table_finish(*table, error));
    uint64_t digest = 0;
    TT_TRY(tt_digest_table(*table, &digest, error));
    if (digest != tt_dataset_digest(p->dataset, "table_digest"))
        tt_dataset_note(p->dataset, NC_EINVAL);
    return tt_dataset_check_read(p->dataset, error);
}

tt_status tt_shard_get_table(tt_dataset *dataset, int group, tt_table **table, tt_error *error)
{
    tt_arena arena = {0};
    tt_table *shape = *table;
    piece p = {dataset, group, .shape = *tt_table_shape_of(shape)};
    tt_status status = allocate(&p, &arena, error);
    if (status == TT_OK)
        status = get_all(&p, table, error);
    if (*table != shape)
        tt_table_free(shape);
    tt_arena_free(&arena);
    return status;
}
