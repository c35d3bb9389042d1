/* Whoever gives a worker its tasks and takes its results: the coordinator, or a link to it. */
#ifndef TT_RUN_EMPLOYER_H
#define TT_RUN_EMPLOYER_H

#include "run/ledger.h"

#include <stdatomic.h>

typedef struct tt_employer tt_employer;

struct tt_employer {
    /* About `wanted` members, or none if there is no more to do. The caller frees the state. */
    tt_status (*take)(tt_employer *employer, uint64_t wanted, tt_task *task, tt_error *error);
    /* Rows may be put more than once, and count for nothing until a report covers them. */
    tt_status (*put)(tt_employer *employer, const tt_rows *rows, tt_error *error);
    /* The packed ledger of all that has been done since the last report. */
    tt_status (*report)(tt_employer *employer, tt_reader *ledger, tt_error *error);
    atomic_bool stopping; /* a worker should report, and leave */
};

#endif
