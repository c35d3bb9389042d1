#include "output/journal/shard.h"

#include "output/journal/digest.h"
#include "output/metadata.h"
#include "output/statistics_groups.h"

#include <stdlib.h>
#include <string.h>

static const tt_label row_labels[TT_ROW_KINDS] = {{"members", "", "members' rows"},
                                                  {"points", "", "trajectories' rows"}};
static const tt_label progress_label = {"ledger", "", "statistics to be merged, and a checksum"};

/* Rows on their way between a journal and a shard. Each variable has one spare value at its end,
 * since netCDF has no fixed dimension of length 0. */
typedef struct transfer {
    tt_dataset *dataset;
    int group;
    const tt_journal *journal;
    tt_interval members;
    int variables[TT_ROW_KINDS];
} transfer;

static size_t words_before(const transfer *t, tt_row_kind kind, uint64_t row)
{
    const tt_design *design = t->journal->design;
    return (row - tt_rows_of_members(design, t->journal->plan, kind, t->members).first) *
           tt_row_width(design, kind);
}

static size_t variable_length(const transfer *t, tt_row_kind kind)
{
    return 1 + words_before(
                   t, kind,
                   tt_rows_of_members(t->journal->design, t->journal->plan, kind, t->members).end);
}

/* ---- Writing ---- */

static int define_vector(const transfer *t, const tt_label *label, nc_type type, size_t length)
{
    char name[NC_MAX_NAME];
    snprintf(name, sizeof name, "%s_index", label->name);
    const int dimension = tt_dataset_dimension(t->dataset, t->group, name, length);
    return tt_dataset_define(t->dataset, t->group, label, type, 1, &dimension);
}

static tt_status put_rows(void *context, const tt_row_block *rows, tt_error *error)
{
    const transfer *t = context;
    const size_t first = words_before(t, rows->kind, rows->first);
    const size_t count = rows->length * tt_row_width(t->journal->design, rows->kind);
    TT_TRY(tt_journal_get(t->journal, rows, error));
    TT_NC(t->dataset,
          nc_put_vara(t->group, t->variables[rows->kind], &first, &count, rows->numbers));
    return tt_dataset_check_written(t->dataset, error);
}

static void put_progress(const transfer *t, const tt_text *progress)
{
    const uint64_t sum = tt_digest(progress->data, progress->length, t->journal->fingerprint);
    const int id = define_vector(t, &progress_label, NC_UBYTE, progress->length + sizeof sum);
    TT_NC(t->dataset, nc_put_vara(t->group, id, &(size_t){0}, &progress->length, progress->data));
    TT_NC(t->dataset, nc_put_vara(t->group, id, &progress->length, &(size_t){sizeof sum}, &sum));
}

static tt_status fill(transfer *t, const tt_summary *summary, const tt_text *progress,
                      tt_error *error)
{
    const tt_design *design = summary->design;
    const tt_plan *plan = &summary->plan;
    tt_text study = {0};
    tt_design_write(design, plan, &study);
    tt_dataset_note(t->dataset, study.failed || progress->failed ? NC_ENOMEM : NC_NOERR);
    tt_metadata_put_design(t->dataset, design, plan, study.data ? study.data : "");
    tt_text_free(&study);
    tt_metadata_put_summary(t->dataset, summary);

    t->group = tt_dataset_group(t->dataset, t->dataset->root, "shard");
    for (tt_row_kind kind = 0; kind < TT_ROW_KINDS; kind++)
        t->variables[kind] =
            define_vector(t, &row_labels[kind], NC_UINT64, variable_length(t, kind));
    put_progress(t, progress);
    TT_TRY(tt_rows_walk(design, plan, t->members, put_rows, t, error));
    if (design->table && summary->shard.index == 0)
        TT_TRY(tt_shard_put_table(t->dataset, t->group, design->table, error));
    return tt_dataset_complete(t->dataset, error);
}

