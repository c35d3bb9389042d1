/* A run with twice the steps gives the error within a factor of two, whatever the true order, and
 * through rounding too. Runs with fewer steps are cheaper, but must first show their order. */
#include "analysis/pilot/pilot.h"

#include <math.h>
#include <stdlib.h>

/* Work that nobody notices: in nanoseconds, or as a share of the run's. */
#define NEGLIGIBLE_WORK 5e7
#define NEGLIGIBLE_SHARE 0.02
/* In nanoseconds: what the estimate may always take, and never. No checkpoint covers it. */
#define ALLOWED_WORK 1e9
#define MOST_WORK 2e10
/* At worst the subset runs with the plan's steps, a quarter, a half, and twice as many. */
#define RUNS_AT_WORST 3.75
/* How far the gain from halving the step may stray from that of the order. */
#define GAIN_SPREAD 1.5

enum {
    SMALL_SUBSET = 16 /* the corners of the inputs' ranges, and one block of most kernels */
};

static int by_size(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

tt_accuracy tt_accuracy_of(const tt_subset *subset, const tt_snapshot *results,
                           const tt_pilot_run *better, double factor)
{
    tt_discrepancy each[TT_LARGEST_SUBSET];
    double errors[TT_LARGEST_SUBSET];
    tt_accuracy accuracy = {0};
    tt_compare_runs(&better->scales, results, tt_pilot_run_end(better), each);
    for (size_t k = 0; k < subset->count; k++) {
        if (tt_member_failed(tt_status_at(results, k)))
            continue;
        const double error = each[k].error <= TT_DECORRELATED ? factor * each[k].error : HUGE_VAL;
        if (accuracy.tried == 0 || error > accuracy.largest) {
            accuracy.largest = error;
            accuracy.member = subset->members[k];
            snprintf(accuracy.quantity, sizeof accuracy.quantity, "%s", each[k].quantity);
        }
        accuracy.lost += isinf(error) != 0;
        errors[accuracy.tried++] = error;
    }
    qsort(errors, accuracy.tried, sizeof *errors, by_size);
    accuracy.median = accuracy.tried > 0 ? errors[accuracy.tried / 2] : 0;
    return accuracy;
}

typedef struct estimator {
    tt_subset subset;
    tt_plan plan; /* the run's, which may be cut short */
    tt_executor *own, in_double;
    tt_accuracy *accuracy;
} estimator;

/* In nanoseconds, of so many runs of the subset by the plan. */
static double cost_of(const estimator *e, double runs)
{
    return tt_pilot_run_cost(&e->subset, e->plan.method, runs * (double)e->plan.steps);
}

static double negligible_share(const estimator *e)
{
    return NEGLIGIBLE_SHARE * e->plan.method->cost * (double)e->plan.steps *
           (double)e->subset.design->members;
}

static bool is_costly(const estimator *e)
{
    return cost_of(e, 3) > NEGLIGIBLE_WORK + negligible_share(e);
}

/* Cuts the subset, and ends the plan as early as it must, for the estimate to be affordable. */
static void economize(estimator *e)
{
    if (is_costly(e) && !tt_subset_is_whole(&e->subset))
        e->subset.count = SMALL_SUBSET;
    const double allowed = fmin(fmax(negligible_share(e), ALLOWED_WORK), MOST_WORK);
    const double steps =
        ceil(allowed / tt_pilot_run_cost(&e->subset, e->plan.method, RUNS_AT_WORST));
    if (steps < (double)e->plan.steps)
        e->plan = tt_plan_cut_short(&e->plan, (uint64_t)steps);
}

static tt_status run_with_steps(estimator *e, tt_executor *executor, uint64_t steps,
                                tt_pilot_run *run, tt_error *error)
{
    return tt_run_subset(&e->subset, executor, tt_plan_with_steps(&e->plan, steps), run, error);
}

/* Leaves the accuracy with no member tried, unless the method shows its order. */
static tt_status estimate_from_coarser(estimator *e, tt_executor *executor,
                                       const tt_snapshot *results, tt_error *error)
{
    const double gain = ldexp(1, e->plan.method->order);
    tt_pilot_run half;
    tt_pilot_run quarter;
    TT_TRY(run_with_steps(e, executor, e->plan.steps / 4 + 1, &quarter, error));
    TT_TRY(run_with_steps(e, executor, e->plan.steps / 2 + 1, &half, error));
    const tt_accuracy fine = tt_accuracy_of(&e->subset, results, &half, 1 / (gain - 1));
    const tt_accuracy coarse = tt_accuracy_of(&e->subset, results, &quarter, 1 / (gain * gain - 1));
    if (fine.lost == 0 && fine.largest <= GAIN_SPREAD * coarse.largest &&
        coarse.largest <= GAIN_SPREAD * fine.largest)
        *e->accuracy = fine;
    return TT_OK;
}

static tt_status estimate_from_finer(estimator *e, tt_executor *executor,
                                     const tt_snapshot *results, tt_error *error)
{
    tt_pilot_run finer;
    TT_TRY(run_with_steps(e, executor, tt_finer_steps(e->plan.steps), &finer, error));
    *e->accuracy =
        tt_accuracy_of(&e->subset, results, &finer, tt_richardson_factor(e->plan.method));
    return TT_OK;
}

/* Two runs in single precision would share the rounding of their inputs, and so hide it. Where
 * there is no double precision to be had, there is no estimate. */
static tt_status estimate_single(estimator *e, tt_error *error)
{
    tt_pilot_run again;
    TT_TRY(run_with_steps(e, e->own, e->plan.steps, &again, error));
    const tt_status status =
        tt_executor_load(&e->in_double, e->subset.design, e->plan.method, error);
    if (status != TT_OK)
        return status == TT_CANCELLED ? status : TT_OK;
    return estimate_from_finer(e, &e->in_double, tt_pilot_run_end(&again), error);
}

/* So few members leave a device idle, and the CPU gives the same bits. A typed model would have to
 * be compiled for it, which negligible work does not repay. */
static tt_status estimate_double(estimator *e, tt_error *error)
{
    const bool moves = tt_executor_is_device(e->own) &&
                       (e->subset.design->built_in || cost_of(e, 3) > NEGLIGIBLE_WORK);
    tt_executor *executor = moves ? &e->in_double : e->own;
    tt_pilot_run again;
    TT_TRY(run_with_steps(e, executor, e->plan.steps, &again, error));
    const tt_snapshot *results = tt_pilot_run_end(&again);
    if (is_costly(e))
        TT_TRY(estimate_from_coarser(e, executor, results, error));
    return e->accuracy->tried > 0 ? TT_OK : estimate_from_finer(e, executor, results, error);
}

tt_status tt_estimate(const tt_design *design, const tt_plan *plan, tt_executor *executor,
                      tt_accuracy *accuracy, tt_error *error)
{
    estimator e = {{.design = design},
                   *plan,
                   executor,
                   tt_executor_in_double(executor->job, &executor->target),
                   accuracy};
    *accuracy = (tt_accuracy){0};
    tt_status status = tt_subset_choose(&e.subset, error);
    if (status == TT_OK && design->tolerance == 0)
        economize(&e);
    if (status == TT_OK)
        status = executor->target.precision == TT_DOUBLE ? estimate_double(&e, error)
                                                         : estimate_single(&e, error);
    if (e.plan.duration < plan->duration)
        accuracy->until = e.plan.duration;
    tt_executor_close(&e.in_double);
    tt_arena_free(&e.subset.arena);
    return status;
}
