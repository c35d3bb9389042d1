/* What a monitor is to do for one study: its records, its events and the switches of its model.
 *
 * A monitor keeps its numbers in registers, which are the rows of the state after the method's. All
 * that depends on the user's expressions is in routines, which read registers and write others. A
 * routine is compiled with the kernel or interpreted, to the same bits. */
#ifndef TT_KERNELS_PROGRAM_H
#define TT_KERNELS_PROGRAM_H

#include "kernels/integers.h"

enum {
    TT_MOST_RECORDS = 256,
    TT_MOST_SIGNALS = 4 * TT_MOST_RECORDS, /* with the hidden ones, for a derivative of each */
    TT_MOST_TRIGGERS = 512 + 2 * 64 + 2,   /* switches, events and timers, discard and stop */
    TT_MOST_SAMPLED = 2 * (512 + 2) /* the state, the energy and the time, each with its rate */
};

/* The registers of every program. Fractions are of the step that the member is about to take. */
enum {
    TT_STEP_LENGTH, /* the longest, for an adaptive method; negative in a backward run */
    TT_FIRST_TIME,  /* the time of the start */
    TT_FIRST_TIME_LOW,
    TT_RECORDED_FROM, /* the clock at which the records began; -1 to have them begin again */
    TT_EPSILON,       /* of the precision */
    TT_NOW,           /* the time of the sample */
    TT_SPAN,          /* from the earlier sample to this one, in seconds */
    TT_SHIFT,         /* how far equal steps lie off their first grid, since a restart; below 1 */
    TT_FRESH,        /* 1 until the records have followed a whole step from where they last began */
    TT_PROBE_FAILED, /* NaN if the last probe failed, and otherwise 0 */
    TT_NEAREST,      /* below 0 if the bounds show that no trigger is reached within the span */
    TT_HOLD,         /* a tt_hold */
    TT_FAILURE,      /* the status of a member that cannot finish the step that is being searched */
    TT_SEARCHED,     /* the fraction that has been searched; or at which the member stopped */
    TT_WIDTH_TO_TRY, /* the fraction to test next */
    TT_TESTS,        /* made since the last crossing */
    TT_CROSSINGS,    /* within this step */
    TT_ACTING,       /* 1 for the members that an action is for */
    TT_BY_MOTION,    /* 1 if the motion made the crossing, and not an event */
    TT_CAUSE,        /* a tt_cause */
    TT_PLACE,        /* the member's column among the outputs, which repacking does not move */
    TT_QUANTITY_REGISTERS /* then the quantities, and then a copy from the end of the step */
};

/* Why a member takes no step for now. */
typedef enum tt_hold {
    TT_FREE,
    TT_IN_DOUBT, /* its next step has to be searched */
    TT_ON_TIME   /* nothing more happens to it before the launch's time */
} tt_hold;

/* Why the monitor has made a member unresolved. */
typedef enum tt_cause {
    TT_NO_CAUSE,
    TT_PILE_UP,         /* of one event's firings: Zeno behaviour */
    TT_SLIDING,         /* the same, of a switch */
    TT_ENDLESS_CHAIN,   /* events set each other off at one time */
    TT_CROWDED_STEP,    /* more crossings than a step, or an adaptive run, may have */
    TT_UNDECIDED,       /* the bounds cannot tell whether a condition is met */
    TT_IMPASSABLE_JUMP, /* in a body's potential with its position, or in a momentum with a velocity
                         */
    TT_CAUSES
} tt_cause;

/* Each record's registers begin with these. */
enum {
    TT_RECORD_NEXT,   /* at the end of the step */
    TT_RECORD_PROBED, /* at a probe */
    TT_RECORD_REGISTERS = 15
};

/* Each trigger's registers. Its event function is above 0 where its condition holds. */
enum {
    TT_VALUE,         /* of the event function */
    TT_EARLIER_VALUE, /* at the earlier sample */
    TT_TRUTH,         /* of the condition */
    TT_NOISE,         /* the value's rounding */
    TT_RATE,
    TT_EARLIER_RATE,
    TT_LEAST_VALUE, /* bounds over the span */
    TT_MOST_VALUE,
    TT_LEAST_RATE,
    TT_MOST_RATE,
    TT_PENDING,  /* 1 if it has been crossed, and has yet to act */
    TT_APPROACH, /* the rate at which it was crossed */
    TT_CROSSED_AT,
    TT_STREAK, /* of crossings with no time between them */
    TT_TRIGGER_REGISTERS
};

