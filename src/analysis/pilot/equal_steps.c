/* The cheapest method and equal steps that meet the tolerance on the subset. */
#include "analysis/pilot/search.h"

#include "analysis/pilot/refinement.h"

#include <math.h>
#include <stdlib.h>

/* The subset must beat the tolerance by these factors: if it is the whole ensemble, and if not. */
#define MARGIN 2
#define MARGIN_FOR_THE_UNSEEN 4
/* None of the subset may fail at a step this much longer, or unseen members would at the plan's. */
#define HEADROOM 1.25
/* Step counts are tried at powers of this, aiming this far inside the target. */
#define STEP_RATIO 1.03
#define AIM 0.9
/* A plan must cost less than this share of the best so far to be worth trying. */
#define WORTHWHILE 0.95
/* In nanoseconds: a run that nobody notices, and the compiling of a method for a typed model. */
#define NEGLIGIBLE_WORK 1e7
#define COMPILING 2e9

enum {
    MOST_TIGHTENINGS = 5,
    LARGEST_CUT = 4,
    /* A search that is not negligible may cost one part in this many of the run that it may
     * shorten. */
    PAYBACK = 8,
    LEVEL_IF_ALL_FAIL = 6
};

typedef struct pilot {
    tt_executor *executor;
    tt_subset *subset;
    bool any_method;
    double target;
    tt_refinement refinement;
    tt_pilot_run best;
} pilot;

static double member_cost(const tt_pilot_run *run)
{
    return run->plan.method->cost * (double)run->plan.steps;
}

static tt_status try_steps(pilot *p, const tt_method *method, double steps, tt_pilot_run *run,
                           tt_error *error)
{
    tt_plan plan = tt_plan_with_steps(&p->best.plan, (uint64_t)steps);
    plan.method = method;
    return tt_run_subset(p->subset, p->executor, plan, run, error);
}

static bool is_candidate(const tt_design *design, const tt_method *method)
{
    return design->method_given ? method == design->method
                                : tt_design_can_use(design, method) && tt_is_variational(method);
}

/* Higher orders come first, and then lower costs. */
static bool precedes(const tt_method *a, const tt_method *b)
{
    if (a->order != b->order)
        return a->order > b->order;
    return a->cost != b->cost ? a->cost < b->cost : a < b;
}

/* The first if `after` is NULL; NULL if there are no more. */
static const tt_method *next_candidate(const tt_design *design, const tt_method *after)
{
    const tt_method *next = NULL;
    for (size_t i = 0; i < design->model->method_count; i++) {
        const tt_method *each = &design->model->methods[i];
        if (is_candidate(design, each) && (!after || precedes(after, each)) &&
            (!next || precedes(each, next)))
            next = each;
    }
    return next;
}

static bool meets_target(const pilot *p, const tt_pilot_run *run)
{
    return tt_refinement_error(&p->refinement, run) <= p->target;
}

static bool is_worth_searching(const pilot *p, double overhead)
{
    const double work =
        tt_pilot_run_cost(p->subset, p->best.plan.method, (double)p->best.plan.steps);
    const double run = member_cost(&p->best) * (double)p->subset->design->members;
    return work + overhead <= NEGLIGIBLE_WORK || PAYBACK * work + overhead <= run;
}

/* The fewest steps that would meet the target if the error went as the order. By multiplication,
 * since the C library's powers differ between machines. */
static double predict_steps(const pilot *p, const tt_pilot_run *run)
{
    double growth = 1;
    for (int i = 0; i < run->plan.method->order; i++)
        growth *= STEP_RATIO;
    double steps = (double)run->plan.steps;
    double error = tt_refinement_error(&p->refinement, run);
    while (error * growth <= AIM * p->target && steps * LARGEST_CUT > (double)run->plan.steps) {
        error *= growth;
        steps /= STEP_RATIO;
    }
    return ceil(steps);
}

/* Takes steps away from a run that meets the target, so long as it still does. */
static tt_status tighten(pilot *p, tt_pilot_run *run, tt_error *error)
{
    double too_few = 0;
    for (int i = 0; i < MOST_TIGHTENINGS; i++) {
        double steps = predict_steps(p, run);
        if (steps <= too_few)
            steps = ceil(sqrt(too_few * (double)run->plan.steps));
        if (steps > WORTHWHILE * (double)run->plan.steps)
            break;
        tt_pilot_run fewer;
        TT_TRY(try_steps(p, run->plan.method, steps, &fewer, error));
        if (meets_target(p, &fewer))
            *run = fewer;
        else
            too_few = steps;
    }
    return TT_OK;
}

