/* From a tolerance to a plan: the cheapest method and step that meet it on a subset of the members.
 *
 * The plan depends on the design alone. Pilot runs are in double precision, which has the same bits
 * everywhere, and their costs come from the methods' table. */
#ifndef TT_ANALYSIS_PILOT_PILOT_H
#define TT_ANALYSIS_PILOT_PILOT_H

#include "analysis/pilot/pilot_run.h"
#include "integrate/options.h"

/* The design's own plan, or if it has a tolerance the pilot's, with a warning if that is not met.
 * `accuracy`, if not NULL, then receives what the plan reaches in double precision. */
tt_status tt_choose_plan(const tt_design *design, const tt_options *options, tt_plan *plan,
                         tt_accuracy *accuracy, tt_error *error);

/* Warns if the accuracy falls short of the design's tolerance. */
void tt_warn_of_shortfall(const tt_design *design, const tt_accuracy *accuracy,
                          const tt_options *options);

/* The error of a run by that plan on that executor: Richardson's estimate, on the subset. */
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
