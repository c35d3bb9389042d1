/* What the host and a kernel agree on.
 *
 * A kernel works on three buffers: inputs, carried state and outputs. Each is a table with a row
 * for each quantity and a column for each member. An input or output is a `wide` number: one row of
 * doubles, or in single precision two rows of floats that the host splits and adds.
 *
 * The first row of the state is the member's status. Columns of the state may change places between
 * launches. */
#ifndef TT_KERNELS_LAUNCH_H
#define TT_KERNELS_LAUNCH_H

#include "kernels/program.h"

/* Raised whenever a change alters the bits of any result, so that replays can warn. */
#define TT_ARITHMETIC_VERSION 4

/* Integers only, so that the layout is the same in both precisions. */
typedef struct tt_launch {
    tt_u64 stride;      /* from one row of a buffer to the next */
    tt_u64 steps;       /* in the whole run */
    tt_u64 step;        /* steps already taken */
    tt_u64 last_step;   /* advance: the step to end on */
    tt_u64 check_every; /* advance: steps between energy checks */
    tt_u64 side_step;   /* report: how far past `step` to look, in units of 1 / TT_WHOLE_STEP */
    tt_u64 watched;     /* whether to heed the program */
} tt_launch;

#define TT_WHOLE_STEP ((tt_u64)1 << 62)

/* The values of tt_member_status. */
enum {
    TT_STATUS_OK,
    TT_STATUS_STOPPED,
    TT_STATUS_INVALID,
    TT_STATUS_DIVERGED,
    TT_STATUS_UNRESOLVED,
    TT_STATUSES
};

#define TT_HAS_FAILED(status) ((int)(status) >= TT_STATUS_INVALID)

/* Inputs: the step's length, then the model's inputs. */
enum {
    TT_IN_STEP,
    TT_IN_MODEL
};

/* Outputs: these, the model's quantities, and then the program's records. */
enum {
    TT_OUT_STATUS,
    TT_OUT_STEPS,
    TT_OUT_FRACTION, /* of one more step */
    TT_OUT_ENERGY_ERROR,
    TT_OUT_MODEL
};

/* Where one of a study's columns comes from. TT_OUT_STEPS stands for the time. */
typedef struct tt_column_source {
    tt_u64 output;
    /* For the mean rate of that output, the output that is its rate, and the model's input that is
     * its start value. Otherwise both are 0. */
    tt_u64 rate, start;
} tt_column_source;

/* In one member's step of peak.h. */
enum {
    TT_PEAK_FLOPS = 384
};

#endif
