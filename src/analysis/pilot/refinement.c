#include "analysis/pilot/refinement.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    FIRST_STEPS = 16,
    /* Members that stop at once cost nothing at any step, so negligible work alone is no bound. */
    MOST_NEGLIGIBLE_LEVELS = 20,
    LEVELS_FOR_A_TREND = 4,
    /* A failure that stays put after this many steps belongs to the motion, not to the step. */
    STEPS_BEFORE_A_TRUE_FAILURE = 1 << 14
};

/* The dearest run that is made, in nanoseconds: at all, and for members that fail when the rest
 * need no more. */
#define MOST_WORK 3e10
#define MOST_WORK_FOR_FAILURES 2e8
/* Coarse runs can agree by all stepping over a brief event, so any as cheap as this is made. */
#define NEGLIGIBLE_WORK 1e7
/* A difference below this falls at the rate that the motion allows, and not by luck. */
#define CONVERGING 0.01
/* Halving the step gains more than this, unless the step is far too long, the motion has a kink or
 * rounding has taken over. */
#define HEALTHY_GAIN 3
/* Two runs' roundings are seldom further apart than this factor. */
#define ROUNDING_SPREAD 30

typedef struct refiner {
    tt_subset *subset;
    tt_executor *executor;
    const tt_plan *plan; /* but for its steps */
    double target;
    tt_refinement *refinement;
    tt_differences differences;                            /* between the last two levels */
    double earlier[LEVELS_FOR_A_TREND][TT_LARGEST_SUBSET]; /* the same at the end, newest first */
    bool at_floor[TT_LARGEST_SUBSET]; /* rounding, or what chaos makes of it, outweighs the step */
} refiner;

static double time_reached(const tt_pilot_run *run, size_t member)
{
    return tt_pilot_run_end(run)->time[member];
}

static tt_status add_level(refiner *r, tt_error *error)
{
    tt_refinement *refinement = r->refinement;
    tt_pilot_run *level = &refinement->levels[refinement->count];
    const uint64_t steps =
        refinement->count > 0 ? tt_finer_steps(level[-1].plan.steps) : FIRST_STEPS;
    TT_TRY(tt_run_subset(r->subset, r->executor, tt_plan_with_steps(r->plan, steps), level, error));
    if (refinement->count++ == 0)
        return TT_OK;
    memmove(r->earlier + 1, r->earlier, sizeof r->earlier - sizeof r->earlier[0]);
    memcpy(r->earlier[0], r->differences.at[TT_LAST_PILOT_TIME], sizeof r->earlier[0]);
    tt_compare_pilot_runs(level - 1, level, &r->differences);

    /* The next halving is taken to gain what the last did, and no more than the order allows. */
    const double least_ratio = ldexp(1, -r->plan->method->order);
    refinement->survivors = 0;
    for (size_t k = 0; k < r->subset->count; k++) {
        const double difference = r->differences.at[TT_LAST_PILOT_TIME][k];
        const double ratio =
            isfinite(r->earlier[0][k]) ? fmin(difference / r->earlier[0][k], 1) : 1;
        refinement->uncertainties[k] = difference * fmax(ratio, least_ratio);
        refinement->survivors += !tt_pilot_run_failed(level, k);
    }
    return TT_OK;
}

static bool wants_more(const refiner *r, size_t k)
{
    return !tt_pilot_run_failed(tt_refinement_finest(r->refinement), k) && !r->at_floor[k] &&
           r->differences.at[TT_LAST_PILOT_TIME][k] + r->refinement->uncertainties[k] > r->target;
}

static bool is_stuck(const refiner *r, size_t k)
{
    return wants_more(r, k) &&
           r->differences.at[TT_LAST_PILOT_TIME][k] * HEALTHY_GAIN > r->earlier[0][k];
}

static bool any(const refiner *r, bool (*holds)(const refiner *r, size_t k))
{
    for (size_t k = 0; k < r->subset->count; k++)
        if (holds(r, k))
            return true;
    return false;
}

/* Where halving the step changes a member no more than other rounding does, from the first time to
 * the last, no step will do better. A step that is too long shows at the early times. If rounding
 * alone loses the member, it is enough that the step would have met the target but for chaos. */
