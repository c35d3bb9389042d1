/* A shard's file: a result's attributes and statistics, and in place of its members the group
 * `shard`, with its journal's rows and its packed progress. Shard 0 also carries the study's table,
 * so that a merge needs no other file. */
#ifndef TT_OUTPUT_JOURNAL_SHARD_H
#define TT_OUTPUT_JOURNAL_SHARD_H

#include "output/dataset.h"
#include "output/journal/journal.h"
#include "output/summary.h"

/* Start from {0}, and close it whatever has failed. */
typedef struct tt_shard_file {
    tt_staged staged;
    tt_dataset dataset;
} tt_shard_file;

/* Refuses at once what tt_writer_open_file would. */
tt_status tt_shard_create(tt_shard_file *file, const char *path, bool force,
                          const tt_design *design, const tt_plan *plan, tt_interval members,
                          tt_error *error);

/* Fills it, and puts it in place. */
tt_status tt_shard_finish(tt_shard_file *file, const tt_summary *summary, const tt_journal *journal,
                          const tt_text *progress, tt_error *error);

void tt_shard_close(tt_shard_file *file);

/* Gives a design that was restored from shard 0 the cells of its table. */
tt_status tt_shard_read_table(const char *path, tt_design *design, tt_error *error);

/* Copies the rows of its members to the journal, and gives its progress. */
tt_status tt_shard_read(const char *path, tt_interval members, const tt_journal *journal,
                        tt_text *progress, tt_error *error);

/* A study's table inside a shard. */

tt_status tt_shard_put_table(tt_dataset *dataset, int group, const tt_table *table,
                             tt_error *error);

/* Replaces a table that is only a shape. */
tt_status tt_shard_get_table(tt_dataset *dataset, int group, tt_table **table, tt_error *error);

#endif
