/* The ever finer runs by which a member may be verified, and the rules for passing among them.
 *
 * A level's run is checked against a twin. Level 0 is the plan. Levels follow whose run or twin is
 * adaptive; and then, for members that those fail, the plan's equal steps made ever finer. */
#ifndef TT_ANALYSIS_VERIFY_LEVELS_H
#define TT_ANALYSIS_VERIFY_LEVELS_H

#include "study/plan.h"

enum {
    TT_MOST_VERIFYING_LEVELS = 20,
    TT_NO_LEVEL = TT_MOST_VERIFYING_LEVELS
};

/* The factor from a difference to an error, where the runs need not converge at their order. */
#define TT_CAUTIOUS_FACTOR 4.0
/* The steps of a member that is verified at level 0, over those of its own run. */
#define TT_VERIFIED_RUNS 1.8
/* A failure that a shorter step moves by less than this share of its time belongs to the motion. */
#define TT_SAME_TIME 0.01

typedef enum tt_verifying {
    /* A member that fails its check is run again more finely, and takes that result. */
    TT_REFINING,
    /* Every member keeps the plan's result. Finer runs, in double precision, show its error. */
    TT_MEASURING
} tt_verifying;

typedef struct tt_level {
    tt_plan plan, twin; /* a twin of no steps is none */
    double factor;      /* from their difference to the estimate of the plan's error */
    int bits;           /* of its control; for equal steps, what they are taken to be worth */
    size_t checks;      /* how many times the two are compared, the last at the end */
} tt_level;

typedef struct tt_levels {
    tt_level of[TT_MOST_VERIFYING_LEVELS];
    size_t count;
    size_t first_equal; /* the first after level 0 with no adaptive run; or the count */
} tt_levels;

void tt_levels_plan(const tt_design *design, const tt_plan *plan, tt_verifying mode,
                    tt_levels *levels);

/* Of the first adaptive run that measures a plan's error. */
tt_step_control tt_reference_control(const tt_design *design, const tt_plan *plan);

/* About twice as many, but sharing no factor. Steps that nest would all put a jump in the loads at
 * the same wrong time, and so agree. */
static inline uint64_t tt_finer_steps(uint64_t steps)
{
    return 2 * steps + 1 + steps % 2;
}

/* By how much the error of a run exceeds its difference from one with twice the steps. */
static inline double tt_richardson_factor(const tt_method *method)
{
    return 1 + 1 / (double)((1 << method->order) - 1);
}

/* These give the level to try next, or TT_NO_LEVEL if none would do. */

/* For a member whose estimate is so many times what is wanted. */
size_t tt_level_after_excess(const tt_levels *levels, size_t level, double excess);

/* How a run and its twin came apart. Times are shares of the member's own. */
typedef struct tt_parting {
    double first_check, first_discrepancy;
    double by;
} tt_parting;

/* For one whose runs have parted. `wanted` is a relative error. */
size_t tt_level_after_parting(const tt_levels *levels, size_t level, tt_parting parting,
                              double wanted);

/* For one that failed in either, or stopped in only one. */
size_t tt_level_after_failure(const tt_levels *levels, size_t level, bool adaptive_run_failed);

#endif
