/* Choosing between equal variational steps and adaptive ones. */
#include "analysis/pilot/pilot.h"

#include "analysis/pilot/search.h"

#include <math.h>

/* A variational plan may cost this many times as much as an adaptive one. In a long run the drift
 * of the invariants matters too, which a tolerance does not measure. */
#define ALLOWANCE 1.5
#define ALLOWANCE_FOR_A_LONG_RUN 16
#define LONG_RUN 16384 /* steps */
/* The steps of a verified member, over those of its own run. */
#define VERIFYING_EQUAL_STEPS 1.8
/* Another order may do better than the highest by about this much. */
#define GAIN_OF_AN_ALTERNATIVE 2
/* No method takes steps this many times as long as the adaptive one's mean. */
#define LONGEST_STRIDE 4

enum {
    /* An ensemble counts as chaotic if one member in this many cannot meet the tolerance. */
    MEMBERS_FOR_ONE_UNMET = 8
};

typedef struct pilot {
    const tt_target *chosen;
    bool equal_steps; /* are all that may be chosen */
    tt_executor executor;
    tt_subset subset;
    tt_adaptive_run adaptive;
    tt_plan plan;
    bool cut_short;
    tt_accuracy accuracy;
} pilot;

/* In nanoseconds for a member, verified. */
static double equal_cost(const tt_method *method, double steps)
{
    return VERIFYING_EQUAL_STEPS * method->cost * steps;
}

static double variational_budget(const tt_adaptive_run *adaptive)
{
    const double allowance = adaptive->median >= LONG_RUN ? ALLOWANCE_FOR_A_LONG_RUN : ALLOWANCE;
    return allowance * adaptive->plan.method->cost * adaptive->steps;
}

/* Equal steps can all skip an encounter together, which only another method will show. */
static tt_status confirm(pilot *p, const tt_plan *plan, bool *confirmed, tt_error *error)
{
    const tt_inputs inputs = {.count = p->subset.count, .columns = p->subset.inputs};
    tt_snapshot end;
    TT_TRY(tt_integrate_into(&p->executor, p->subset.design, plan, &inputs, TT_END_ONLY,
                             &p->subset.arena, &end, error));
    *confirmed = tt_error_against(&p->adaptive, &end, NULL) <= 2 * p->subset.design->tolerance;
    return TT_OK;
}

static tt_status search_equal_steps(pilot *p, tt_error *error)
{
    return tt_search_equal_steps(&p->subset, &p->executor, &p->plan, &p->cut_short, error);
}

/* No step meets the tolerance in chaos, but a variational one keeps the statistics sound. It is
 * about as long as the adaptive steps, or shorter if no member will be run again. */
static void take_plan_for_chaos(pilot *p)
{
    const uint64_t steps = p->adaptive.median * (p->subset.design->verifies ? 1 : 2);
    p->plan = tt_plan_with_steps(&p->adaptive.plan, steps);
    p->plan.method = tt_first_candidate(p->subset.design);
}

/* One run settles most cases: that with the most steps that could be within the budget. */
static tt_status try_variational(pilot *p, bool *taken, tt_error *error)
{
    const tt_method *method = tt_first_candidate(p->subset.design);
    const double budget = variational_budget(&p->adaptive);
    const double steps = ceil(GAIN_OF_AN_ALTERNATIVE * budget / equal_cost(method, 1));
    *taken = false;
    if (steps * LONGEST_STRIDE < GAIN_OF_AN_ALTERNATIVE * (double)p->adaptive.median)
        return TT_OK;
    tt_plan most = tt_plan_with_steps(&p->adaptive.plan, (uint64_t)fmin(steps, TT_MOST_STEPS));
    most.method = method;
    TT_TRY(confirm(p, &most, taken, error));
    if (!*taken)
        return TT_OK;
    TT_TRY(search_equal_steps(p, error));
    *taken = equal_cost(p->plan.method, (double)p->plan.steps) <= budget;
    return *taken ? confirm(p, &p->plan, taken, error) : TT_OK;
}

/* Members that are not each verified must all have the control that the hardest needs. */
static void take_adaptive_plan(pilot *p)
{
    p->plan = p->adaptive.plan;
    p->cut_short = false;
    if (!p->subset.design->verifies)
        p->plan.control.bits = p->adaptive.finest_bits;
}

