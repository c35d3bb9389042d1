/* How a design is integrated: the method, the steps, and the times at which members are read.
 * A plan is a small value, and one design may be integrated by many. */
#ifndef TT_STUDY_PLAN_H
#define TT_STUDY_PLAN_H

#include "study/design.h"

#define TT_MOST_STEPS ((uint64_t)1 << 40)

/* Ascending output times. The last is always the end of the run, whatever the other fields say. */
typedef struct tt_times {
    uint64_t count;
    double every;         /* they are 0, every, 2 every and so on, unless they are listed */
    const double *listed; /* in seconds; one within rounding of a step's end is taken to be it */
    bool relative;        /* the list holds exact fractions of the duration instead */
} tt_times;

#define TT_END_ONLY ((tt_times){.count = 1})

/* How an adaptive method chooses each member's steps. */
typedef struct tt_step_control {
    int bits;             /* a step may err by 2^-bits; 0 if there is no control */
    uint64_t least_steps; /* the duration over the longest step */
    uint64_t most_steps;  /* that a member may try */
    uint64_t usual_steps; /* that the pilot's median member tried */
    bool sensitive;       /* many members magnify their errors, so that checks must be stricter */
} tt_step_control;

enum {
    TT_MOST_BITS = 46, /* any more, and rounding outweighs the steps */
    TT_LEAST_ADAPTIVE_STEPS = 8,
    TT_DENSE_STEPS = 1024 /* which resolve a force that lasts a few ten-thousandths of the run */
};

typedef struct tt_plan {
    const tt_method *method;
    double duration; /* the design's, unless the plan has been cut short */
    uint64_t steps;
    double step;
    double asked_step;   /* differs from the step only if it had to be shortened */
    tt_times save_times; /* none if the design saves nothing */
    /* If the plan is adaptive this is its own, and `step` is the longest. If not, it is for
     * checking equal steps, and for the members that they do not serve. */
    tt_step_control control;
    bool adaptive;
    bool unconfirmed; /* its equal steps disagree with adaptive ones, and more could not be tried */
} tt_plan;

static inline uint64_t tt_usual_steps(const tt_plan *plan)
{
    return plan->adaptive ? plan->control.usual_steps : plan->steps;
}

static inline double tt_usual_step(const tt_plan *plan)
{
    return plan->adaptive ? plan->duration / (double)plan->control.usual_steps : plan->step;
}

/* Whether members that its equal steps do not serve may take an adaptive result. */
static inline bool tt_hands_over(const tt_design *design, const tt_plan *plan)
{
    return plan->control.bits > 0 && !design->method_given && !design->variational;
}

static inline bool tt_needs_pilot(const tt_design *design)
{
    return design->tolerance > 0 || design->local_tolerance > 0;
}

/* Whether its method and its step are all that it takes to make the same run again. */
static inline bool tt_is_plain_plan(const tt_design *design, const tt_plan *plan)
{
    return design->step > 0 || !(plan->adaptive || design->verifies_each || design->bounds ||
                                 design->timing.of[TT_DURATION].expression);
}

/* The design's method and step. With a tolerance it has one step, for the pilot to refine. */
tt_plan tt_plan_of(const tt_design *design);

/* The same duration in so many equal steps. */
tt_plan tt_plan_with_steps(const tt_plan *plan, uint64_t steps);

/* The same duration by the model's adaptive method. */
tt_plan tt_plan_adapted(const tt_design *design, const tt_plan *plan, tt_step_control control);

/* With its step halved so many times, or if that is negative, about doubled. */
tt_plan tt_plan_halved(const tt_plan *plan, int halvings);

/* How often its step can be halved before it has more steps than `most`. */
int tt_plan_halvings_within(const tt_plan *plan, uint64_t most);

/* Only the first steps, and no save times. */
tt_plan tt_plan_cut_short(const tt_plan *plan, uint64_t steps);

/* What a batch needs of the two. */
tt_stepping tt_stepping_of(const tt_design *design, const tt_plan *plan);

/* A study file that resolves to the same design and plan, bit for bit, with every default spelled
 * out. If the plan is plain, it has a step in place of a tolerance. */
void tt_design_write(const tt_design *design, const tt_plan *plan, tt_text *yaml);

/* The same less the table's `decimal` and `encoding`, since only its cells settle a result; and
 * with all of the plan. */
void tt_design_write_for_fingerprint(const tt_design *design, const tt_plan *plan, tt_text *yaml);

/* ---- Times ---- */

/* A time since the start, and how the steps reach it. */
typedef struct tt_instant {
    double time;
    uint64_t step;
    double fraction; /* of the next step; below 1 */
    bool relative;   /* a member with a duration of its own is at the same share of that */
} tt_instant;

/* How many intervals of at most `length` it takes to cover the duration. May be infinite. */
double tt_intervals_in(double duration, double length);

/* Fails if `every` is not positive and finite, or gives more than TT_MOST_STEPS times. */
tt_status tt_check_every(double duration, double every, tt_place place, tt_error *error);

/* For an interval that has passed that check. The end comes once, however rounding falls. */
tt_times tt_times_every(const tt_plan *plan, double every);

tt_instant tt_instant_at(const tt_plan *plan, const tt_times *times, uint64_t index);
tt_instant tt_last_instant(const tt_plan *plan);

/* Where a time falls among so many steps of this length, or else at their end. */
tt_instant tt_instant_among(uint64_t steps, double step, double time);

static inline double tt_save_time(const tt_plan *plan, uint64_t index)
{
    return tt_instant_at(plan, &plan->save_times, index).time;
}

/* The time after some steps: 0.3 rather than 3 * 0.1, and after the last step the duration. */
double tt_step_time(const tt_plan *plan, uint64_t step);

/* What kernels/clock.h needs to tell the time. */
struct tt_clock tt_clock_of(const tt_stepping *plan);

#endif
