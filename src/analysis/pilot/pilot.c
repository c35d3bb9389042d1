#include "analysis/pilot/pilot.h"

#include "analysis/pilot/estimate.h"
#include "analysis/pilot/survey.h"

#include <math.h>
#include <stdlib.h>

/* The sample must beat the tolerance by these factors: if it is the whole ensemble, and if not. */
#define MARGIN 2
#define MARGIN_FOR_THE_UNSEEN 4
/* No member of the sample may fail at a step this much longer, or unseen ones would at the plan's.
 */
#define HEADROOM 1.25
/* Step counts are tried at powers of this, aiming this far inside the target. */
#define NOTCH 1.03
#define AIM 0.9
/* A plan must cost less than this share of the best so far to be worth a trial. */
#define WORTHWHILE 0.95
/* In nanoseconds: a trial that nobody notices, and the compiling of a method for a typed model. */
#define SLIGHT_WORK 1e7
#define COMPILING 2e9

enum {
    MOST_TIGHTENINGS = 5,
    BOLDEST_CUT = 4,
    /* A search that is not slight may cost one part in this many of the run that it may shorten. */
    PAYBACK = 8,
    RUNG_IF_ALL_FAIL = 6
};

typedef struct pilot {
    const tt_target *chosen;
    tt_sample sample;
    double target;
    tt_survey survey;
    tt_trial best;
    tt_accuracy accuracy;
} pilot;

static double member_cost(const tt_trial *trial)
{
    return trial->method->cost * (double)trial->steps;
}

