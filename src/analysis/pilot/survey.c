#include "analysis/pilot/survey.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    FIRST_STEPS = 16,
    /* Members that stop at once cost nothing at any step, so slight work alone is no bound. */
    MOST_SLIGHT_RUNGS = 20,
    RUNGS_FOR_A_TREND = 4,
    /* A failure that stays put after this many steps belongs to the motion, not to the step. */
    STEPS_BEFORE_A_TRUE_FAILURE = 1 << 14
};

/* The dearest run that is made, in nanoseconds: at all, and for members that fail when the rest
 * need no more. */
#define MOST_WORK 3e10
#define PATIENCE 2e8
/* Coarse runs can agree by all stepping over a brief event, so any as cheap as this is made. */
#define SLIGHT_WORK 1e7
/* A gap below this falls at the rate that the motion allows, and not by luck. */
#define CONVERGING 0.01
/* Halving the step gains more than this, unless the step is far too long, the motion has a kink or
 * rounding has taken over. */
#define HEALTHY_GAIN 3
/* Two runs' roundings are seldom further apart than this factor. */
#define ROUNDING_SPREAD 30
#define SAME_TIME 0.01

typedef struct climb {
    tt_sample *sample;
    tt_stepper stepper;
    double target;
    tt_survey *survey;
    tt_gaps gaps;                                       /* between the last two rungs */
    double earlier[RUNGS_FOR_A_TREND][TT_MOST_SAMPLED]; /* the same at the end, newest first */
    bool at_floor[TT_MOST_SAMPLED]; /* rounding, or what chaos makes of it, outweighs the step */
} climb;

static double time_reached(const tt_trial *trial, size_t member)
{
    return trial->looks[TT_END].outputs[0][member];
}

static tt_status add_rung(climb *c, tt_error *error)
{
    tt_survey *survey = c->survey;
    tt_trial *rung = &survey->rungs[survey->count];
    const uint64_t steps = survey->count > 0 ? tt_finer_steps(rung[-1].steps) : FIRST_STEPS;
    TT_TRY(tt_trial_run(c->sample, c->stepper, steps, rung, error));
    if (survey->count++ == 0)
        return TT_OK;
    memmove(c->earlier + 1, c->earlier, sizeof c->earlier - sizeof c->earlier[0]);
    memcpy(c->earlier[0], c->gaps.at[TT_END], sizeof c->earlier[0]);
    tt_trial_compare(rung - 1, rung, &c->gaps);

    /* The next halving is taken to gain what the last did, and no more than the order allows. */
    const double least_ratio = ldexp(1, -c->stepper.method->order);
    survey->survivors = 0;
    for (size_t k = 0; k < c->sample->count; k++) {
        const double gap = c->gaps.at[TT_END][k];
        const double ratio = isfinite(c->earlier[0][k]) ? fmin(gap / c->earlier[0][k], 1) : 1;
        survey->doubts[k] = gap * fmax(ratio, least_ratio);
        survey->survivors += !tt_trial_failed(rung, k);
    }
    return TT_OK;
}

static bool wants_more(const climb *c, size_t k)
{
    return !tt_trial_failed(tt_survey_finest(c->survey), k) && !c->at_floor[k] &&
           c->gaps.at[TT_END][k] + c->survey->doubts[k] > c->target;
}

static bool is_stuck(const climb *c, size_t k)
{
    return wants_more(c, k) && c->gaps.at[TT_END][k] * HEALTHY_GAIN > c->earlier[0][k];
}

static bool any(const climb *c, bool (*holds)(const climb *c, size_t k))
{
    for (size_t k = 0; k < c->sample->count; k++)
        if (holds(c, k))
            return true;
    return false;
}

/* Where halving the step changes a member no more than other rounding does, from the first look to
 * the last, no step will do better. A step that is too long shows at the early looks. If rounding
 * alone loses the member, it is enough that the step would have met the target but for chaos. */
