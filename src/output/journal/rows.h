/* Results in the form in which they pass between ranks, and lie in journals and shards.
 *
 * There are two tables, with rows of fixed width. A member's row is its status and its outputs. A
 * point's row is the quantities of one saved member at one save time. Each ends in a checksum of
 * its numbers, its place and the run's fingerprint. */
#ifndef TT_OUTPUT_JOURNAL_ROWS_H
#define TT_OUTPUT_JOURNAL_ROWS_H

#include "study/plan.h"

typedef enum tt_row_kind {
    TT_MEMBER_ROWS,
    TT_POINT_ROWS, /* by saved member, and then by time */
    TT_ROW_KINDS
} tt_row_kind;

typedef struct tt_interval {
    uint64_t first, end;
} tt_interval;

/* Runs of `length` consecutive rows, which start `stride` rows apart in their table. */
typedef struct tt_row_block {
    tt_row_kind kind;
    uint64_t first;
    size_t length;
    size_t runs;
    uint64_t stride;
    double *numbers; /* row after row, with no gaps */
} tt_row_block;

/* In numbers, the checksum among them. */
size_t tt_row_width(const tt_design *design, tt_row_kind kind);

/* The indices for tt_saved_member of those among some members. */
tt_interval tt_saved_among(const tt_save *save, tt_interval members);

tt_interval tt_rows_of_members(const tt_design *design, const tt_plan *plan, tt_row_kind kind,
                               tt_interval members);

void tt_row_block_seal(const tt_row_block *rows, const tt_design *design, uint64_t fingerprint);
bool tt_row_block_is_intact(const tt_row_block *rows, const tt_design *design,
                            uint64_t fingerprint);

typedef tt_status tt_row_block_fn(void *context, const tt_row_block *rows, tt_error *error);

/* Visits all the rows of some members, a few thousand at a time, with room for their numbers. */
tt_status tt_rows_walk(const tt_design *design, const tt_plan *plan, tt_interval members,
                       tt_row_block_fn *visit, void *context, tt_error *error);

#endif
