#include "output/stored.h"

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

static tt_status read_text_cells(tt_dataset *dataset, tt_design *design, uint64_t member,
                                 tt_error *error)
{
    const char **names = NULL;
    size_t count = 0;
    tt_status status = tt_result_text_names(dataset, &names, &count, error);
    for (size_t i = 0; i < count && status == TT_OK; i++) {
        tt_text cell = {0};
        status = tt_result_text(dataset, design, names[i], member, &cell, error);
        if (status == TT_OK)
            status = tt_table_add_text(design->table, names[i], cell.data ? cell.data : "", error);
        tt_text_free(&cell);
    }
    return status;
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
    for (size_t i = 0; i < design->model->input_count; i++)
        tt_result_input(dataset, design, i, member, 1, &stored->inputs[i]);
    if (tt_has_rows(design))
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