static bool is_candidate(const tt_design *design, const tt_method *method)
{
    return design->method_given ? method == design->method : tt_design_can_use(design, method);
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

static bool meets_target(const pilot *p, const tt_trial *trial)
{
    return tt_survey_error(&p->survey, trial) <= p->target;
}

static bool is_worth_searching(const pilot *p, double overhead)
{
    const double work = tt_trial_cost(&p->sample, p->best.method, (double)p->best.steps);
    const double run = member_cost(&p->best) * (double)p->sample.design->members;
    return work + overhead <= SLIGHT_WORK || PAYBACK * work + overhead <= run;
}

/* The fewest steps that would meet the target if the error went as the order. By multiplication,
 * since the C library's powers differ between machines. */
static double predict_steps(const pilot *p, const tt_trial *trial)
{
    double growth = 1;
    for (int i = 0; i < trial->method->order; i++)
        growth *= NOTCH;
    double steps = (double)trial->steps;
    double error = tt_survey_error(&p->survey, trial);
    while (error * growth <= AIM * p->target && steps * BOLDEST_CUT > (double)trial->steps) {
        error *= growth;
        steps /= NOTCH;
    }
    return ceil(steps);
}

/* Takes steps away from a trial that meets the target, so long as it still does. */
static tt_status tighten(pilot *p, tt_stepper stepper, tt_trial *trial, tt_error *error)
{
    double too_few = 0;
    for (int i = 0; i < MOST_TIGHTENINGS; i++) {
        double steps = predict_steps(p, trial);
        if (steps <= too_few)
            steps = ceil(sqrt(too_few * (double)trial->steps));
        if (steps > WORTHWHILE * (double)trial->steps)
            break;
        tt_trial fewer;
        TT_TRY(tt_trial_run(&p->sample, stepper, (uint64_t)steps, &fewer, error));
        if (meets_target(p, &fewer))
            *trial = fewer;
        else
            too_few = steps;
    }
    return TT_OK;
}

static tt_status leave_headroom(pilot *p, tt_stepper stepper, tt_trial *trial, tt_error *error)
{
    if (tt_sample_is_whole(&p->sample))
        return TT_OK;
    const double steps = (double)trial->steps;
    tt_trial other;
    TT_TRY(tt_trial_run(&p->sample, stepper, (uint64_t)fmax(steps / HEADROOM, 1), &other, error));
    if (isfinite(tt_survey_error(&p->survey, &other)))
        return TT_OK;
    TT_TRY(tt_trial_run(&p->sample, stepper, (uint64_t)ceil(steps * HEADROOM), &other, error));
    if (meets_target(p, &other))
        *trial = other;
    return TT_OK;
}

/* One trial settles most rivals: that with the most steps at which it would still be cheaper. */
static tt_status race(pilot *p, tt_stepper rival, tt_error *error)
{
    const double steps = floor(WORTHWHILE * member_cost(&p->best) / rival.method->cost);
    if (steps < 1 || steps * HEADROOM > (double)TT_MOST_STEPS)
        return TT_OK;
    tt_trial trial;
    TT_TRY(tt_trial_run(&p->sample, rival, (uint64_t)steps, &trial, error));
    if (!meets_target(p, &trial))
        return TT_OK;
    TT_TRY(tighten(p, rival, &trial, error));
    TT_TRY(leave_headroom(p, rival, &trial, error));
    if (member_cost(&trial) < member_cost(&p->best))
        p->best = trial;
    return TT_OK;
}

/* A typed model must compile each rival, so it tries one of each order, until one loses. */
static tt_status race_rivals(pilot *p, tt_error *error)
{
    const tt_design *design = p->sample.design;
    const bool typed = !design->built_in;
    for (const tt_method *method = next_candidate(design, p->best.method);
         method && is_worth_searching(p, typed ? COMPILING : 0);
         method = next_candidate(design, method)) {
        if (typed && method->order == p->best.method->order)
            continue;
        tt_stepper rival;
        TT_TRY(tt_stepper_open(&p->sample, p->chosen, method, &rival, error));
        const tt_status status = race(p, rival, error);
        tt_device_kernel_close(rival.integrator);
        TT_TRY(status);
        if (typed && p->best.method != method)
            break;
    }
    return TT_OK;
}

/* The coarsest from which all meet the target. If there is none, the best that was found. */
static const tt_trial *choose_rung(const pilot *p)
{
    const tt_survey *survey = &p->survey;
    size_t rung = survey->count - 2;
    if (survey->survivors == 0)
        return &survey->rungs[rung < RUNG_IF_ALL_FAIL ? rung : RUNG_IF_ALL_FAIL];
    if (!meets_target(p, &survey->rungs[rung]))
        return &survey->rungs[survey->settled];
    while (rung > 0 && meets_target(p, &survey->rungs[rung - 1]))
        rung--;
    return &survey->rungs[rung];
}

static bool has_a_sound_plan(const pilot *p)
{
    return p->survey.survivors > 0 && meets_target(p, &p->best);
}

static tt_status plan_by(pilot *p, tt_stepper stepper, tt_error *error)
{
    TT_TRY(tt_survey_make(&p->sample, stepper, p->target, &p->survey, error));
    p->best = *choose_rung(p);
    if (!has_a_sound_plan(p))
        return TT_OK;
    if (is_worth_searching(p, 0))
        TT_TRY(tighten(p, stepper, &p->best, error));
    return leave_headroom(p, stepper, &p->best, error);
}

static tt_status work(tt_job *job, void *context, tt_error *error)
{
    pilot *p = context;
    const tt_design *design = p->sample.design;
    p->sample.job = job;
    TT_TRY(tt_sample_choose(&p->sample, error));
    p->target =
        design->tolerance / (tt_sample_is_whole(&p->sample) ? MARGIN : MARGIN_FOR_THE_UNSEEN);

    tt_stepper first;
    TT_TRY(tt_stepper_open(&p->sample, p->chosen, next_candidate(design, NULL), &first, error));
    const tt_status status = plan_by(p, first, error);
    tt_device_kernel_close(first.integrator);
    TT_TRY(status);
    if (has_a_sound_plan(p))
        TT_TRY(race_rivals(p, error));

    p->accuracy = tt_accuracy_of(&p->sample, &p->best.looks[TT_END], tt_survey_finest(&p->survey),
                                 tt_richardson_factor(first.method));
    p->accuracy.cut_short = p->survey.cut_short;
    return TT_OK;
}

void tt_warn_of_shortfall(const tt_design *design, const tt_accuracy *accuracy,
                          const tt_options *options)
{
    if (tt_accuracy_meets(accuracy, design->tolerance))
        return;
    tt_text text = {0};
    tt_text_add(&text, "the tolerance of ");
    tt_accuracy_judge(accuracy, design->tolerance, &text);
    if (accuracy->tried > 0) {
        tt_text_add(&text, ". The error is ");
        tt_accuracy_describe(accuracy, design->members, &text);
    }
    tt_options_warn(options, text.failed ? "the tolerance is NOT met" : text.data);
    tt_text_free(&text);
}

tt_status tt_pilot(tt_design *design, const tt_options *options, tt_accuracy *accuracy,
                   tt_error *error)
{
    if (design->tolerance == 0)
        return TT_OK;
    pilot *p = calloc(1, sizeof *p);
    if (!p)
        return tt_fail_memory(error);
    p->chosen = &options->target;
    p->sample.design = design;
    tt_status status = tt_job_prepare(options, (double)design->members, work, p, error);
    if (status == TT_OK) {
        tt_design_adopt(design, p->best.method, p->best.steps);
        if (accuracy)
            *accuracy = p->accuracy;
        tt_warn_of_shortfall(design, &p->accuracy, options);
    }
    tt_arena_free(&p->sample.arena);
    free(p);
    return status;
}
