/* A study's table inside a shard. */
#ifndef TT_OUTPUT_JOURNAL_SHARD_TABLE_H
#define TT_OUTPUT_JOURNAL_SHARD_TABLE_H

#include "output/dataset.h"

tt_status tt_shard_put_table(tt_dataset *dataset, int group, const tt_table *table,
                             tt_error *error);

/* Replaces a table that is only a shape. */
tt_status tt_shard_get_table(tt_dataset *dataset, int group, tt_table **table, tt_error *error);

#endif
