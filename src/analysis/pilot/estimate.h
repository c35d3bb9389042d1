/* The error of a run's results, estimated on the subset by Richardson's method. */
#ifndef TT_ANALYSIS_PILOT_ESTIMATE_H
#define TT_ANALYSIS_PILOT_ESTIMATE_H

#include "analysis/pilot/pilot_run.h"

/* For a run by that plan on that executor. */
tt_status tt_estimate(const tt_design *design, const tt_plan *plan, tt_executor *executor,
                      tt_accuracy *accuracy, tt_error *error);

/* The errors of the subset's `results`, as their differences from a better run times `factor`. */
tt_accuracy tt_accuracy_of(const tt_subset *subset, const tt_snapshot *results,
                           const tt_pilot_run *better, double factor);

/* By how much the error of a run exceeds its difference from one with twice the steps. */
static inline double tt_richardson_factor(const tt_method *method)
{
    return 1 + 1 / (double)((1 << method->order) - 1);
}

#endif
