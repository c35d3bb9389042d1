#include "analysis/pilot/pilot_run.h"

#include "support/sizes.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_LANES = 32, /* a few members cost as much as a block, which has up to 64 */
    STEPS_FOR_A_PREDICTION = 4096
};

/* Fractions of the duration. They crowd the start, for members that stop early and for chaos, and
 * are uneven, so as not to fall in time with a period. */
static const double pilot_times[TT_PILOT_TIMES] = {0,      0.00017, 0.00071, 0.0029, 0.0107, 0.0293,
                                                   0.0673, 0.1319,  0.2237,  0.3167, 0.4391, 0.5417,
                                                   0.6473, 0.7691,  0.8831,  1};

tt_status tt_run_subset(tt_subset *subset, tt_executor *executor, tt_plan plan, tt_pilot_run *run,
                        tt_error *error)
{
    const tt_inputs inputs = {.count = subset->count, .columns = subset->inputs};
    const tt_times times = {TT_PILOT_TIMES, .listed = pilot_times, .relative = true};
    run->plan = plan;
    TT_TRY(tt_integrate_into(executor, subset->design, &plan, &inputs, times, &subset->arena,
                             run->snapshots, error));
    TT_TRY(tt_scales_create(subset->design, subset->count, plan.duration, &subset->arena,
                            &run->scales, error));
    for (size_t time = 0; time < TT_PILOT_TIMES; time++)
        tt_scales_widen(&run->scales, &run->snapshots[time]);
    return TT_OK;
}

tt_status tt_run_subset_to_end(tt_subset *subset, tt_executor *executor, const tt_plan *plan,
                               tt_snapshot *end, tt_error *error)
{
    const tt_inputs inputs = {.count = subset->count, .columns = subset->inputs};
    return tt_integrate_into(executor, subset->design, plan, &inputs, TT_END_ONLY, &subset->arena,
                             end, error);
}

uint64_t tt_median_of(uint64_t *values, size_t count)
{
    qsort(values, count, sizeof *values, tt_compare_u64);
    return count > 0 && values[count / 2] > 0 ? values[count / 2] : 1;
}

static tt_status extrapolate_steps(void *context, __attribute__((unused)) uint64_t index,
                                   const tt_snapshot *end, __attribute__((unused)) tt_error *error)
{
    tt_plan *plan = context;
    uint64_t steps[TT_LARGEST_SUBSET];
    for (size_t k = 0; k < end->count; k++) {
        const bool ran_out = tt_status_at(end, k) == TT_MEMBER_UNRESOLVED && end->time[k] > 0;
        const double share = ran_out ? end->time[k] / plan->duration : 1;
        steps[k] = (uint64_t)fmin(end->tried[k] / share, (double)TT_MOST_STEPS);
    }
    plan->control.usual_steps = tt_median_of(steps, end->count);
    return TT_OK;
}

tt_status tt_predict_steps(const tt_subset *subset, tt_executor *executor, tt_plan plan,
                           uint64_t *steps, tt_error *error)
{
    const tt_inputs inputs = {.count = subset->count, .columns = subset->inputs};
    plan.control.most_steps = STEPS_FOR_A_PREDICTION;
    TT_TRY(tt_integrate(executor, subset->design, &plan, &inputs, TT_END_ONLY,
                        (tt_observer){extrapolate_steps, &plan}, error));
    *steps = plan.control.usual_steps;
    return TT_OK;
}

/* Before the end, one run may have seen a crossing that the other will see in its next step. */
void tt_compare_pilot_runs(const tt_pilot_run *run, const tt_pilot_run *better,
                           tt_differences *differences)
{
    for (size_t time = 0; time < TT_PILOT_TIMES; time++) {
        tt_discrepancy each[TT_LARGEST_SUBSET];
        tt_compare_for_tolerance(&better->scales, &run->snapshots[time], &better->snapshots[time],
                                 each);
        for (size_t k = 0; k < better->scales.members; k++) {
            const double so_far = time > 0 ? differences->at[time - 1][k] : 0;
            const bool ended_apart = time == TT_LAST_PILOT_TIME && isnan(each[k].error);
            differences->at[time][k] = ended_apart ? HUGE_VAL : fmax(so_far, each[k].error);
        }
    }
}

double tt_pilot_run_cost(const tt_subset *subset, const tt_method *method, double steps)
{
    return method->cost * steps * fmax((double)subset->count, LEAST_LANES);
}
