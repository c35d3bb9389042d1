/* When each member starts, how long it runs, and in how many steps.
 *
 * A plan is for the design's duration, which where members differ is the longest that was found
 * among them. A member takes the same share of its own duration as the plan does of that one, and
 * its steps are finer than those that the study gives it by as much as the plan's are. */
#ifndef TT_STUDY_TIMING_H
#define TT_STUDY_TIMING_H

#include "study/plan.h"

/* One member's part in a plan. */
typedef struct tt_member_clock {
    double start;
    double direction; /* 1 or -1 */
    double duration;  /* like the next two, a positive length of time */
    double step;      /* NaN if its times are impossible, or an extra value is not finite */
    double discard;
    uint64_t steps;
} tt_member_clock;

/* For the first `count` lanes of the inputs' columns. */
tt_status tt_member_clocks(const tt_design *design, const tt_plan *plan, double *const *inputs,
                           size_t count, tt_member_clock *clocks, tt_error *error);

static inline double tt_true_time(const tt_member_clock *clock, double elapsed)
{
    return clock->start + clock->direction * elapsed;
}

/* Whether all members are at the same time after running for the same while. */
static inline bool tt_shares_times(const tt_design *design)
{
    return design->timing.direction != 0 && !design->timing.of[TT_START_TIME].differs;
}

/* A time since the start, as results give it for all members: the true time, if they share one. */
static inline double tt_shared_time(const tt_design *design, double elapsed)
{
    const tt_timing *timing = &design->timing;
    return tt_shares_times(design) ? timing->of[TT_START_TIME].number + timing->direction * elapsed
                                   : elapsed;
}

static inline const tt_label *tt_shared_time_label(const tt_design *design)
{
    /* xarray would turn "seconds" into time spans, rounded to nanoseconds. It leaves "s" alone. */
    static const tt_label labels[] = {{"time", "s", "time since the start"}, {"time", "s", "time"}};
    return &labels[tt_shared_time(design, 1) != 1];
}

/* Negative for a run that goes backward. */
static inline double tt_signed_duration(const tt_design *design, const tt_plan *plan)
{
    return design->timing.direction < 0 ? -plan->duration : plan->duration;
}

/* Makes a copy of a design, and a plan for it, have the duration and the steps of the member in
 * lane 0. That changes no member's result. */
tt_status tt_measure_by_member(tt_design *design, tt_plan *plan, double *const *inputs,
                               tt_error *error);

#endif
