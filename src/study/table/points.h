/* A curve's points from a file, as the list that a model would give under `points`. Each has the
 * place of its line, so that the model's reader can point at a fault. */
#ifndef TT_STUDY_TABLE_POINTS_H
#define TT_STUDY_TABLE_POINTS_H

#include "study/table.h"
#include "support/arena.h"
#include "support/yaml_node.h"

/* Start from {.arena = arena, .list = an empty list}. */
typedef struct tt_points {
    tt_arena *arena;
    tt_node *list, *last;
    size_t count;
} tt_points;

/* Of the request they use the path, where it is named, and the format. */
tt_status tt_points_from_csv(const tt_table_request *request, tt_points *points, tt_error *error);
tt_status tt_points_from_rasp(const tt_table_request *request, tt_points *points, tt_error *error);

/* For those two. */
tt_status tt_points_add(tt_points *points, const double *numbers, size_t count, tt_place place,
                        tt_error *error);

#endif
