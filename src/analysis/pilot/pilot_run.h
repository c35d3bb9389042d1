/* One run of the subset, kept at times that all its runs share. */
#ifndef TT_ANALYSIS_PILOT_PILOT_RUN_H
#define TT_ANALYSIS_PILOT_PILOT_RUN_H

#include "analysis/discrepancy.h"
#include "analysis/pilot/subset.h"
#include "analysis/verify/verifier.h"

enum {
    TT_PILOT_TIMES = 16,
    TT_LAST_PILOT_TIME = TT_PILOT_TIMES - 1
};

typedef struct tt_pilot_run {
    tt_plan plan;
    tt_snapshot snapshots[TT_PILOT_TIMES];
    tt_scales scales;
} tt_pilot_run;

/* Each member's largest error up to each time. It is infinite at the end if the member failed in
 * either run, or stopped in only one. */
typedef struct tt_differences {
    double at[TT_PILOT_TIMES][TT_LARGEST_SUBSET];
} tt_differences;

tt_status tt_run_subset(tt_subset *subset, tt_executor *executor, tt_plan plan, tt_pilot_run *run,
                        tt_error *error);

/* The same for the end alone. */
tt_status tt_run_subset_to_end(tt_subset *subset, tt_executor *executor, const tt_plan *plan,
                               tt_snapshot *end, tt_error *error);

/* Of the median member, by an adaptive plan. A long run is judged by the pace of its first steps.
 */
tt_status tt_predict_steps(const tt_subset *subset, tt_executor *executor, tt_plan plan,
                           uint64_t *steps, tt_error *error);

/* Sorts them. It is never 0. */
uint64_t tt_median_of(uint64_t *values, size_t count);

void tt_compare_pilot_runs(const tt_pilot_run *run, const tt_pilot_run *better,
                           tt_differences *differences);

/* In nanoseconds, by the table of costs. */
double tt_pilot_run_cost(const tt_subset *subset, const tt_method *method, double steps);

static inline const tt_snapshot *tt_pilot_run_end(const tt_pilot_run *run)
{
    return &run->snapshots[TT_LAST_PILOT_TIME];
}

static inline bool tt_pilot_run_failed(const tt_pilot_run *run, size_t member)
{
    return tt_member_failed(tt_status_at(tt_pilot_run_end(run), member));
}

#endif
