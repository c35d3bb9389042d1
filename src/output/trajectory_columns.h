/* A replay's rows, gathered into the columns that tt_options_on_trajectory promises. */
#ifndef TT_OUTPUT_TRAJECTORY_COLUMNS_H
#define TT_OUTPUT_TRAJECTORY_COLUMNS_H

#include "output/snapshot.h"

typedef struct tt_trajectory_columns {
    const tt_design *design;
    uint64_t member;
    size_t rows;
    double *varying; /* the member's inputs that vary */
    double *status, **outputs;
} tt_trajectory_columns;

tt_status tt_trajectory_columns_create(tt_trajectory_columns *columns, const tt_design *design,
                                       uint64_t most_rows, tt_arena *arena, tt_error *error);

/* A snapshot of the one member. */
void tt_trajectory_columns_add(tt_trajectory_columns *columns, const tt_snapshot *row);

tt_status tt_trajectory_columns_deliver(const tt_trajectory_columns *columns, tt_column_fn *take,
                                        void *context, tt_error *error);

#endif
