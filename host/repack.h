/* Keeps a batch's live members at its front, so that launches need not cover those that have ended.
 * A member's column of the state moves whole, so no result can tell. */
#ifndef TT_HOST_REPACK_H
#define TT_HOST_REPACK_H

#include "host/stepping.h"
#include "kernels/launch.h"
#include "support/bytes.h"

typedef struct tt_repacker {
    tt_precision precision;
    size_t active;  /* no member from this column on is live */
    void *statuses; /* for the caller to fill, with the first row of the state */
    /* Since the start. Each puts an ended member behind for good, so no member needs two. */
    tt_swap *swaps;
    size_t swap_count;
} tt_repacker;

/* Adds swaps, and returns how many: none, until enough members have ended to repay them. */
size_t tt_repacker_plan(tt_repacker *repacker);

void tt_repacker_pack(const tt_repacker *repacker, tt_text *bytes);

/* Into one whose members are all active, and as many. */
void tt_repacker_unpack(tt_repacker *repacker, tt_reader *reader);

/* Puts a row that is in the members' own order in that of the state's columns. */
void tt_repacker_apply(const tt_repacker *repacker, uint64_t *row);

/* Puts a row of outputs back in the members' own order. */
void tt_repacker_restore(const tt_repacker *repacker, double *row);

#endif
