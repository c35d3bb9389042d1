/* Trying plans of equal steps on the subset: against the adaptive results, and as they verify. */
#include "analysis/pilot/search.h"

#include <math.h>

/* Another order may do better than the highest by about this much. */
#define GAIN_OF_AN_ALTERNATIVE 2
/* No method takes steps this many times as long as the adaptive one's mean. */
#define LONGEST_STRIDE 4
#define MOST_WORK_TO_CONFIRM 5e8 /* ns */

enum {
    MOST_INCREASES = 4,
    STEPS_FOR_ONE_MORE = 25
};

/* Equal steps can all skip an encounter together, which only another method will show. */
static tt_status agrees(tt_subset *subset, tt_executor *executor, const tt_adaptive_run *adaptive,
                        const tt_plan *plan, bool *agreed, tt_error *error)
{
    tt_snapshot end;
    TT_TRY(tt_run_subset_to_end(subset, executor, plan, &end, error));
    *agreed = tt_error_against(adaptive, &end, NULL) <= 2 * subset->design->tolerance;
    return TT_OK;
}

tt_status tt_confirm_plan(tt_subset *subset, tt_executor *executor, const tt_adaptive_run *adaptive,
                          tt_plan *plan, tt_error *error)
{
    tt_plan finer = *plan;
    do {
        bool agreed = false;
        TT_TRY(agrees(subset, executor, adaptive, &finer, &agreed, error));
        if (agreed) {
            *plan = finer;
            return TT_OK;
        }
        finer = tt_plan_with_steps(&finer, tt_finer_steps(finer.steps));
    } while (tt_pilot_run_cost(subset, finer.method, (double)finer.steps) <= MOST_WORK_TO_CONFIRM);
    plan->unconfirmed = true;
    return TT_OK;
}

/* Cheaper runs are tried first, each with a quarter of the steps of the next. */
tt_status tt_could_agree(tt_subset *subset, tt_executor *executor, const tt_adaptive_run *adaptive,
                         double budget, bool *possible, tt_error *error)
{
    const tt_method *method = tt_first_candidate(subset->design);
    const double most =
        fmin(GAIN_OF_AN_ALTERNATIVE * budget / tt_equal_cost(method, 1), TT_MOST_STEPS);
    const double fewest = GAIN_OF_AN_ALTERNATIVE * (double)adaptive->median / LONGEST_STRIDE;
    *possible = false;
    for (int i = most < fewest ? -1 : ilogb(most / fewest) / 2; i >= 0 && !*possible; i--) {
        tt_plan plan = tt_plan_with_steps(&adaptive->plan, (uint64_t)ceil(ldexp(most, -2 * i)));
        plan.method = method;
        TT_TRY(agrees(subset, executor, adaptive, &plan, possible, error));
    }
    return TT_OK;
}

/* In nanoseconds for a member. The steps of later levels are mostly adaptive. */
static tt_status find_verified_cost(tt_subset *subset, tt_executor *executor, const tt_plan *plan,
                                    double *cost, tt_error *error)
{
    const tt_design *design = subset->design;
    const tt_inputs inputs = {.count = subset->count, .columns = subset->inputs};
    tt_verified verified;
    const tt_status status =
        tt_verify(executor, NULL, design, plan, &inputs, TT_REFINING, &verified, error);
    *cost = tt_equal_cost(plan->method, (double)plan->steps);
    const double adaptive = tt_model_adaptive_method(design->model)->cost / (double)inputs.count;
    for (size_t k = 0; status == TT_OK && k < inputs.count; k++) {
        const tt_verdict *verdict = &verified.verifier.verdicts[k];
        if (verdict->level > 0)
            *cost += adaptive * (verdict->steps - TT_VERIFIED_RUNS * (double)plan->steps);
    }
    tt_verified_close(&verified);
    return status;
}

/* A twin's error is irregular near the longest step that its method can take. */
tt_status tt_spare_reruns(tt_subset *subset, tt_executor *executor, tt_plan *best, tt_error *error)
{
    double least = 0;
    TT_TRY(find_verified_cost(subset, executor, best, &least, error));
    tt_plan plan = *best;
    for (int i = 0; i < MOST_INCREASES; i++) {
        plan = tt_plan_with_steps(&plan, plan.steps + 1 + plan.steps / STEPS_FOR_ONE_MORE);
        plan.control = best->control;
        double cost = tt_equal_cost(plan.method, (double)plan.steps);
        if (cost >= least)
            break;
        TT_TRY(find_verified_cost(subset, executor, &plan, &cost, error));
        if (cost < least)
            *best = plan;
        least = fmin(cost, least);
    }
    return TT_OK;
}
