/* Checksums, against damage and mix-ups. They are stored, so they must never change. */
#ifndef TT_OUTPUT_JOURNAL_DIGEST_H
#define TT_OUTPUT_JOURNAL_DIGEST_H

#include "study/table.h"

uint64_t tt_digest(const void *bytes, size_t count, uint64_t seed);

/* Of every cell. That of no table is 0. */
tt_status tt_digest_table(const tt_table *table, uint64_t *digest, tt_error *error);

#endif
