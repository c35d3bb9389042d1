/* The control of adaptive steps by which the subset is verified at the least cost. */
#include "analysis/pilot/search.h"

#include "support/sizes.h"

#include <math.h>

enum {
    LEAST_BITS = 14,
    BITS_FOR_BOUNDS = 22,
    BITS_BETWEEN_TRIES = 3,
    MOST_TRIES = 6,
    MEMBERS_FOR_ONE_RERUN = 3,
    /* A member may always try this many, and this many times as many as the median one. */
    MOST_STEPS = 1 << 21,
    MOST_STEPS_FOR_A_USUAL_ONE = 1024,
    LIMIT_GROWTH = 16,
    /* But beside a rival it may cost only this many times as much, or try this many steps. */
    DEAREST = 4,
    LEAST_LIMIT = 4096,
    /* A search that is not negligible may cost one part in this many of the run. */
    PAYBACK = 32,
    PAYBACK_OF_A_NEW_START = 2
};

/* In nanoseconds: a run that nobody notices, and the dearest that is made. */
#define NEGLIGIBLE_WORK 1e6
#define MOST_WORK 3e10
/* Two runs that both claim the tolerance differ by this much more only if one missed something. */
#define CLEAR_DISAGREEMENT 16

typedef struct search {
    tt_subset *subset;
    tt_executor *executor;
    double rival;
    tt_adaptive_run *best;
} search;

static void count_member(const tt_verifier *v, size_t k, double tolerance, tt_adaptive_run *run)
{
    const tt_verdict *verdict = &v->verdicts[k];
    const tt_step_control control = v->levels.of[(size_t)verdict->level].plan.control;
    run->met[k] = verdict->own.error <= tolerance;
    run->met_count += run->met[k];
    run->unmet_count += verdict->own.error > tolerance;
    run->rerun_count += verdict->level > 0;
    run->lost_count += isinf(verdict->own.error) != 0;
    run->ended_count += verdict->ended_by_events == 1;
    run->unresolved_count += verdict->ended_by_events == 0 &&
                             tt_status_at(&v->integrator->snapshot, k) == TT_MEMBER_UNRESOLVED &&
                             v->integrator->snapshot.time[k] > 0;
    if (run->met[k] && control.bits > run->finest.bits)
        run->finest = control;
}

static void sum_up(const tt_verifier *v, tt_adaptive_run *run)
{
    uint64_t steps[TT_LARGEST_SUBSET], bits[TT_LARGEST_SUBSET];
    size_t count = 0;
    for (size_t k = 0; k < v->integrator->snapshot.count; k++) {
        const tt_verdict *verdict = &v->verdicts[k];
        count_member(v, k, v->integrator->design->tolerance, run);
        if (isnan(verdict->own.error) && verdict->ended_by_events == 0)
            continue;
        run->steps += verdict->steps;
        steps[count] = (uint64_t)verdict->result_steps;
        bits[count++] = (uint64_t)v->levels.of[(size_t)verdict->level].bits;
    }
    run->steps /= fmax((double)count, 1);
    run->median = tt_median_of(steps, count);
    run->median_bits = (int)tt_median_of(bits, count);
}

static tt_status keep(tt_subset *subset, const tt_verifier *v, tt_adaptive_run *run,
                      tt_error *error)
{
    const tt_design *design = subset->design;
    sum_up(v, run);
    TT_TRY(tt_scales_create(design, subset->count, design->duration, &subset->arena, &run->scales,
                            error));
    memcpy(run->scales.across, v->first.scales.across, tt_scales_bytes(&run->scales));
    return tt_snapshot_copy(&v->integrator->snapshot, design->output_count, &subset->arena,
                            &run->results, error);
}

static tt_status try_control(const search *s, tt_step_control control, tt_adaptive_run *run,
                             tt_error *error)
{
    const tt_design *design = s->subset->design;
    const tt_inputs inputs = {.count = s->subset->count, .columns = s->subset->inputs};
    const tt_plan first = tt_plan_of(design);
    *run = (tt_adaptive_run){tt_plan_adapted(design, &first, control), .finest = control};
    tt_plan limited = run->plan;
    if (isfinite(s->rival))
        limited.control.most_steps =
            (uint64_t)fmax(DEAREST * s->rival / limited.method->cost, LEAST_LIMIT);
    tt_verified verified;
    tt_status status =
        tt_verify(s->executor, NULL, design, &limited, &inputs, TT_REFINING, &verified, error);
    if (status == TT_OK)
        status = keep(s->subset, &verified.verifier, run, error);
    tt_verified_close(&verified);
    return status;
}

