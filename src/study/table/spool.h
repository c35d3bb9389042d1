/* Bytes that are written once and then read at random, in flat memory. */
#ifndef TT_STUDY_TABLE_SPOOL_H
#define TT_STUDY_TABLE_SPOOL_H

#include "support/text.h"

/* Start from {0}. A small spool stays in memory; a large one goes to a file in TMPDIR that has no
 * name, so that nothing is left behind however the process ends. */
typedef struct tt_spool {
    bool on_disk;
    int file;
    tt_text pending;
    uint64_t size;
} tt_spool;

tt_status tt_spool_add(tt_spool *spool, const void *bytes, size_t count, tt_error *error);

/* Comes between the last addition and the first read. */
tt_status tt_spool_finish(tt_spool *spool, tt_error *error);

/* May be called from several threads at once. */
tt_status tt_spool_read(const tt_spool *spool, uint64_t offset, void *bytes, size_t count,
                        tt_error *error);

void tt_spool_free(tt_spool *spool);

#endif
