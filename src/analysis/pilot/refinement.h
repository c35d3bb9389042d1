/* The subset run by one method with ever more steps, until each member's motion is known well
 * enough or can be known no better. Its finest run is the reference for every other. */
#ifndef TT_ANALYSIS_PILOT_REFINEMENT_H
#define TT_ANALYSIS_PILOT_REFINEMENT_H

#include "analysis/pilot/pilot_run.h"

enum {
    TT_MOST_LEVELS = 36 /* from 2^4 steps to nearly 2^40 */
};

typedef struct tt_refinement {
    tt_pilot_run levels[TT_MOST_LEVELS]; /* each with about twice the steps of the last */
    size_t count;
    size_t converged; /* the first level on which no finer one improved enough */
    double uncertainties[TT_LARGEST_SUBSET]; /* estimates of the finest run's own error */
    size_t survivors;                        /* members that did not fail in the finest run */
    bool cut_short;                          /* by the limit on its work */
} tt_refinement;

/* The plan gives the method and the duration. */
tt_status tt_refine(tt_subset *subset, tt_executor *executor, const tt_plan *plan, double target,
                    tt_refinement *refinement, tt_error *error);

static inline const tt_pilot_run *tt_refinement_finest(const tt_refinement *refinement)
{
    return &refinement->levels[refinement->count - 1];
}

/* A run's largest error among the survivors, at any time. Infinite if one of them fails in it. */
double tt_refinement_error(const tt_refinement *refinement, const tt_pilot_run *run);

#endif
