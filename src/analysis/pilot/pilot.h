/* From a tolerance to a plan: the cheapest method and steps that meet it on a subset of the
 * members.
 *
 * The plan depends on the design alone. Pilot runs are in double precision, which has the same bits
 * everywhere, and their costs come from the methods' table. */
#ifndef TT_ANALYSIS_PILOT_PILOT_H
#define TT_ANALYSIS_PILOT_PILOT_H

#include "analysis/pilot/pilot_run.h"
#include "integrate/options.h"

/* The design's own plan, or if it has a tolerance the pilot's. If only a sample is verified, it
 * warns of a tolerance that is not met; and `accuracy`, if not NULL, receives what the plan reaches
 * in double precision. */
tt_status tt_choose_plan(const tt_design *design, const tt_options *options, tt_plan *plan,
                         tt_accuracy *accuracy, tt_error *error);

/* The same among plans of equal steps, for an analysis that varies the step. */
tt_status tt_choose_equal_steps(const tt_design *design, const tt_options *options, tt_plan *plan,
                                tt_error *error);

/* Warns if the accuracy falls short of the design's tolerance. */
void tt_warn_of_shortfall(const tt_design *design, const tt_accuracy *accuracy,
                          const tt_options *options);

/* What a run has shown that bears on the estimate of its error. */
typedef struct tt_findings {
    tt_suspects suspects;
    double latest; /* the time that any member reached */
} tt_findings;

/* The error of a run by that plan on that executor, on the subset and on any suspects. */
tt_status tt_estimate(const tt_design *design, const tt_plan *plan, const tt_findings *findings,
                      tt_executor *executor, tt_accuracy *accuracy, tt_error *error);

#endif
