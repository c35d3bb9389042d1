/* From members' numbers to their inputs.
 *
 * A member's number is written in mixed radix: a digit for each grid axis, one for the row and one
 * for the sample. Each input depends on one digit, so it comes in runs of equal values and repeats
 * when the digit has gone round. Each value is therefore computed once a call, and then copied. */
#include "study/design.h"
#include "study/draws/sampler.h"
#include "support/sizes.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROWS_AT_ONCE = 1024
};

/* One digit, stepping through a stretch of members. */
typedef struct digit {
    uint64_t stride; /* members from one of its values to the next */
    uint64_t radix;
    uint64_t value;
    size_t start, end; /* the members of the stretch that have this value */
    size_t period;     /* where the stretch ends or starts to repeat */
} digit;

static digit first_run(uint64_t first, size_t count, uint64_t stride, uint64_t radix)
{
    const size_t period = tt_least(stride * radix, count);
    return (digit){.stride = stride,
                   .radix = radix,
                   .value = first / stride % radix,
                   .end = tt_least(stride - first % stride, period),
                   .period = period};
}

static void next_run(digit *d)
{
    d->value = d->value + 1 == d->radix ? 0 : d->value + 1;
    d->start = d->end;
    d->end = tt_least(d->end + d->stride, d->period);
}

static void fill(double *column, size_t start, size_t end, double value)
{
    for (size_t i = start; i < end; i++)
        column[i] = value;
}

static void repeat(double *column, size_t period, size_t count)
{
    for (size_t filled = period; filled < count; filled *= 2)
        memcpy(column + filled, column, tt_least(filled, count - filled) * sizeof *column);
}

static void fill_axis(const tt_axis *axis, digit d, size_t count, double *column)
{
    for (; d.start < d.period; next_run(&d))
        fill(column, d.start, d.end, tt_axis_point(axis, d.value));
    repeat(column, d.period, count);
}

static void fill_draws(const tt_design *design, tt_draw_set set, digit d, size_t count,
                       double *const *inputs)
{
    const size_t to_last = tt_least(d.radix - d.value, d.period);
    tt_sampler_fill(design, set, d.value, to_last, inputs, 0);
    if (to_last < d.period)
        tt_sampler_fill(design, set, 0, d.period - to_last, inputs, to_last);
    for (size_t i = 0; i < design->draw_count; i++)
        repeat(inputs[tt_drawn_input(design, i)], d.period, count);
}

/* `numbers` has room for ROWS_AT_ONCE rows. */
static tt_status fill_rows(const tt_table *table, digit d, size_t count, double *numbers,
                           double *const *inputs, tt_error *error)
{
    const tt_table_shape *shape = tt_table_shape_of(table);
    while (d.start < d.period) {
        const uint64_t needed = 1 + (d.period - d.end + d.stride - 1) / d.stride;
        const size_t rows = tt_least(needed, tt_least(d.radix - d.value, ROWS_AT_ONCE));
        TT_TRY(tt_table_numbers(table, d.value, rows, numbers, error));
        const double *cell = numbers;
        for (size_t row = 0; row < rows; row++, next_run(&d))
            for (size_t c = 0; c < shape->column_count; c++, cell++)
                fill(inputs[shape->inputs[c]], d.start, d.end, isnan(*cell) ? (double)NAN : *cell);
    }
    for (size_t c = 0; c < shape->column_count; c++)
        repeat(inputs[shape->inputs[c]], d.period, count);
    return TT_OK;
}

static tt_status fill_table(const tt_table *table, digit d, size_t count, double *const *inputs,
                            tt_error *error)
{
    const size_t columns = tt_table_shape_of(table)->column_count;
    if (columns == 0)
        return TT_OK;
    double *numbers = malloc(ROWS_AT_ONCE * columns * sizeof *numbers);
    if (!numbers)
        return tt_fail_memory(error);
    const tt_status status = fill_rows(table, d, count, numbers, inputs, error);
    free(numbers);
    return status;
}

tt_status tt_design_listed_inputs(const tt_design *design, uint64_t first, size_t count,
                                  double *const *inputs, tt_error *error)
{
    uint64_t stride = design->members;
    for (size_t i = 0; i < design->axis_count; i++) {
        const size_t input = design->varying[i];
        const tt_axis *axis = &design->values[input].axis;
        stride /= axis->count;
        fill_axis(axis, first_run(first, count, stride, axis->count), count, inputs[input]);
    }
    if (!design->table)
        return TT_OK;
    const digit row =
        first_run(first, count, tt_table_stride(design), tt_table_shape_of(design->table)->rows);
    return fill_table(design->table, row, count, inputs, error);
}

static tt_status fill_inputs(const tt_design *design, tt_draw_set set, uint64_t first, size_t count,
                             double *const *inputs, tt_error *error)
{
    fill_draws(design, set, first_run(first, count, 1, design->samples), count, inputs);
    for (size_t i = 0; i < design->model->input_count; i++) {
        const tt_value *value = &design->values[i];
        if (value->source == TT_FROM_DEFAULT || value->source == TT_FROM_CONSTANT)
            fill(inputs[i], 0, count, value->constant);
    }
    TT_TRY(tt_design_listed_inputs(design, first, count, inputs, error));
    return tt_design_derive(design, count, inputs, error);
}

tt_status tt_design_inputs(const tt_design *design, uint64_t first, size_t count,
                           double *const *inputs, tt_error *error)
{
    return fill_inputs(design, TT_OWN_VALUES, first, count, inputs, error);
}

tt_status tt_design_other_inputs(const tt_design *design, uint64_t first, size_t count,
                                 double *const *inputs, tt_error *error)
{
    return fill_inputs(design, TT_OTHER_VALUES, first, count, inputs, error);
}

tt_status tt_design_check_member(const tt_design *design, uint64_t member, tt_error *error)
{
    if (member < design->members)
        return TT_OK;
    return tt_fail(error, TT_INPUT_ERROR, "there is no member %" PRIu64 "; the last is %" PRIu64,
                   member, design->members - 1);
}
