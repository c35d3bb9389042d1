/* The pilot's two searches, between whose plans it chooses. */
#ifndef TT_ANALYSIS_PILOT_SEARCH_H
#define TT_ANALYSIS_PILOT_SEARCH_H

#include "analysis/pilot/pilot_run.h"

/* ---- Equal steps ---- */

/* The study's method, or else the cheapest variational one of the highest order. */
const tt_method *tt_first_candidate(const tt_design *design);

/* A variational plan may cost this many times as much as one that is not. In a long run the drift
 * of the invariants matters too, which a tolerance does not measure. */
static inline double tt_variational_allowance(uint64_t steps)
{
    return steps >= 16384 ? 16 : 1.5;
}

typedef struct tt_equal_steps {
    tt_plan plan;
    bool sound;     /* it meets the tolerance, by its own method's evidence */
    bool cut_short; /* the search reached the limit of its work */
} tt_equal_steps;

/* It takes a multistep method only if `any_method`. */
tt_status tt_search_equal_steps(tt_subset *subset, tt_executor *executor, bool any_method,
                                tt_equal_steps *found, tt_error *error);

/* In nanoseconds for a member, verified. */
static inline double tt_equal_cost(const tt_method *method, double steps)
{
    return TT_VERIFIED_RUNS * method->cost * steps;
}

/* ---- Adaptive steps ---- */

/* The subset, verified by an adaptive plan. Its numbers are in the subset's arena. */
typedef struct tt_adaptive_run {
    tt_plan plan;
    tt_snapshot results;
    tt_scales scales;
    bool met[TT_LARGEST_SUBSET];
    size_t met_count, unmet_count, unresolved_count;
    size_t ended_count;     /* by events that left them no way to go on */
    size_t lost_count;      /* among the unmet */
    size_t rerun_count;     /* whose results are from a later level */
    double steps;           /* tried in all the runs of a member that does not fail, on average */
    uint64_t median;        /* of the steps that gave a result */
    int median_bits;        /* and of their control */
    tt_step_control finest; /* that any member needed to meet the tolerance */
} tt_adaptive_run;

static inline size_t tt_finished_count(const tt_adaptive_run *run)
{
    return run->met_count + run->unmet_count;
}

/* Stiff members, or singular coordinates, leave it with little to go by. */
static inline bool tt_adaptive_serves(const tt_adaptive_run *run)
{
    return tt_finished_count(run) + run->ended_count > 0 &&
           tt_finished_count(run) >= run->unresolved_count;
}

/* `rival` is what a member costs by equal steps that are known to serve, or else infinite. */
tt_status tt_search_adaptive_steps(tt_subset *subset, tt_executor *executor, double rival,
                                   tt_adaptive_run *best, tt_error *error);

/* The largest error of some results, among the members that meet the tolerance in `reference`.
 * `counted` may be NULL, and otherwise leaves out more of them. */
double tt_error_against(const tt_adaptive_run *reference, const tt_snapshot *results,
                        const bool *counted);

/* ---- Trials of equal steps ---- */

/* Doubles the plan's steps until it agrees with the adaptive run, or else marks it unconfirmed. */
tt_status tt_confirm_plan(tt_subset *subset, tt_executor *executor, const tt_adaptive_run *adaptive,
                          tt_plan *plan, tt_error *error);

/* Whether equal steps that cost no more than `budget` might agree with it. */
tt_status tt_could_agree(tt_subset *subset, tt_executor *executor, const tt_adaptive_run *adaptive,
                         double budget, bool *possible, tt_error *error);

/* Gives a plan a few more steps, if that costs less than running some members again. */
tt_status tt_spare_reruns(tt_subset *subset, tt_executor *executor, tt_plan *best, tt_error *error);

#endif
