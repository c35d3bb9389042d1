/* Choosing between equal variational steps and adaptive ones. */
#include "analysis/pilot/pilot.h"

#include "analysis/pilot/search.h"
#include "support/sizes.h"

#include <math.h>

enum {
    /* An ensemble counts as chaotic if one member in this many is lost. */
    MEMBERS_FOR_ONE_LOST = 8,
    MEMBERS_TO_SPARE_RERUNS = 4096,
    MEMBERS_TO_COUNT_STEPS = 16,
    MOST_STEPS_UNPILOTED = 1 << 26
};

typedef struct pilot {
    const tt_target *chosen;
    bool equal_steps; /* are all that may be chosen */
    tt_executor executor;
    tt_subset subset;
    tt_adaptive_run adaptive;
    tt_equal_steps equal; /* its plan has no method until it has been searched for */
    tt_plan plan;
    bool cut_short;
    tt_accuracy accuracy;
} pilot;

static double variational_budget(const tt_adaptive_run *adaptive)
{
    return tt_variational_allowance(adaptive->median) * adaptive->plan.method->cost *
           adaptive->steps;
}

static bool is_unbound(const pilot *p)
{
    return !p->equal_steps && !p->subset.design->method_given && !p->subset.design->variational;
}

static tt_status search_equal_steps(pilot *p, tt_error *error)
{
    if (p->equal.plan.method)
        return TT_OK;
    return tt_search_equal_steps(&p->subset, &p->executor, is_unbound(p), &p->equal, error);
}

static tt_status take_equal_steps(pilot *p, tt_error *error)
{
    TT_TRY(search_equal_steps(p, error));
    p->plan = p->equal.plan;
    if (p->adaptive.met_count > 0 && p->equal.sound)
        TT_TRY(tt_confirm_plan(&p->subset, &p->executor, &p->adaptive, &p->plan, error));
    p->cut_short = p->equal.cut_short || p->plan.unconfirmed;
    return TT_OK;
}

/* No step meets the tolerance in chaos, but a variational one keeps the statistics sound. It is
 * about as long as the adaptive steps, or shorter if no member will be run again. */
static void take_plan_for_chaos(pilot *p)
{
    const uint64_t steps = p->adaptive.median * (p->subset.design->verifies_each ? 1 : 2);
    p->plan = tt_plan_with_steps(&p->adaptive.plan, steps);
    p->plan.method = tt_first_candidate(p->subset.design);
}

/* Members whose own checks are not made, or cannot be relied on, all get what the hardest needs. */
static void take_adaptive_plan(pilot *p)
{
    p->plan = p->adaptive.plan;
    p->cut_short = false;
    if (!p->subset.design->verifies_each)
        p->plan = tt_plan_adapted(p->subset.design, &p->plan, p->adaptive.finest);
}

static bool is_chaotic(const tt_adaptive_run *run)
{
    return run->lost_count * MEMBERS_FOR_ONE_LOST > tt_finished_count(run);
}

static tt_status choose_freely(pilot *p, tt_error *error)
{
    const bool conservative = p->subset.design->conservative;
    if (!tt_adaptive_serves(&p->adaptive))
        return take_equal_steps(p, error);
    if (conservative && !p->equal.sound && is_chaotic(&p->adaptive)) {
        take_plan_for_chaos(p);
        return TT_OK;
    }
    const bool serves_all = p->adaptive.unresolved_count == 0 || !p->equal.sound;
    const double budget = serves_all ? variational_budget(&p->adaptive) : HUGE_VAL;
    bool possible = p->equal.sound;
    if (conservative && !p->equal.plan.method && tt_finished_count(&p->adaptive) > 0)
        TT_TRY(tt_could_agree(&p->subset, &p->executor, &p->adaptive, budget, &possible, error));
    if (possible)
        TT_TRY(take_equal_steps(p, error));
    const double allowance =
        possible && p->plan.method->multistep ? tt_variational_allowance(p->adaptive.median) : 1;
    if (!possible || !p->equal.sound || p->plan.unconfirmed ||
        allowance * tt_equal_cost(p->plan.method, (double)p->plan.steps) > budget)
        take_adaptive_plan(p);
    return TT_OK;
}

static tt_status prepare_to_verify(pilot *p, tt_error *error)
{
    if (tt_adaptive_serves(&p->adaptive))
        p->plan.control = p->adaptive.plan.control;
    const bool pays = !p->equal_steps && p->equal.sound && !p->cut_short &&
                      p->subset.design->members >= MEMBERS_TO_SPARE_RERUNS;
    return pays ? tt_spare_reruns(&p->subset, &p->executor, &p->plan, error) : TT_OK;
}

/* A method with a far cheaper step is searched first, and bounds the search of adaptive steps. */
static tt_status choose(pilot *p, tt_error *error)
{
    const tt_design *design = p->subset.design;
    const bool adaptive = !p->equal_steps && design->method_given && design->method->adaptive;
    const bool unbound = is_unbound(p);
    const bool cheaper =
        2 * tt_first_candidate(design)->cost < tt_model_adaptive_method(design->model)->cost;
    if (!adaptive && (!unbound || cheaper))
        TT_TRY(search_equal_steps(p, error));
    const double rival = p->equal.sound
                             ? tt_equal_cost(p->equal.plan.method, (double)p->equal.plan.steps)
                             : HUGE_VAL;
    TT_TRY(tt_search_adaptive_steps(&p->subset, &p->executor, rival, &p->adaptive, error));
    if (adaptive)
        take_adaptive_plan(p);
    else
        TT_TRY(unbound ? choose_freely(p, error) : take_equal_steps(p, error));
    return design->verifies_each && !p->plan.adaptive ? prepare_to_verify(p, error) : TT_OK;
}

/* The study has made every choice, so this only finds how many steps are usual. */
static tt_status follow_local_tolerance(pilot *p, tt_error *error)
{
    const tt_design *design = p->subset.design;
    const tt_plan first = tt_plan_of(design);
    const uint64_t least = (uint64_t)tt_intervals_in(design->duration, design->longest_step);
    const tt_step_control control = {-ilogb(design->local_tolerance), least,
                                     tt_least(least + MOST_STEPS_UNPILOTED, TT_MOST_STEPS),
                                     .usual_steps = least};
    p->plan = tt_plan_adapted(design, &first, control);
    p->subset.count = tt_least(p->subset.count, MEMBERS_TO_COUNT_STEPS);
    return tt_predict_steps(&p->subset, &p->executor, p->plan, &p->plan.control.usual_steps, error);
}

static tt_status search(pilot *p, tt_error *error)
{
    const tt_design *design = p->subset.design;
    TT_TRY(tt_subset_choose(&p->subset, NULL, error));
    if (design->local_tolerance > 0)
        return follow_local_tolerance(p, error);
    TT_TRY(choose(p, error));
    if (design->verifies_each)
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
    if (!tt_needs_pilot(design))
        return TT_OK;
    p->chosen = &options->target;
    const tt_status status = tt_job_prepare(options, (double)design->members, pilot_job, p, error);
    tt_arena_free(&p->subset.arena);
    TT_TRY(status);
    *plan = p->plan;
    if (design->tolerance > 0 && !design->verifies_each)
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
    if (design->local_tolerance > 0)
        return tt_fail(error, TT_INPUT_ERROR,
                       "this command varies the step, and so cannot follow a local_tolerance; give "
                       "'step' as a number, or a tolerance, as in --set tolerance=1e-8");
    return run_pilot(&(pilot){.equal_steps = true, .subset.design = design}, options, plan, error);
}
