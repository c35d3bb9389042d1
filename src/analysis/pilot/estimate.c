/* The error of a run, from a few of its members that are measured against finer runs. */
#include "analysis/pilot/pilot.h"

#include <math.h>

/* Work that nobody notices: in nanoseconds, or as a share of the run's. */
#define NEGLIGIBLE_WORK 5e7
#define NEGLIGIBLE_SHARE 0.02
/* In nanoseconds: what the estimate may always take, and never. No checkpoint covers it. */
#define ALLOWED_WORK 1e9
#define MOST_WORK 2e10
/* The reference and its twin seldom cost more than so many runs of the plan. */
#define RUNS_FOR_A_REFERENCE 2.75

enum {
    SMALL_SUBSET = 16 /* the corners of the inputs' ranges, and one block of most kernels */
};

typedef struct estimator {
    tt_subset subset;
    tt_plan plan;  /* the run's, which may be cut short */
    double active; /* the share of it for which any member goes on */
    size_t suspect_count;
    tt_executor *own, in_double;
} estimator;

/* In nanoseconds. */
static double cost_of(const estimator *e)
{
    const tt_method *adaptive = tt_model_adaptive_method(e->subset.design->model);
    const double own =
        tt_pilot_run_cost(&e->subset, e->plan.method, (double)tt_usual_steps(&e->plan));
    const double dense = tt_pilot_run_cost(
        &e->subset, adaptive, (double)tt_reference_control(e->subset.design, &e->plan).least_steps);
    return e->active * (own + RUNS_FOR_A_REFERENCE * fmax(own, dense));
}

static double negligible_share(const estimator *e)
{
    return NEGLIGIBLE_SHARE * e->active * e->plan.method->cost * (double)tt_usual_steps(&e->plan) *
           (double)e->subset.design->members;
}

/* An adaptive plan's longest step may be far more than the share, and so is shortened too. */
static tt_plan first_part(const tt_design *design, const tt_plan *plan, double share)
{
    const uint64_t steps = (uint64_t)ceil(share * (double)plan->steps);
    if (!plan->adaptive)
        return tt_plan_cut_short(plan, steps);
    tt_step_control control = plan->control;
    control.least_steps = steps;
    control.usual_steps = (uint64_t)ceil(share * (double)control.usual_steps);
    return tt_plan_adapted(design, &(tt_plan){.duration = share * plan->duration}, control);
}

/* Cuts the subset, and ends the plan as early as it must, for the estimate to be affordable. */
static void economize(estimator *e)
{
    if (cost_of(e) > NEGLIGIBLE_WORK + negligible_share(e) && !tt_subset_is_whole(&e->subset))
        e->subset.count = SMALL_SUBSET + e->suspect_count;
    const double allowed = fmin(fmax(negligible_share(e), ALLOWED_WORK), MOST_WORK);
    const double share = allowed / cost_of(e);
    if (share < 1)
        e->plan = first_part(e->subset.design, &e->plan, share * e->active);
}

/* So few members leave a device idle, and in double precision the CPU gives the same bits. */
static tt_status measure(estimator *e, tt_accuracy *accuracy, tt_error *error)
{
    const tt_design *design = e->subset.design;
    const bool in_double = e->own->target.precision == TT_DOUBLE;
    tt_executor *finer = in_double && !tt_executor_is_device(e->own) ? e->own : &e->in_double;
    const tt_status loaded =
        tt_executor_load(finer, design, tt_model_adaptive_method(design->model), error);
    if (loaded != TT_OK) /* the run is not lost for want of an estimate */
        return loaded == TT_CANCELLED ? loaded : TT_OK;

    const bool moves = in_double && (design->built_in || cost_of(e) > NEGLIGIBLE_WORK);
    const tt_inputs inputs = {.count = e->subset.count, .columns = e->subset.inputs};
    tt_verified verified;
    tt_error_counts counts = {0};
    const tt_status status = tt_verify(moves ? finer : e->own, finer, design, &e->plan, &inputs,
                                       TT_MEASURING, &verified, error);
    for (size_t k = 0; status == TT_OK && k < inputs.count; k++)
        tt_count_error(&counts, e->subset.members[k], verified.verifier.verdicts[k].own,
                       design->tolerance);
    tt_verified_close(&verified);
    *accuracy = tt_accuracy_of(&counts, design);
    return status;
}

tt_status tt_estimate(const tt_design *design, const tt_plan *plan, const tt_findings *findings,
                      tt_executor *executor, tt_accuracy *accuracy, tt_error *error)
{
    estimator e = {{.design = design},
                   *plan,
                   findings ? fmax(findings->latest, tt_usual_step(plan)) / plan->duration : 1,
                   findings ? findings->suspects.count : 0,
                   executor,
                   tt_executor_in_double(executor->job, &executor->target)};
    *accuracy = (tt_accuracy){0};
    tt_status status = tt_subset_choose(&e.subset, findings ? &findings->suspects : NULL, error);
    if (status == TT_OK && design->tolerance == 0)
        economize(&e);
    if (status == TT_OK)
        status = measure(&e, accuracy, error);
    if (e.plan.duration < plan->duration)
        accuracy->until = e.plan.duration;
    tt_executor_close(&e.in_double);
    tt_arena_free(&e.subset.arena);
    return status;
}