tt_status tt_shard_create(tt_shard_file *file, const char *path, bool force,
                          const tt_design *design, const tt_plan *plan, tt_interval members,
                          tt_error *error)
{
    TT_TRY(tt_staged_open(&file->staged, path, force, design, error));
    const double bytes =
        tt_journal_bytes(design, plan, members) + 2 * tt_statistics_bytes(design, plan);
    return tt_dataset_create(&file->dataset, &file->staged, bytes, error);
}

tt_status tt_shard_finish(tt_shard_file *file, const tt_summary *summary, const tt_journal *journal,
                          const tt_text *progress, tt_error *error)
{
    transfer t = {&file->dataset, .journal = journal, .members = journal->members};
    TT_TRY(fill(&t, summary, progress, error));
    return tt_staged_publish(&file->staged, 1, error);
}

void tt_shard_close(tt_shard_file *file)
{
    tt_dataset_close(&file->dataset);
    tt_staged_discard(&file->staged);
}

/* ---- Reading ---- */

static tt_status get_rows(void *context, const tt_row_block *rows, tt_error *error)
{
    const transfer *t = context;
    const tt_design *design = t->journal->design;
    tt_dataset_read(t->dataset, t->group, row_labels[rows->kind].name, NC_UINT64,
                    variable_length(t, rows->kind), words_before(t, rows->kind, rows->first),
                    rows->length * tt_row_width(design, rows->kind), rows->numbers);
    if (!tt_row_block_is_intact(rows, design, t->journal->fingerprint))
        tt_dataset_note(t->dataset, NC_EINVAL);
    TT_TRY(tt_dataset_check_read(t->dataset, error));
    return tt_journal_put(t->journal, rows, error);
}

static void get_progress(const transfer *t, tt_text *progress)
{
    int dimension = 0;
    size_t length = 0;
    TT_NC(t->dataset, nc_inq_dimid(t->group, "ledger_index", &dimension));
    TT_NC(t->dataset, nc_inq_dimlen(t->group, dimension, &length));
    TT_NC(t->dataset, length > sizeof(uint64_t) ? NC_NOERR : NC_EDIMSIZE);
    char *bytes = t->dataset->code == NC_NOERR ? calloc(length, 1) : NULL;
    if (!bytes) {
        tt_dataset_note(t->dataset, NC_ENOMEM);
        return;
    }
    tt_dataset_read_whole(t->dataset, t->group, progress_label.name, NC_UBYTE, length, bytes);
    *progress = (tt_text){bytes, length - sizeof(uint64_t), .capacity = length};
    const uint64_t sum = tt_digest(bytes, progress->length, t->journal->fingerprint);
    TT_NC(t->dataset,
          memcmp(bytes + progress->length, &sum, sizeof sum) == 0 ? NC_NOERR : NC_EINVAL);
}

static tt_status open_group(tt_dataset *dataset, const char *path, int *group, tt_error *error)
{
    TT_TRY(tt_dataset_open(dataset, path, error));
    TT_NC(dataset, nc_inq_grp_ncid(dataset->root, "shard", group));
    return tt_dataset_check_read(dataset, error);
}

tt_status tt_shard_read(const char *path, tt_interval members, const tt_journal *journal,
                        tt_text *progress, tt_error *error)
{
    tt_dataset dataset = {0};
    transfer t = {&dataset, .journal = journal, .members = members};
    tt_status status = open_group(&dataset, path, &t.group, error);
    if (status == TT_OK) {
        get_progress(&t, progress);
        status = tt_dataset_check_read(&dataset, error);
    }
    if (status == TT_OK)
        status = tt_rows_walk(journal->design, journal->plan, members, get_rows, &t, error);
    tt_dataset_close(&dataset);
    return status;
}

tt_status tt_shard_read_table(const char *path, tt_design *design, tt_error *error)
{
    tt_dataset dataset = {0};
    int group = 0;
    tt_status status = open_group(&dataset, path, &group, error);
    if (status == TT_OK)
        status = tt_shard_get_table(&dataset, group, &design->table, error);
    tt_dataset_close(&dataset);
    return status;
}