static tt_status find_floors(climb *c, tt_error *error)
{
    const tt_trial *finest = tt_survey_finest(c->survey);
    tt_trial twin;
    tt_gaps rounding;
    TT_TRY(tt_trial_run_twin(c->sample, c->stepper, finest->steps, &twin, error));
    tt_trial_compare(&twin, finest, &rounding);
    const double least = DBL_EPSILON * sqrt((double)finest->steps);
    for (size_t k = 0; k < c->sample->count; k++) {
        const bool lost = rounding.at[TT_END][k] > TT_PARTED;
        const double spread = fmax(ROUNDING_SPREAD, lost ? c->target / least : 0);
        bool explained = is_stuck(c, k);
        for (size_t look = 0; look < TT_LOOKS; look++)
            explained &= c->gaps.at[look][k] <= spread * (rounding.at[look][k] + least);
        c->at_floor[k] |= explained;
    }
    return TT_OK;
}

/* Whether the member failed in a way that a shorter step might mend. */
static bool may_recover(const climb *c, size_t k)
{
    const tt_trial *finest = tt_survey_finest(c->survey);
    if (!tt_trial_failed(finest, k) || finest->looks[TT_END].status[k] == TT_MEMBER_INVALID)
        return false;
    const double time = time_reached(finest, k);
    const double share = time / c->sample->design->plan.duration;
    return share == 1 || share * (double)finest->steps < STEPS_BEFORE_A_TRUE_FAILURE ||
           fabs(time - time_reached(finest - 1, k)) > SAME_TIME * time;
}

/* Members that stop cost nothing afterwards. */
static double next_cost(const climb *c)
{
    const tt_trial *finest = tt_survey_finest(c->survey);
    double share = 0;
    for (size_t k = 0; k < c->sample->count; k++) {
        const double own = time_reached(finest, k) / c->sample->design->plan.duration;
        share = fmax(share, may_recover(c, k) ? 1 : own);
    }
    return tt_trial_cost(c->sample, c->stepper.method, 2 * share * (double)finest->steps);
}

/* Whether the member converges too slowly to get there within the limit, as across a jump. It is
 * granted the order of 1 at least. */
static bool is_hopeless(const climb *c, size_t k)
{
    const double then = c->earlier[RUNGS_FOR_A_TREND - 1][k];
    double gap = c->gaps.at[TT_END][k];
    if (!wants_more(c, k) || !(then > 0 && then < CONVERGING))
        return false;
    const double gain = fmax(sqrt(sqrt(then / gap)), 2);
    for (int rungs = ilogb(MOST_WORK / next_cost(c)); rungs >= 0; rungs--)
        gap /= gain;
    return gap > c->target;
}

static bool is_slight(const climb *c)
{
    return c->survey->count < MOST_SLIGHT_RUNGS && next_cost(c) <= SLIGHT_WORK;
}

static bool may_go_on(const climb *c)
{
    const double cost = next_cost(c);
    return c->survey->count < TT_MOST_RUNGS && cost <= MOST_WORK &&
           (cost <= PATIENCE || !any(c, is_hopeless));
}

tt_status tt_survey_make(tt_sample *sample, tt_stepper stepper, double target, tt_survey *survey,
                         tt_error *error)
{
    climb c = {.sample = sample, .stepper = stepper, .target = target, .survey = survey};
    *survey = (tt_survey){.settled = 1};
    TT_TRY(add_rung(&c, error));
    TT_TRY(add_rung(&c, error));
    do {
        TT_TRY(add_rung(&c, error));
        if (any(&c, is_stuck))
            TT_TRY(find_floors(&c, error));
        const bool waiting =
            any(&c, may_recover) && (survey->survivors == 0 || next_cost(&c) <= PATIENCE);
        if (any(&c, wants_more))
            survey->settled = survey->count - 1;
        else if (!waiting && !is_slight(&c))
            return TT_OK;
    } while (may_go_on(&c));
    survey->cut_short = true;
    survey->settled = survey->count - 2;
    return TT_OK;
}

double tt_survey_error(const tt_survey *survey, const tt_trial *run)
{
    const tt_trial *finest = tt_survey_finest(survey);
    tt_gaps gaps;
    tt_trial_compare(run, finest, &gaps);
    double worst = 0;
    for (size_t k = 0; k < finest->scales.members; k++)
        if (!tt_trial_failed(finest, k))
            worst = fmax(worst, gaps.at[TT_END][k] + survey->doubts[k]);
    return worst;
}