static tt_status find_floors(refiner *r, tt_error *error)
{
    const tt_pilot_run *finest = tt_refinement_finest(r->refinement);
    tt_pilot_run perturbed;
    tt_differences rounding;
    tt_plan plan = finest->plan;
    plan.step = nextafter(plan.step, 0); /* so that the run differs by its rounding alone */
    TT_TRY(tt_run_subset(r->subset, r->executor, plan, &perturbed, error));
    tt_compare_pilot_runs(&perturbed, finest, &rounding);
    const double least = DBL_EPSILON * sqrt((double)finest->plan.steps);
    for (size_t k = 0; k < r->subset->count; k++) {
        const bool lost = rounding.at[TT_LAST_PILOT_TIME][k] > fmax(TT_DECORRELATED, r->target);
        const double spread = fmax(ROUNDING_SPREAD, lost ? r->target / least : 0);
        bool within_rounding = is_stuck(r, k);
        for (size_t time = 0; time < TT_PILOT_TIMES; time++)
            within_rounding &=
                r->differences.at[time][k] <= spread * (rounding.at[time][k] + least);
        r->at_floor[k] |= within_rounding;
    }
    return TT_OK;
}

/* Whether the member failed in a way that a shorter step might mend. */
static bool may_recover(const refiner *r, size_t k)
{
    const tt_pilot_run *finest = tt_refinement_finest(r->refinement);
    if (!tt_pilot_run_failed(finest, k) ||
        tt_status_at(tt_pilot_run_end(finest), k) == TT_MEMBER_INVALID)
        return false;
    const double time = time_reached(finest, k);
    const double share = time / r->plan->duration;
    return share == 1 || share * (double)finest->plan.steps < STEPS_BEFORE_A_TRUE_FAILURE ||
           fabs(time - time_reached(finest - 1, k)) > TT_SAME_TIME * time;
}

/* Members that stop cost nothing afterwards. */
static double next_cost(const refiner *r)
{
    const tt_pilot_run *finest = tt_refinement_finest(r->refinement);
    double share = 0;
    for (size_t k = 0; k < r->subset->count; k++) {
        const double own = time_reached(finest, k) / r->plan->duration;
        share = fmax(share, may_recover(r, k) ? 1 : own);
    }
    return tt_pilot_run_cost(r->subset, r->plan->method, 2 * share * (double)finest->plan.steps);
}

/* Whether the member converges too slowly to get there within the limit, as across a jump. It is
 * granted the order of 1 at least. */
static bool is_hopeless(const refiner *r, size_t k)
{
    const double then = r->earlier[LEVELS_FOR_A_TREND - 1][k];
    double difference = r->differences.at[TT_LAST_PILOT_TIME][k];
    if (!wants_more(r, k) || !(then > 0 && then < CONVERGING))
        return false;
    const double gain = fmax(sqrt(sqrt(then / difference)), 2);
    for (int levels = ilogb(MOST_WORK / next_cost(r)); levels >= 0; levels--)
        difference /= gain;
    return difference > r->target;
}

static bool is_negligible(const refiner *r)
{
    return r->refinement->count < MOST_NEGLIGIBLE_LEVELS && next_cost(r) <= NEGLIGIBLE_WORK;
}

static bool may_refine(const refiner *r)
{
    const double cost = next_cost(r);
    return r->refinement->count < TT_MOST_LEVELS && cost <= MOST_WORK &&
           (cost <= MOST_WORK_FOR_FAILURES || !any(r, is_hopeless));
}

tt_status tt_refine(tt_subset *subset, tt_executor *executor, const tt_plan *plan, double target,
                    tt_refinement *refinement, tt_error *error)
{
    refiner r = {subset, executor, plan, target, .refinement = refinement};
    *refinement = (tt_refinement){.converged = 1};
    TT_TRY(add_level(&r, error));
    TT_TRY(add_level(&r, error));
    do {
        TT_TRY(add_level(&r, error));
        if (any(&r, is_stuck))
            TT_TRY(find_floors(&r, error));
        const bool waiting = any(&r, may_recover) && (refinement->survivors == 0 ||
                                                      next_cost(&r) <= MOST_WORK_FOR_FAILURES);
        if (any(&r, wants_more))
            refinement->converged = refinement->count - 1;
        else if (!waiting && !is_negligible(&r))
            return TT_OK;
    } while (may_refine(&r));
    refinement->cut_short = true;
    refinement->converged = refinement->count - 2;
    return TT_OK;
}

double tt_refinement_error(const tt_refinement *refinement, const tt_pilot_run *run)
{
    const tt_pilot_run *finest = tt_refinement_finest(refinement);
    tt_differences differences;
    tt_compare_pilot_runs(run, finest, &differences);
    double worst = 0;
    for (size_t k = 0; k < finest->scales.members; k++)
        if (!tt_pilot_run_failed(finest, k))
            worst =
                fmax(worst, differences.at[TT_LAST_PILOT_TIME][k] + refinement->uncertainties[k]);
    return worst;
}
