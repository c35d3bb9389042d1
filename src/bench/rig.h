/* A case's members on a back end, in a run that goes on for as long as it is wanted. */
#ifndef TT_BENCH_RIG_H
#define TT_BENCH_RIG_H

#include "bench/cases.h"
#include "host/batch.h"

/* Every rig takes these before it is checked, timed or counted. */
enum {
    TT_FIRST_STEPS = 128
};

/* Start from zeros and a poll, and close it even if it fails to open. */
typedef struct tt_rig {
    tt_poll poll;
    tt_arena arena;
    tt_device_kernel *kernel;
    tt_batch *batch;
    size_t members;
    uint64_t steps; /* taken so far */
} tt_rig;

/* Takes the first steps, and reports. With 0 members it has enough to keep the back end busy. */
tt_status tt_rig_open(tt_rig *rig, const tt_case *which, const tt_target *target, size_t members,
                      tt_error *error);
void tt_rig_close(tt_rig *rig);

tt_status tt_rig_advance(tt_rig *rig, uint64_t steps, tt_error *error);

/* The members that have taken every step. */
tt_status tt_rig_count_live(tt_rig *rig, size_t *live, tt_error *error);

#endif