static tt_status leave_headroom(pilot *p, tt_pilot_run *run, tt_error *error)
{
    if (tt_subset_is_whole(p->subset))
        return TT_OK;
    const double steps = (double)run->plan.steps;
    tt_pilot_run other;
    TT_TRY(try_steps(p, run->plan.method, fmax(steps / HEADROOM, 1), &other, error));
    if (isfinite(tt_refinement_error(&p->refinement, &other)))
        return TT_OK;
    TT_TRY(try_steps(p, run->plan.method, ceil(steps * HEADROOM), &other, error));
    if (meets_target(p, &other))
        *run = other;
    return TT_OK;
}

/* One run settles most methods: that with the most steps at which it would still be cheaper, by the
 * factor `gain`. */
static tt_status try_alternative(pilot *p, const tt_method *method, double gain, tt_error *error)
{
    const double budget = member_cost(&p->best) / gain;
    const double steps = floor(WORTHWHILE * budget / method->cost);
    if (steps < 1 || steps * HEADROOM > (double)TT_MOST_STEPS)
        return TT_OK;
    tt_pilot_run run;
    TT_TRY(try_steps(p, method, steps, &run, error));
    if (!meets_target(p, &run))
        return TT_OK;
    TT_TRY(tighten(p, &run, error));
    TT_TRY(leave_headroom(p, &run, error));
    if (member_cost(&run) < budget)
        p->best = run;
    return TT_OK;
}

/* A typed model must compile each alternative, so it tries one of each order, until one loses. */
static tt_status try_alternatives(pilot *p, tt_error *error)
{
    const tt_design *design = p->subset->design;
    const bool typed = !design->built_in;
    for (const tt_method *method = next_candidate(design, p->best.plan.method);
         method && is_worth_searching(p, typed ? COMPILING : 0);
         method = next_candidate(design, method)) {
        if (typed && method->order == p->best.plan.method->order)
            continue;
        TT_TRY(try_alternative(p, method, 1, error));
        if (typed && p->best.plan.method != method)
            break;
    }
    return TT_OK;
}

/* Its twin is finer than it is, and so dearer than another method's. */
static tt_status try_multistep(pilot *p, tt_error *error)
{
    const tt_design *design = p->subset->design;
    const double dearer_twin = design->verifies_each ? 1.25 : 1;
    const double gain = tt_variational_allowance(p->best.plan.steps) * dearer_twin;
    for (size_t i = 0; i < design->model->method_count; i++)
        if (design->model->methods[i].multistep && is_worth_searching(p, COMPILING))
            TT_TRY(try_alternative(p, &design->model->methods[i], gain, error));
    return TT_OK;
}

/* The coarsest from which all meet the target. If there is none, the best that was found. */
static const tt_pilot_run *choose_level(const pilot *p)
{
    const tt_refinement *refinement = &p->refinement;
    size_t level = refinement->count - 2;
    if (refinement->survivors == 0)
        return &refinement->levels[level < LEVEL_IF_ALL_FAIL ? level : LEVEL_IF_ALL_FAIL];
    if (!meets_target(p, &refinement->levels[level]))
        return &refinement->levels[refinement->converged];
    while (level > 0 && meets_target(p, &refinement->levels[level - 1]))
        level--;
    return &refinement->levels[level];
}

static bool has_a_sound_plan(const pilot *p)
{
    return p->refinement.survivors > 0 && meets_target(p, &p->best);
}

static tt_status search(pilot *p, tt_error *error)
{
    const tt_design *design = p->subset->design;
    p->target =
        design->tolerance / (tt_subset_is_whole(p->subset) ? MARGIN : MARGIN_FOR_THE_UNSEEN);
    tt_plan first = tt_plan_of(design);
    first.method = tt_first_candidate(design);
    TT_TRY(tt_refine(p->subset, p->executor, &first, p->target, &p->refinement, error));
    p->best = *choose_level(p);
    if (!has_a_sound_plan(p))
        return TT_OK;
    if (is_worth_searching(p, 0))
        TT_TRY(tighten(p, &p->best, error));
    TT_TRY(leave_headroom(p, &p->best, error));
    TT_TRY(try_alternatives(p, error));
    return p->any_method ? try_multistep(p, error) : TT_OK;
}

const tt_method *tt_first_candidate(const tt_design *design)
{
    return next_candidate(design, NULL);
}

tt_status tt_search_equal_steps(tt_subset *subset, tt_executor *executor, bool any_method,
                                tt_equal_steps *found, tt_error *error)
{
    pilot *p = calloc(1, sizeof *p);
    if (!p)
        return tt_fail_memory(error);
    p->subset = subset;
    p->executor = executor;
    p->any_method = any_method;
    const tt_status status = search(p, error);
    if (status == TT_OK)
        *found = (tt_equal_steps){p->best.plan, has_a_sound_plan(p), p->refinement.cut_short};
    free(p);
    return status;
}
