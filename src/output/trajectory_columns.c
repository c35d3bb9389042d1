#include "output/trajectory_columns.h"

#include "output/grid.h"

#include <stdlib.h>

tt_status tt_trajectory_columns_create(tt_trajectory_columns *columns, const tt_design *design,
                                       uint64_t most_rows, tt_arena *arena, tt_error *error)
{
    *columns = (tt_trajectory_columns){
        .design = design,
        .varying = tt_arena_alloc(arena, design->varying_count, sizeof(double)),
        .status = tt_arena_alloc(arena, most_rows, sizeof(double)),
        .outputs = tt_arena_columns(arena, design->output_count, most_rows)};
    return columns->varying && columns->status && columns->outputs ? TT_OK : tt_fail_memory(error);
}

void tt_trajectory_columns_add(tt_trajectory_columns *columns, const tt_snapshot *row)
{
    const tt_design *design = columns->design;
    columns->member = row->first;
    for (size_t i = 0; i < design->varying_count; i++)
        columns->varying[i] = row->inputs[design->varying[i]][0];
    for (size_t i = 0; i < design->output_count; i++)
        columns->outputs[i][columns->rows] = row->outputs[i][0];
    columns->status[columns->rows++] = row->status[0];
}

tt_status tt_trajectory_columns_deliver(const tt_trajectory_columns *columns, tt_column_fn *take,
                                        void *context, tt_error *error)
{
    const tt_design *design = columns->design;
    take(context, "member", &(double){(double)columns->member}, 1, NULL);
    for (size_t i = 0; i < tt_text_column_count(design); i++) {
        char *cell = NULL;
        TT_TRY(tt_text_cell(design, tt_design_row(design, columns->member), i, &cell, error));
        take(context, tt_table_shape_of(design->table)->text_names[i], NULL, 0, cell);
        free(cell);
    }
    for (size_t i = 0; i < design->varying_count; i++)
        take(context, tt_varying_label(design, i)->name, &columns->varying[i], 1, NULL);
    take(context, "status", columns->status, columns->rows, NULL);
    for (size_t i = 0; i < design->output_count; i++)
        take(context, design->outputs[i].label.name, columns->outputs[i], columns->rows, NULL);
    return TT_OK;
}
