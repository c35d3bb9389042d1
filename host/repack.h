/* Keeps the members that have work to do at the front of a batch, so that its lanes stay busy.
 * A member's column of the state moves whole, so no result can tell. */
#ifndef TT_HOST_REPACK_H
#define TT_HOST_REPACK_H

#include "host/stepping.h"
#include "kernels/launch.h"
#include "support/bytes.h"

typedef struct tt_repacker {
    tt_precision precision;
    size_t count;
    size_t active; /* no member from this column on has work to do */
    /* For the caller to fill, with those rows of the state. The second may be NULL. */
    void *statuses, *shortfalls;
    double mean_shortfall; /* over all the members */
    bool moved;
    uint32_t *members; /* in each column, once any has moved */
    tt_swap *swaps;    /* the latest */
    void *scratch;     /* 8 bytes for each member */
} tt_repacker;

void tt_repacker_start(tt_repacker *repacker, size_t count);

/* Fills the swaps, and returns how many: none, until enough members are idle to repay them. */
size_t tt_repacker_plan(tt_repacker *repacker);

static inline size_t tt_member_in(const tt_repacker *repacker, size_t column)
{
    return repacker->moved && column < repacker->count ? repacker->members[column] : column;
}

void tt_repacker_pack(const tt_repacker *repacker, tt_text *bytes);

/* Into one that has just been started with as many members. */
void tt_repacker_unpack(tt_repacker *repacker, tt_reader *reader);

/* Puts a row of outputs back in the members' own order. */
void tt_repacker_restore(const tt_repacker *repacker, double *row);

#endif