typedef enum tt_routine {
    TT_BEGIN,    /* the discrete variables, from the inputs */
    TT_PREPARE,  /* what is constant until one of them changes */
    TT_FOLLOW,   /* after a step: each record's NEXT, each trigger's VALUE, and NEAREST */
    TT_PROBE,    /* each record's PROBED */
    TT_BOUND,    /* after FOLLOW: each trigger's TRUTH, NOISE and bounds */
    TT_TANGENTS, /* each trigger's VALUE, TRUTH, NOISE, RATE and EARLIER_RATE */
    /* These five are empty unless there are tangent vectors. monitor/tangents.h runs them. */
    TT_SEED,          /* the tangents at the start */
    TT_ENTER,         /* before the actions at a crossing: how its time varies */
    TT_LEAVE,         /* after them: the tangents at a fixed time again */
    TT_PEAK,          /* on each side of a peak in turn: its variations */
    TT_DIFFERENTIATE, /* the derivatives that are reported */
    TT_FLIP,          /* the action of all the switches that are pending */
    TT_FIRST_ACTION   /* of the other triggers, in their order */
} tt_routine;

typedef enum tt_record_kind {
    TT_RECORD_MIN,
    TT_RECORD_MAX,
    TT_RECORD_MEAN,
    TT_RECORD_STD
} tt_record_kind;

/* It is small, since a device has little constant memory. */
typedef struct tt_record {
    short kind;
    short saved_state; /* of a min or a max: which copy of the state holds its next peak */
    short plain;       /* whether it is just one of the model's quantities, and a smooth one */
    int quantity;      /* if so, which */
    short hidden; /* it only serves a derivative, so it is not reported and can fail no member */
    /* 0; or the registers of the best peak so far and of the latest: each a value, and then its
     * variation in each direction. */
    int peaks;
} tt_record;

/* A condition that is watched. A switch acts whenever it changes, and an event as it turns true. */
typedef struct tt_trigger {
    int side;     /* the register that holds what the condition last was */
    int restarts; /* its action changes the motion, so the method must start again */
    int stops;
    int at_once;    /* it fires if it holds at the start */
    int timed;      /* it waits for a time, which its action moves on */
    int count;      /* the register of its firings so far */
    int saves;      /* so many of them */
    int first_save; /* the first output of those, among the program's */
} tt_trigger;

/* Registers and counts that the routines have settled. */
typedef struct tt_program {
    tt_u64 wanted; /* a bit for each quantity that routines follow; the top one is for all from
                      there */
    int inputs;    /* the model's, which the discrete variables follow */
    int discretes, discrete_count;
    int records, record_count, saved_state_count;
    int triggers, switch_count, trigger_count; /* the switches come first */
    int earlier, sampled_count; /* `sampled` lists the registers of which these are copies */
    int register_count;         /* which the saved states follow */
    int state_count;            /* of the model's quantities */
    int saved_outputs;          /* for firings */
    int plain;                  /* whether it has only plain records, and no triggers */
    int stretches; /* whether it can follow many steps at once, as monitor/stretch.h does */
    int timed;     /* whether a routine follows the time */
    int tangents;  /* for each direction, the variations of the moving parts and the VARIED ones */
    int samples_tangents; /* whether a record reads those */
    int exponents;        /* where they are reported, and then MEGNO */
    int counting;         /* the register that is 0 while the motion is discarded; or 0 if none */
    int curves; /* the first of the registers that have their address; or 0 if there are none */
    int sampled[TT_MOST_SAMPLED], sampled_as_rate[TT_MOST_SAMPLED];
    tt_record record[TT_MOST_SIGNALS];
    tt_trigger trigger[TT_MOST_TRIGGERS];
} tt_program;

#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
typedef int tt_program_ref; /* unused, since a device compiles every program */
#else
struct tt_routines;

/* Carries out a routine for the members of one block. */
typedef void tt_interpreter(const struct tt_routines *routines, int routine, void *registers,
                            tt_u64 stride, int members);

/* For a kernel that has no program compiled into it. */
typedef struct tt_program_ref {
    const tt_program *program;
    const struct tt_routines *routines;
    tt_interpreter *interpret;
} tt_program_ref;
#endif

#endif