/* What the best run has shown of the steps that members need. */
static tt_step_control informed_control(const tt_adaptive_run *best)
{
    tt_step_control control = best->plan.control;
    control.usual_steps = best->median;
    control.most_steps = (uint64_t)fmin(
        fmax((double)control.most_steps, (double)best->median * MOST_STEPS_FOR_A_USUAL_ONE),
        (double)TT_MOST_STEPS);
    return control;
}

/* If most members run out of steps, the run is long and they are not the exceptions. But so long a
 * run is left to equal steps where it can be. */
static bool needs_more_steps(const search *s)
{
    const tt_design *design = s->subset->design;
    const bool has_alternative = design->method_given ? !design->method->adaptive
                                                      : design->conservative || design->variational;
    return !has_alternative && isinf(s->rival) &&
           s->best->unresolved_count > tt_finished_count(s->best);
}

static tt_status begin(const search *s, tt_error *error)
{
    const tt_design *design = s->subset->design;
    const int bits = design->bounds ? BITS_FOR_BOUNDS : 2 - ilogb(design->tolerance);
    tt_step_control control = {(int)fmin(fmax(bits, LEAST_BITS), TT_MOST_BITS),
                               TT_LEAST_ADAPTIVE_STEPS, MOST_STEPS, .usual_steps = TT_DENSE_STEPS};
    for (const tt_adaptive_run *run = s->best;; control.most_steps *= LIMIT_GROWTH) {
        TT_TRY(try_control(s, control, s->best, error));
        if (!needs_more_steps(s) ||
            tt_pilot_run_cost(s->subset, run->plan.method, (double)control.most_steps) > MOST_WORK)
            return TT_OK;
    }
}

/* `payback` is how many times the cost of a try the run must take. */
static bool is_worth_searching(const search *s, double payback)
{
    const tt_method *method = s->best->plan.method;
    const double work = tt_pilot_run_cost(s->subset, method, s->best->steps);
    const double each = method->cost * s->best->steps;
    return each <= DEAREST * s->rival &&
           (work <= NEGLIGIBLE_WORK || payback * work <= each * (double)s->subset->design->members);
}

/* Takes these bits if they save steps. */
static tt_status try_bits(const search *s, int bits, bool *taken, tt_error *error)
{
    tt_step_control control = informed_control(s->best);
    tt_adaptive_run run;
    control.bits = bits;
    *taken = false;
    if (bits < LEAST_BITS || bits > TT_MOST_BITS)
        return TT_OK;
    TT_TRY(try_control(s, control, &run, error));
    *taken = run.steps < s->best->steps && tt_finished_count(&run) >= tt_finished_count(s->best);
    if (*taken)
        *s->best = run;
    return TT_OK;
}

/* Moves the bits one way for as long as that saves steps. Returns whether they moved. */
static tt_status descend(const search *s, int change, bool *moved, tt_error *error)
{
    bool taken = true;
    for (int i = 0; i < MOST_TRIES && taken && is_worth_searching(s, PAYBACK); i++) {
        TT_TRY(try_bits(s, s->best->plan.control.bits + change, &taken, error));
        *moved |= taken;
    }
    return TT_OK;
}

/* Where most members are run again far more finely, small changes would find no way down. */
static tt_status begin_where_most_end(const search *s, tt_error *error)
{
    const int bits = s->best->median_bits - BITS_BETWEEN_TRIES;
    bool taken = false;
    const bool is_far = bits > s->best->plan.control.bits + BITS_BETWEEN_TRIES;
    return is_far && is_worth_searching(s, PAYBACK_OF_A_NEW_START)
               ? try_bits(s, bits, &taken, error)
               : TT_OK;
}

static tt_status check_strictly(const search *s, tt_error *error)
{
    tt_step_control control = informed_control(s->best);
    bool moved = false;
    control.sensitive = true;
    TT_TRY(try_control(s, control, s->best, error));
    return descend(s, BITS_BETWEEN_TRIES, &moved, error);
}

