#include "output/journal/digest.h"

#include "support/sizes.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    ROWS_AT_ONCE = 1024
};

uint64_t tt_digest(const void *bytes, size_t count, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes, count, seed);
}

static tt_status add_numbers(const tt_table *table, uint64_t *digest, tt_error *error)
{
    const tt_table_shape *shape = tt_table_shape_of(table);
    double *numbers = calloc(ROWS_AT_ONCE * shape->column_count + 1, sizeof *numbers);
    tt_status status = numbers ? TT_OK : tt_fail_memory(error);
    *digest = tt_digest(shape->inputs, shape->column_count * sizeof *shape->inputs, *digest);
    for (uint64_t first = 0; status == TT_OK && first < shape->rows; first += ROWS_AT_ONCE) {
        const size_t rows = tt_least(shape->rows - first, ROWS_AT_ONCE);
        status = tt_table_numbers(table, first, rows, numbers, error);
        *digest = tt_digest(numbers, rows * shape->column_count * sizeof *numbers, *digest);
    }
    free(numbers);
    return status;
}

tt_status tt_digest_table(const tt_table *table, uint64_t *digest, tt_error *error)
{
    *digest = 0;
    if (!table)
        return TT_OK;
    const tt_table_shape *shape = tt_table_shape_of(table);
    *digest = shape->rows;
    tt_status status = add_numbers(table, digest, error);
    tt_text cell = {0};
    for (size_t column = 0; column < shape->text_count; column++) {
        *digest = tt_digest(shape->text_names[column], strlen(shape->text_names[column]), *digest);
        for (uint64_t row = 0; status == TT_OK && row < shape->rows; row++) {
            cell.length = 0;
            status = tt_table_text(table, row, column, &cell, error);
            *digest = tt_digest(cell.data, cell.length, *digest);
        }
    }
    if (status == TT_OK && cell.failed)
        status = tt_fail_memory(error);
    tt_text_free(&cell);
    return status;
}
