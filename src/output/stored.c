#include "output/stored.h"

#include "output/grid.h"
#include "output/metadata.h"

#include <inttypes.h>
#include <stdlib.h>

tt_status tt_summary_load(const char *path, tt_summary **summary, tt_error *error)
{
    tt_dataset dataset = {0};
    tt_summary *found = NULL;
    tt_status status = tt_dataset_open(&dataset, path, error);
    if (status == TT_OK)
        status = tt_metadata_read(&dataset, &found, error);
    tt_dataset_close(&dataset);

    if (status == TT_OK)
        status = tt_summary_compose(found, error);
    if (status == TT_OK)
        *summary = found;
    else
        tt_summary_free(found);
    return status;
}

/* Reads the member's value of a variable that lies along one dimension. */
static void read_along(tt_dataset *dataset, const char *variable, nc_type type,
                       tt_dimension dimension, uint64_t member, void *value)
{
    tt_dataset_read(dataset, dataset->root, variable, type, dimension.length,
                    member / dimension.stride % dimension.length, 1, value);
}

/* The same for one that spans them all. */
static void read_at(tt_dataset *dataset, const tt_design *design, const char *variable,
                    uint64_t member, double *value)
{
    size_t corner[TT_MOST_DIMENSIONS] = {0};
    size_t extent[TT_MOST_DIMENSIONS] = {0};
    int id = 0, rank = 0;
    TT_NC(dataset, nc_inq_varid(dataset->root, variable, &id));
    TT_NC(dataset, nc_inq_varndims(dataset->root, id, &rank));
    if ((size_t)rank != tt_grid_rank(design) || rank > TT_MOST_DIMENSIONS)
        tt_dataset_note(dataset, NC_EBADDIM);
    else
        tt_grid_box(design, member, 1, corner, extent);
    TT_NC(dataset, nc_get_var1_double(dataset->root, id, corner, value));
}

/* Points and draws are read rather than made again, so they are the run's own in any version. */
static void read_inputs(tt_dataset *dataset, const tt_design *design, uint64_t member,
                        double *inputs)
{
    for (size_t i = 0; i < design->model->input_count; i++)
        inputs[i] = design->values[i].constant;
    for (size_t i = 0; i < design->input_columns; i++) {
        const char *name = tt_varying_label(design, i)->name;
        if (tt_spans_grid(design, i))
            read_at(dataset, design, name, member, &inputs[design->varying[i]]);
        else
            read_along(dataset, name, NC_DOUBLE,
                       tt_grid_dimension(design, tt_grid_dimension_of(design, i)), member,
                       &inputs[design->varying[i]]);
    }
}

/* The table's text columns are the file's variables of strings. */
static tt_status read_text_cells(tt_dataset *dataset, tt_design *design, uint64_t member,
                                 tt_error *error)
{
    const tt_dimension rows = tt_grid_dimension(design, tt_grid_row_dimension(design));
    int count = 0;
    TT_NC(dataset, nc_inq_nvars(dataset->root, &count));
    for (int variable = 0; variable < count; variable++) {
        char name[NC_MAX_NAME + 1] = "";
        nc_type type = NC_NAT;
        TT_NC(dataset, nc_inq_var(dataset->root, variable, name, &type, NULL, NULL, NULL));
        if (type != NC_STRING)
            continue;
        char *cell = NULL;
        read_along(dataset, name, NC_STRING, rows, member, &cell);
        TT_TRY(tt_dataset_check_read(dataset, error));
        const tt_status status = tt_table_add_text(design->table, name, cell ? cell : "", error);
        nc_free_string(1, &cell);
        TT_TRY(status);
    }
    return TT_OK;
}

static tt_status read_member(tt_dataset *dataset, const char *path, uint64_t member,
                             tt_stored_member *stored, tt_error *error)
{
    TT_TRY(tt_dataset_open(dataset, path, error));
    TT_TRY(tt_metadata_read(dataset, &stored->summary, error));
    tt_design *design = stored->summary->design;
    if (stored->summary->shard.count > 0)
        return tt_fail_at(error, (tt_place){.file = path},
                          "it is a shard; merge the shards first, or replay from the study");
    if (member >= design->members)
        return tt_fail_at(error, (tt_place){.file = path},
                          "there is no member %" PRIu64 "; members are numbered 0 to %" PRIu64,
                          member, design->members - 1);
    stored->inputs = calloc(design->model->input_count, sizeof *stored->inputs);
    if (!stored->inputs)
        return tt_fail_memory(error);
    read_inputs(dataset, design, member, stored->inputs);
    if (design->table)
        TT_TRY(read_text_cells(dataset, design, member, error));
    return tt_dataset_check_read(dataset, error);
}

tt_status tt_stored_member_read(const char *path, uint64_t member, tt_stored_member *stored,
                                tt_error *error)
{
    *stored = (tt_stored_member){0};
    tt_dataset dataset = {0};
    const tt_status status = read_member(&dataset, path, member, stored, error);
    tt_dataset_close(&dataset);
    if (status != TT_OK)
        tt_stored_member_free(stored);
    return status;
}

void tt_stored_member_free(tt_stored_member *stored)
{
    tt_summary_free(stored->summary);
    free(stored->inputs);
    *stored = (tt_stored_member){0};
}