/* Whether any member would have had too low an estimate at level 0, by what its best run shows. */
static tt_status find_underestimate(const search *s, bool *found, tt_error *error)
{
    const tt_design *design = s->subset->design;
    const tt_adaptive_run *best = s->best;
    tt_levels levels;
    tt_snapshot run, twin;
    tt_levels_plan(design, &best->plan, TT_REFINING, &levels);
    TT_TRY(tt_run_subset_to_end(s->subset, s->executor, &levels.of[0].plan, &run, error));
    TT_TRY(tt_run_subset_to_end(s->subset, s->executor, &levels.of[0].twin, &twin, error));
    tt_discrepancy errors[TT_LARGEST_SUBSET], differences[TT_LARGEST_SUBSET];
    tt_compare_for_tolerance(&best->scales, &run, &best->results, errors);
    tt_compare_for_tolerance(&best->scales, &twin, &run, differences);
    for (size_t k = 0; k < s->subset->count; k++)
        *found |= best->met[k] && errors[k].error > design->tolerance &&
                  (design->bounds || differences[k].error < TT_DECORRELATED) &&
                  errors[k].error > levels.of[0].factor * differences[k].error;
    return TT_OK;
}

/* The more members fail their first check, the more would pass it by luck; unless a twin's error is
 * a steady multiple of the run's, as it is where errors grow only as a power of the time. */
static tt_status allow_for_sensitivity(const search *s, tt_error *error)
{
    bool sensitive = s->best->unmet_count > 0;
    if (!sensitive && MEMBERS_FOR_ONE_RERUN * s->best->rerun_count > s->best->met_count)
        TT_TRY(find_underestimate(s, &sensitive, error));
    return sensitive ? check_strictly(s, error) : TT_OK;
}

double tt_error_against(const tt_adaptive_run *reference, const tt_snapshot *results,
                        const bool *counted)
{
    tt_discrepancy each[TT_LARGEST_SUBSET];
    tt_compare_for_tolerance(&reference->scales, results, &reference->results, each);
    double worst = 0;
    for (size_t k = 0; k < results->count; k++)
        if (reference->met[k] && (!counted || counted[k]))
            worst = fmax(worst, isnan(each[k].error) ? HUGE_VAL : each[k].error);
    return worst;
}

/* Where nothing happens steps grow long, and a run and its twin can both miss a brief force. Dense
 * steps also show whether rounding matters, which a looser twin would not have more of. */
static tt_status look_for_brief_forces(const search *s, tt_error *error)
{
    const double allowed = CLEAR_DISAGREEMENT * s->subset->design->tolerance;
    tt_step_control control = informed_control(s->best);
    if (control.usual_steps >= (uint64_t)16 * TT_DENSE_STEPS)
        return TT_OK;
    tt_adaptive_run dense;
    control.least_steps = TT_DENSE_STEPS;
    control.sensitive = true; /* so many steps may leave rounding as the main error */
    TT_TRY(try_control(s, control, &dense, error));
    const bool may_be_chaos = s->subset->design->conservative && !s->subset->design->has_jump;
    const size_t regained = dense.met_count - tt_least(s->best->met_count, dense.met_count);
    if (tt_error_against(&dense, &s->best->results, s->best->met) > allowed ||
        (regained > 0 && 2 * regained >= s->best->unmet_count && !may_be_chaos))
        *s->best = dense;
    else if (dense.unmet_count > s->best->unmet_count && !s->best->plan.control.sensitive)
        return check_strictly(s, error);
    return TT_OK;
}

tt_status tt_search_adaptive_steps(tt_subset *subset, tt_executor *executor, double rival,
                                   tt_adaptive_run *best, tt_error *error)
{
    const search s = {subset, executor, rival, best};
    bool moved = false;
    TT_TRY(begin(&s, error));
    if (!tt_adaptive_serves(best))
        return TT_OK;
    TT_TRY(begin_where_most_end(&s, error));
    TT_TRY(descend(&s, BITS_BETWEEN_TRIES, &moved, error));
    if (!moved && best->unmet_count == 0) /* chaos would be cheapest with no accuracy at all */
        TT_TRY(descend(&s, -BITS_BETWEEN_TRIES, &moved, error));
    TT_TRY(allow_for_sensitivity(&s, error));
    TT_TRY(look_for_brief_forces(&s, error));
    best->plan.control = informed_control(best);
    best->finest.usual_steps = best->plan.control.usual_steps;
    best->finest.most_steps = best->plan.control.most_steps;
    return TT_OK;
}
