#include "study/grid.h"

static const tt_value *varying_value(const tt_design *design, size_t varying)
{
    return &design->values[design->varying[varying]];
}

size_t tt_grid_rank(const tt_design *design)
{
    const size_t count = design->varying_count;
    const bool draws = count > 0 && varying_value(design, count - 1)->source == TT_FROM_DRAW;
    return design->axis_count + tt_has_rows(design) + (draws || design->samples > 1);
}

tt_dimension tt_grid_dimension(const tt_design *design, size_t index)
{
    if (index < design->axis_count) {
        uint64_t stride = design->rows * design->samples;
        for (size_t later = index + 1; later < design->axis_count; later++)
            stride *= varying_value(design, later)->axis.count;
        return (tt_dimension){tt_varying_label(design, index)->name, TT_FROM_AXIS,
                              varying_value(design, index)->axis.count, stride};
    }
    if (tt_has_rows(design) && index == tt_grid_row_dimension(design))
        return (tt_dimension){"row", TT_FROM_TABLE, design->rows, design->samples};
    return (tt_dimension){"sample", TT_FROM_DRAW, design->samples, 1};
}

size_t tt_grid_dimension_of(const tt_design *design, size_t varying)
{
    if (varying < design->axis_count)
        return varying;
    const bool drawn = varying_value(design, varying)->source == TT_FROM_DRAW;
    return drawn ? tt_grid_rank(design) - 1 : tt_grid_row_dimension(design);
}

size_t tt_grid_box(const tt_design *design, uint64_t first, size_t count, size_t *corner,
                   size_t *extent)
{
    size_t held = 1;
    bool whole = true; /* whether the box spans every faster dimension */
    for (size_t d = tt_grid_rank(design); d-- > 0;) {
        const tt_dimension dimension = tt_grid_dimension(design, d);
        corner[d] = first / dimension.stride % dimension.length;
        const size_t to_the_end = dimension.length - corner[d];
        const size_t available = whole ? count / held : 1;
        extent[d] = available < to_the_end ? available : to_the_end;
        whole = whole && extent[d] == dimension.length;
        held *= extent[d];
    }
    return held;
}

tt_status tt_text_cell(const tt_table *table, uint64_t row, size_t column, char **cell,
                       tt_error *error)
{
    tt_text text = {0};
    const tt_status status = tt_table_text(table, row, column, &text, error);
    if (status == TT_OK)
        return tt_text_take(&text, cell, error);
    tt_text_free(&text);
    return status;
}
