/* The pilot's two searches, between whose plans it chooses. */
#ifndef TT_ANALYSIS_PILOT_SEARCH_H
#define TT_ANALYSIS_PILOT_SEARCH_H

#include "analysis/pilot/pilot_run.h"

/* ---- Equal steps ---- */

/* The study's method, or else the cheapest variational one of the highest order. */
const tt_method *tt_first_candidate(const tt_design *design);

/* `cut_short` says whether the search reached the limit of its work. */
tt_status tt_search_equal_steps(tt_subset *subset, tt_executor *executor, tt_plan *plan,
                                bool *cut_short, tt_error *error);

/* ---- Adaptive steps ---- */

/* The subset, verified by an adaptive plan. Its numbers are in the subset's arena. */
typedef struct tt_adaptive_run {
    tt_plan plan;
    tt_snapshot results;
    tt_scales scales;
    bool met[TT_LARGEST_SUBSET];
    size_t met_count, unmet_count, unresolved_count;
    double steps;    /* tried in all the runs of a member that does not fail, on average */
    uint64_t median; /* of the steps that gave a result */
    int finest_bits; /* that any member needed to meet the tolerance */
} tt_adaptive_run;

tt_status tt_search_adaptive_steps(tt_subset *subset, tt_executor *executor, tt_adaptive_run *best,
                                   tt_error *error);

/* The largest error of some results, among the members that meet the tolerance in `reference`.
 * `counted` may be NULL, and otherwise leaves out more of them. */
double tt_error_against(const tt_adaptive_run *reference, const tt_snapshot *results,
                        const bool *counted);

#endif
