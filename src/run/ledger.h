/* The work that has been done: which members are finished, where those under way have got to, and
 * the accumulator of both. A worker's report, a checkpoint and a shard each hold a packed ledger.
 */
#ifndef TT_RUN_LEDGER_H
#define TT_RUN_LEDGER_H

#include "run/assignment.h"
#include "statistics/accumulator.h"

/* Members to run. If they have been begun they are one chunk, and `state` is its packed stint. */
typedef struct tt_task {
    tt_interval members;
    tt_text state;
} tt_task;

/* Start from {0}, and close it whatever has failed. */
typedef struct tt_ledger {
    const tt_assignment *assignment;
    tt_accumulator *accumulator;
    tt_task *entries; /* in order; those with no state are finished */
    size_t count;
} tt_ledger;

tt_status tt_ledger_open(tt_ledger *ledger, const tt_assignment *assignment, tt_error *error);
void tt_ledger_close(tt_ledger *ledger);

/* Takes the entry's state, even if it fails. It replaces any that were under way among its members.
 */
tt_status tt_ledger_enter(tt_ledger *ledger, tt_task entry, tt_error *error);

void tt_ledger_pack(const tt_ledger *ledger, tt_text *bytes);

/* After a failure the ledger is fit only to be closed. */
tt_status tt_ledger_absorb(tt_ledger *ledger, tt_reader *reader, tt_error *error);

/* For a ledger that has been packed, and goes on to record more for the same total. */
void tt_ledger_clear(tt_ledger *ledger);

uint64_t tt_ledger_finished(const tt_ledger *ledger);

#endif