static bool is_chaotic(const tt_adaptive_run *run)
{
    return run->unmet_count * MEMBERS_FOR_ONE_UNMET > run->met_count + run->unmet_count;
}

/* Stiff members, or singular coordinates, leave it with little to go by. */
static bool serves(const tt_adaptive_run *run)
{
    const size_t finished = run->met_count + run->unmet_count;
    return finished > 0 && finished >= run->unresolved_count;
}

static tt_status choose_freely(pilot *p, tt_error *error)
{
    bool variational = false;
    if (!serves(&p->adaptive))
        return search_equal_steps(p, error);
    if (p->subset.design->conservative && is_chaotic(&p->adaptive)) {
        take_plan_for_chaos(p);
        return TT_OK;
    }
    if (p->subset.design->conservative)
        TT_TRY(try_variational(p, &variational, error));
    if (!variational)
        take_adaptive_plan(p);
    return TT_OK;
}

static tt_status choose(pilot *p, tt_error *error)
{
    const tt_design *design = p->subset.design;
    const bool adaptive = !p->equal_steps && design->method_given && design->method->adaptive;
    const bool unbound = !p->equal_steps && !design->method_given && !design->variational;
    if (adaptive || unbound || design->verifies)
        TT_TRY(tt_search_adaptive_steps(&p->subset, &p->executor, &p->adaptive, error));
    if (adaptive)
        take_adaptive_plan(p);
    else
        TT_TRY(unbound ? choose_freely(p, error) : search_equal_steps(p, error));
    if (!p->plan.adaptive && design->verifies && serves(&p->adaptive))
        p->plan.control = p->adaptive.plan.control;
    return TT_OK;
}

static tt_status search(pilot *p, tt_error *error)
{
    const tt_design *design = p->subset.design;
    TT_TRY(tt_subset_choose(&p->subset, NULL, error));
    TT_TRY(choose(p, error));
    if (design->verifies)
        return TT_OK;
    TT_TRY(tt_estimate(design, &p->plan, NULL, &p->executor, &p->accuracy, error));
    p->accuracy.cut_short = p->cut_short;
    return TT_OK;
}

static tt_status pilot_job(tt_job *job, void *context, tt_error *error)
{
    pilot *p = context;
    p->executor = tt_executor_in_double(job, p->chosen);
    const tt_status status = search(p, error);
    tt_executor_close(&p->executor);
    return status;
}

void tt_warn_of_shortfall(const tt_design *design, const tt_accuracy *accuracy,
                          const tt_options *options)
{
    if (tt_accuracy_meets(accuracy, design->tolerance))
        return;
    tt_text text = {0};
    tt_text_add(&text, "the tolerance of ");
    tt_accuracy_judge(accuracy, design, &text);
    if (accuracy->tried > 0) {
        tt_text_add(&text, ". The error is ");
        tt_accuracy_describe(accuracy, design, &text);
    }
    tt_options_warn(options, text.failed ? "the tolerance is NOT met" : text.data);
    tt_text_free(&text);
}

static tt_status run_pilot(pilot *p, const tt_options *options, tt_plan *plan, tt_error *error)
{
    const tt_design *design = p->subset.design;
    tt_options_warn(options, tt_table_warning(design->table));
    *plan = tt_plan_of(design);
    if (design->tolerance == 0)
        return TT_OK;
    p->chosen = &options->target;
    const tt_status status = tt_job_prepare(options, (double)design->members, pilot_job, p, error);
    tt_arena_free(&p->subset.arena);
    TT_TRY(status);
    *plan = p->plan;
    if (!design->verifies)
        tt_warn_of_shortfall(design, &p->accuracy, options);
    return TT_OK;
}

tt_status tt_choose_plan(const tt_design *design, const tt_options *options, tt_plan *plan,
                         tt_accuracy *accuracy, tt_error *error)
{
    pilot p = {.subset.design = design};
    TT_TRY(run_pilot(&p, options, plan, error));
    if (accuracy)
        *accuracy = p.accuracy;
    return TT_OK;
}

tt_status tt_choose_equal_steps(const tt_design *design, const tt_options *options, tt_plan *plan,
                                tt_error *error)
{
    return run_pilot(&(pilot){.equal_steps = true, .subset.design = design}, options, plan, error);
}
