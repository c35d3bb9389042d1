/* Results copied into the caller's arrays. */
#include "output/writer.h"

#include "support/suggest.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Columns are numbered: these two, then the model's inputs, then the outputs. */
enum {
    MEMBER,
    STATUS,
    FIRST_INPUT
};

typedef struct array_writer {
    tt_writer base;
    size_t first_output;
    size_t count;
    struct target {
        size_t column;
        double *values;
    } targets[];
} array_writer;

static const char *column_name(const tt_design *design, size_t column)
{
    if (column < FIRST_INPUT)
        return column == MEMBER ? "member" : "status";
    const size_t input = column - FIRST_INPUT;
    if (input < design->model->input_count)
        return design->model->inputs[input].label.name;
    return design->outputs[input - design->model->input_count].label.name;
}

static tt_status aim(const tt_design *design, const tt_collection *collection,
                     struct target *target, tt_error *error)
{
    if (collection->capacity < design->members)
        return tt_fail(error, TT_INPUT_ERROR,
                       "the array for '%s' holds %zu numbers, but there are %" PRIu64 " members",
                       collection->column, collection->capacity, design->members);
    tt_suggestion suggestion = {.typed = collection->column};
    for (size_t c = 0; c < FIRST_INPUT + design->model->input_count + design->column_count; c++) {
        if (strcmp(column_name(design, c), collection->column) == 0) {
            *target = (struct target){c, collection->values};
            return TT_OK;
        }
        tt_suggestion_offer(&suggestion, column_name(design, c));
    }
    return tt_fail(error, TT_INPUT_ERROR, "the results have no column '%s'; %s", collection->column,
                   tt_suggestion_hint(&suggestion));
}

static const double *snapshot_column(const array_writer *self, const tt_snapshot *snapshot,
                                     size_t column)
{
    if (column >= self->first_output)
        return snapshot->outputs[column - self->first_output];
    return column == STATUS ? snapshot->status : snapshot->inputs[column - FIRST_INPUT];
}

static tt_status copy_members(tt_writer *writer, const tt_snapshot *snapshot, tt_error *error)
{
    (void)error;
    const array_writer *self = (array_writer *)writer;
    for (size_t i = 0; i < self->count; i++) {
        const size_t column = self->targets[i].column;
        double *values = self->targets[i].values + snapshot->first;
        if (column == MEMBER)
            for (size_t k = 0; k < snapshot->count; k++)
                values[k] = (double)(snapshot->first + k);
        else
            memcpy(values, snapshot_column(self, snapshot, column),
                   snapshot->count * sizeof *values);
    }
    return TT_OK;
}

static void close_arrays(tt_writer *writer)
{
    free(writer);
}

tt_status tt_writer_open_arrays(const tt_collection *collections, size_t count,
                                const tt_design *design, tt_writer **writer, tt_error *error)
{
    array_writer *self = calloc(1, sizeof *self + count * sizeof self->targets[0]);
    if (!self)
        return tt_fail_memory(error);
    self->base = (tt_writer){copy_members, NULL, NULL, close_arrays};
    self->first_output = FIRST_INPUT + design->model->input_count;
    self->count = count;
    tt_status status = TT_OK;
    for (size_t i = 0; i < count && status == TT_OK; i++)
        status = aim(design, &collections[i], &self->targets[i], error);
    return tt_writer_hand_over(&self->base, status, writer);
}
