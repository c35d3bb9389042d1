/* The members as an array: a dimension for each grid axis, then `row` and `sample` where used. */
#ifndef TT_STUDY_GRID_H
#define TT_STUDY_GRID_H

#include "study/design.h"

typedef struct tt_dimension {
    const char *name;
    tt_value_origin source; /* of the inputs that vary along it */
    uint64_t length;
    uint64_t stride; /* members from one index to the next */
} tt_dimension;

static inline bool tt_has_rows(const tt_design *design)
{
    return design->start_from ? design->earlier_rows > 0 : design->table != NULL;
}

/* 0 for a lone member. */
size_t tt_grid_rank(const tt_design *design);
tt_dimension tt_grid_dimension(const tt_design *design, size_t index);

/* Whether design->varying[varying] has a value for each member, and so spans every dimension. */
static inline bool tt_spans_grid(const tt_design *design, size_t varying)
{
    return varying >= design->varying_count ||
           (design->start_from && design->values[design->varying[varying]].source == TT_FROM_TABLE);
}

/* If not, the index of the dimension that design->varying[varying] lies along. */
size_t tt_grid_dimension_of(const tt_design *design, size_t varying);

/* The largest box that starts at `first` and holds only consecutive members, `count` at most. Fills
 * in its corner and its extent along each dimension, and returns how many members it holds. */
size_t tt_grid_box(const tt_design *design, uint64_t first, size_t count, size_t *corner,
                   size_t *extent);

/* The table's rows lie along the dimension that follows the axes. */
static inline size_t tt_grid_row_dimension(const tt_design *design)
{
    return design->axis_count;
}

static inline size_t tt_text_column_count(const tt_design *design)
{
    return design->table ? tt_table_shape_of(design->table)->text_count : 0;
}

static inline const tt_label *tt_varying_label(const tt_design *design, size_t varying)
{
    return &design->model->inputs[design->varying[varying]].label;
}

/* Gives a string for the caller to free. */
tt_status tt_text_cell(const tt_table *table, uint64_t row, size_t column, char **cell,
                       tt_error *error);

#endif
