/* A case's members on a back end, in a run that goes on for as long as it is wanted. */
#ifndef TT_BENCH_WORKLOAD_H
#define TT_BENCH_WORKLOAD_H

#include "bench/cases.h"
#include "host/batch.h"
#include "model/formula/formula.h"

/* Every workload takes these before it is checked, timed or counted. */
enum {
    TT_FIRST_STEPS = 128
};

/* Start from zeros and a poll, and close it even if it fails to open. */
typedef struct tt_workload {
    tt_poll poll;
    tt_arena arena;
    tt_system system;
    tt_formulas formulas;
    const tt_routines *routines; /* or NULL */
    tt_compiled_kernel *kernel;
    tt_batch *batch;
    size_t members;
    uint64_t steps; /* taken so far */
} tt_workload;

/* Takes the first steps, and reports. With 0 members it has enough to keep the back end busy. */
tt_status tt_workload_open(tt_workload *workload, const tt_case *which, const tt_target *target,
                           size_t members, tt_error *error);
void tt_workload_close(tt_workload *workload);

tt_status tt_workload_advance(tt_workload *workload, uint64_t steps, tt_error *error);

/* The members that have taken every step. */
tt_status tt_workload_count_live(tt_workload *workload, size_t *live, tt_error *error);

#endif
