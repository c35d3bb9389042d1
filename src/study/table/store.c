/* Where a table's cells are kept: in spools if it was read, or in the caller's arrays. */
#include "study/table.h"

#include "study/table/spool.h"
#include "support/arena.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct tt_table {
    tt_table_shape shape;
    size_t *inputs; /* the shape's */
    const char *warning;
    tt_arena arena;

    bool spooled;
    tt_spool numbers;     /* row after row */
    tt_spool texts;       /* cell after cell, with nothing between */
    tt_spool text_starts; /* each cell's offset in `texts`, then the end of the last */

    const double *const *arrays;
    const char *const *fixed_texts;
};

/* A copy of the items, with room for `spare` more. */
static void *copy(tt_arena *arena, const void *items, size_t count, size_t spare, size_t size)
{
    void *copied = tt_arena_alloc(arena, count + spare, size);
    if (copied && count > 0)
        memcpy(copied, items, count * size);
    return copied;
}

/* A copy of the list with a copy of the string at its end. */
static const char **extend(tt_arena *arena, const char *const *list, size_t count,
                           const char *string)
{
    const char **longer = copy(arena, list, count, 1, sizeof *longer);
    if (!longer)
        return NULL;
    longer[count] = tt_arena_print(arena, "%s", string);
    return longer[count] ? longer : NULL;
}

tt_status tt_table_wrap(const tt_table_shape *shape, const double *const *arrays, tt_table **table,
                        tt_error *error)
{
    tt_table *made = *table = calloc(1, sizeof *made);
    if (!made)
        return tt_fail_memory(error);
    const size_t count = shape->column_count;
    made->shape =
        (tt_table_shape){.rows = shape->rows, .column_count = count, .format = shape->format};
    made->shape.inputs = made->inputs =
        copy(&made->arena, shape->inputs, count, 0, sizeof *shape->inputs);
    made->arrays = arrays ? copy(&made->arena, arrays, count, 0, sizeof *arrays) : NULL;
    return made->shape.inputs && (!arrays || made->arrays) ? TT_OK : tt_fail_memory(error);
}

tt_status tt_table_add_text(tt_table *table, const char *name, const char *text, tt_error *error)
{
    tt_table_shape *shape = &table->shape;
    table->fixed_texts = extend(&table->arena, table->fixed_texts, shape->text_count, text);
    shape->text_names = extend(&table->arena, shape->text_names, shape->text_count++, name);
    return table->fixed_texts && shape->text_names ? TT_OK : tt_fail_memory(error);
}

tt_status tt_table_begin(const tt_table_shape *shape, tt_table **table, tt_error *error)
{
    TT_TRY(tt_table_wrap(shape, NULL, table, error));
    (*table)->shape.rows = 0;
    (*table)->spooled = true;
    for (size_t i = 0; i < shape->text_count; i++)
        TT_TRY(tt_table_add_text(*table, shape->text_names[i], "", error));
    return TT_OK;
}

static tt_status mark_text(tt_table *table, tt_error *error)
{
    return tt_spool_add(&table->text_starts, &table->texts.size, sizeof table->texts.size, error);
}

tt_status tt_table_add_row(tt_table *table, const double *numbers, const char *const *texts,
                           tt_error *error)
{
    TT_TRY(
        tt_spool_add(&table->numbers, numbers, table->shape.column_count * sizeof *numbers, error));
    for (size_t i = 0; i < table->shape.text_count; i++) {
        TT_TRY(mark_text(table, error));
        TT_TRY(tt_spool_add(&table->texts, texts[i], strlen(texts[i]), error));
    }
    table->shape.rows++;
    return TT_OK;
}

tt_status tt_table_finish(tt_table *table, tt_error *error)
{
    TT_TRY(mark_text(table, error));
    TT_TRY(tt_spool_finish(&table->text_starts, error));
    TT_TRY(tt_spool_finish(&table->texts, error));
    return tt_spool_finish(&table->numbers, error);
}

tt_status tt_table_warn(tt_table *table, const tt_error *warning, tt_error *error)
{
    table->warning = table->warning
                         ? tt_arena_print(&table->arena, "%s. %s", table->warning, warning->message)
                         : tt_arena_print(&table->arena, "%s", warning->message);
    return table->warning ? TT_OK : tt_fail_memory(error);
}

const char *tt_table_warning(const tt_table *table)
{
    return table ? table->warning : NULL;
}

void tt_table_set_input(tt_table *table, size_t column, size_t input)
{
    table->inputs[column] = input;
}

const tt_table_shape *tt_table_shape_of(const tt_table *table)
{
    return &table->shape;
}

static tt_status check_rows(const tt_table *table, uint64_t first, size_t count, tt_error *error)
{
    const uint64_t rows = table->shape.rows;
    if (first <= rows && count <= rows - first)
        return TT_OK;
    return tt_fail(error, TT_INPUT_ERROR, "the table has only %" PRIu64 " rows", rows);
}

tt_status tt_table_numbers(const tt_table *table, uint64_t first_row, size_t count, double *numbers,
                           tt_error *error)
{
    TT_TRY(check_rows(table, first_row, count, error));
    const size_t columns = table->shape.column_count;
    const size_t row_size = columns * sizeof *numbers;
    if (table->spooled)
        return tt_spool_read(&table->numbers, first_row * row_size, numbers, count * row_size,
                             error);
    if (!table->arrays)
        return tt_fail(error, TT_INPUT_ERROR, "only the table's shape is known, not its cells");
    for (size_t row = 0; row < count; row++)
        for (size_t column = 0; column < columns; column++)
            numbers[row * columns + column] = table->arrays[column][first_row + row];
    return TT_OK;
}

static tt_status add_spooled_text(const tt_table *table, uint64_t cell, tt_text *text,
                                  tt_error *error)
{
    uint64_t bounds[2];
    TT_TRY(tt_spool_read(&table->text_starts, cell * sizeof *bounds, bounds, sizeof bounds, error));
    char piece[1024];
    uint64_t at = bounds[0];
    do { /* once at least, so that an empty cell too leaves a string */
        const size_t count = bounds[1] - at < sizeof piece ? bounds[1] - at : sizeof piece;
        TT_TRY(tt_spool_read(&table->texts, at, piece, count, error));
        tt_text_add_bytes(text, piece, count);
        at += count;
    } while (at < bounds[1]);
    return TT_OK;
}

tt_status tt_table_text(const tt_table *table, uint64_t row, size_t text_column, tt_text *text,
                        tt_error *error)
{
    TT_TRY(check_rows(table, row, 1, error));
    if (table->spooled) {
        TT_TRY(add_spooled_text(table, row * table->shape.text_count + text_column, text, error));
    } else {
        const char *fixed = table->fixed_texts[text_column];
        tt_text_add_bytes(text, fixed, strlen(fixed));
    }
    return text->failed ? tt_fail_memory(error) : TT_OK;
}

void tt_table_free(tt_table *table)
{
    if (!table)
        return;
    tt_spool_free(&table->numbers);
    tt_spool_free(&table->texts);
    tt_spool_free(&table->text_starts);
    tt_arena_free(&table->arena);
    free(table);
}
