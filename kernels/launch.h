/* What the host and a kernel agree on.
 *
 * A kernel works on three buffers: inputs, carried state and outputs. Each is a table with a row
 * for each quantity and a column for each member. An input or output is a `wide` number: one row of
 * doubles, or in single precision two rows of floats that the host splits and adds. */
#ifndef TT_KERNELS_LAUNCH_H
#define TT_KERNELS_LAUNCH_H

#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
typedef ulong tt_u64;
#else
#include <stdint.h>
typedef uint64_t tt_u64;
#endif

/* Raised whenever a change alters the bits of any result, so that replays can warn. */
#define TT_ARITHMETIC_VERSION 1

/* Integers only, so that the layout is the same in both precisions. */
typedef struct tt_launch {
    tt_u64 stride;      /* from one row of a buffer to the next */
    tt_u64 step;        /* steps already taken */
    tt_u64 last_step;   /* advance: the step to end on */
    tt_u64 check_every; /* advance: steps between energy checks */
    tt_u64 side_step;   /* report: how far past `step` to look, in units of 1 / TT_WHOLE_STEP */
    tt_u64 extremes;    /* a bit for each quantity whose min and max are recorded */
    tt_u64 moments;     /* a bit for each quantity whose mean and deviation are recorded */
} tt_launch;

#define TT_WHOLE_STEP ((tt_u64)1 << 62)

/* The values of tt_member_status. */
enum {
    TT_FATE_OK,
    TT_FATE_STOPPED,
    TT_FATE_INVALID,
    TT_FATE_DIVERGED,
    TT_FATE_UNRESOLVED,
    TT_FATES
};

/* Inputs: the step's length, then the model's inputs. */
enum {
    TT_IN_STEP,
    TT_IN_MODEL
};

/* Outputs: these, the model's quantities, and then for each quantity in turn a min and a max if it
 * is in `extremes`, and a mean and a deviation if it is in `moments`. */
enum {
    TT_OUT_STATUS,
    TT_OUT_STEPS,
    TT_OUT_ENERGY_ERROR,
    TT_OUT_MODEL
};

/* Carried state: the method's rows, then this many for each bit of `extremes` and of `moments`. */
enum {
    TT_EXTREMES_ROWS = 4,
    TT_MOMENTS_ROWS = 7
};

/* In one member's step of peak.h. */
enum {
    TT_PEAK_FLOPS = 384
};

#endif
