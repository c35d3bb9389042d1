#include "analysis/verify/verdict.h"

#include <math.h>

/* Runs that are further apart than this need not converge at their order. */
#define ASYMPTOTIC 0.02
#define CAUTIOUS_FACTOR 4.0
/* Short of that, their difference times this is the least factor that is trusted. */
#define DOUBT 16
/* A reference must be this many times better than the error that it measures. But it need not beat
 * this much rounding, nor this share of a tolerance. */
#define REFERENCE_MARGIN 8
#define REFERENCE_FLOOR 1e-12
#define SHARE_OF_TOLERANCE 1e-3
/* What a tolerance with bounds is taken to ask, as a relative error, of runs that have parted. */
#define USUAL_TOLERANCE 1e-6
/* A failure that a shorter step moves by less than this share belongs to the motion. */
#define SAME_TIME 0.01

/* One member of a pair. */
typedef struct trial {
    tt_verifier *verifier;
    const tt_design *design;
    const tt_pair *pair;
    size_t k, lane; /* in the pair, and among the results */
    tt_verdict *verdict;
} trial;

static trial trial_of(tt_verifier *verifier, const tt_pair *pair, size_t k)
{
    const size_t lane = verifier->lanes[k];
    return (trial){verifier, verifier->integrator->design, pair, k,
                   lane,     &verifier->verdicts[lane]};
}

static tt_member_status run_status(const trial *t)
{
    return tt_status_at(&t->pair->run->snapshot, t->k);
}

/* Of the pair's run. With bounds, the outputs of runs that have parted may still be good, as the
 * landing point of a tumbling body is; but they must have agreed at every check. And one output's
 * difference can be small by luck, so it is never taken to overstate the error. */
static double estimate_of(const trial *t)
{
    const double relative = t->pair->relative[t->k].error;
    const tt_history *history = &t->pair->histories[t->k];
    if (isnan(relative) || (history->parted_by > 0 && !t->design->bounds))
        return HUGE_VAL;
    if (history->parted_by > 0)
        return CAUTIOUS_FACTOR * history->worst <= 1 ? CAUTIOUS_FACTOR * history->worst : HUGE_VAL;
    const double least = relative > ASYMPTOTIC ? CAUTIOUS_FACTOR
                         : t->design->bounds   ? 1
                                               : relative * DOUBT;
    const double factor = fmax(t->pair->level->factor, least);
    return factor * t->pair->judged[t->k].error;
}

static size_t quantity_of(const trial *t)
{
    const tt_history *history = &t->pair->histories[t->k];
    return history->parted_by > 0 ? history->parted_in : t->pair->judged[t->k].quantity;
}

static size_t level_after_parting(const tt_verifier *verifier, double share)
{
    const tt_design *design = verifier->integrator->design;
    const double wanted = verifier->mode == TT_MEASURING ? ASYMPTOTIC
                          : design->bounds               ? USUAL_TOLERANCE
                                                         : design->tolerance;
    return tt_level_after_parting(&verifier->levels, verifier->level, share, wanted);
}

/* For a member whose estimate is more than is wanted. */
static size_t next_level(const trial *t, double estimate, double wanted)
{
    const tt_verifier *v = t->verifier;
    const double parted_by = t->pair->histories[t->k].parted_by;
    if (parted_by > 0) {
        const double end = t->pair->run->snapshot.time[t->k] / t->pair->level->plan.duration;
        return level_after_parting(v, t->design->stop ? fmin(parted_by / end, 1) : parted_by);
    }
    if (isinf(estimate))
        return tt_level_after_failure(&v->levels, v->level, tt_member_failed(run_status(t)));
    return tt_level_after_excess(&v->levels, v->level, estimate / wanted);
}

/* ---- Refining ---- */

static void take_result(const trial *t, double estimate)
{
    const tt_snapshot *from = &t->pair->run->snapshot;
    const tt_snapshot *to = &t->verifier->integrator->snapshot;
    for (size_t i = 0; from != to && i < t->design->output_count; i++)
        to->outputs[i][t->lane] = from->outputs[i][t->k];
    to->status[t->lane] = from->status[t->k];
    t->verdict->own.error = tt_member_failed(run_status(t)) ? (double)NAN : estimate;
    t->verdict->own.quantity = (double)quantity_of(t);
    t->verdict->level = (double)t->verifier->level;
    t->verdict->result_steps = tt_batch_output(t->pair->run->batch, TT_OUT_TRIED)[t->k];
}

/* Of two runs that are both lost the earlier stays, and so chaos keeps its variational result. But
 * a loose run can leap over a singularity, which a finer one by the same method then meets. */
static bool is_better(const trial *t, double estimate)
{
    const tt_verifier *v = t->verifier;
    const double before = t->verdict->own.error;
    if (v->level == 0 || isnan(before))
        return true;
    if (!tt_member_failed(run_status(t)))
        return estimate < before;
    return isinf(before) && run_status(t) == TT_MEMBER_DIVERGED &&
           v->levels.of[(size_t)t->verdict->level].plan.method == t->pair->level->plan.method;
}

/* Whether it has failed before, and now again in a way that no shorter step will mend. */
static bool fails_for_good(const trial *t)
{
    if (run_status(t) == TT_MEMBER_INVALID)
        return true;
    if (t->verifier->level == 0 || !isnan(t->verdict->own.error) ||
        !tt_member_failed(run_status(t)))
        return false;
    const double time = t->pair->run->snapshot.time[t->k];
    return t->pair->level->plan.adaptive ||
           fabs(time - t->verifier->integrator->snapshot.time[t->lane]) < SAME_TIME * time;
}

/* Equal steps that gain nothing have met rounding. */
static void refine(const trial *t)
{
    const double tolerance = t->design->tolerance;
    const double estimate = estimate_of(t);
    const bool adaptive = t->pair->level->plan.adaptive;
    const bool parted = t->pair->histories[t->k].parted_by > 0;
    const bool better = is_better(t, estimate);
    const bool over =
        estimate <= tolerance || fails_for_good(t) || (!adaptive && !better && isfinite(estimate));
    if (better)
        take_result(t, estimate);
    t->verdict->next = over ? TT_NO_LEVEL : (double)next_level(t, estimate, tolerance);
    t->verdict->own.limited = adaptive ? run_status(t) == TT_MEMBER_UNRESOLVED && !parted
                                       : !over && !parted && estimate > REFERENCE_FLOOR;
}

/* ---- Measuring ---- */

static void begin_measuring(const trial *t)
{
    const bool failed = tt_member_failed(run_status(t));
    t->verdict->own = (tt_member_error){failed ? (double)NAN : HUGE_VAL, TT_STATUS_ERROR, 0};
    t->verdict->result_steps = t->verdict->steps;
    t->verdict->next = failed ? TT_NO_LEVEL : 1;
}

/* `gap` is from the member's result to the pair's run. */
static void measure(const trial *t, tt_discrepancy gap)
{
    const tt_level *level = t->pair->level;
    const bool sound = gap.error <= TT_DECORRELATED || (t->design->bounds && !isnan(gap.error));
    const double own = tt_has_twin(level) ? estimate_of(t) : 0;
    const double difference = sound ? gap.error : HUGE_VAL;
    const double share = t->design->verifies ? 1.0 / REFERENCE_MARGIN : SHARE_OF_TOLERANCE;
    const double wanted = fmax(fmax(REFERENCE_FLOOR, share * t->design->tolerance),
                               (sound ? gap.error : TT_DECORRELATED) / REFERENCE_MARGIN);
    if (isfinite(own) || isinf(t->verdict->own.error)) {
        t->verdict->own.error =
            tt_has_twin(level) ? fmax(difference, own) : level->factor * difference;
        t->verdict->own.quantity = (double)(own >= difference ? quantity_of(t) : gap.quantity);
    }
    t->verdict->next = own <= wanted ? TT_NO_LEVEL : (double)next_level(t, own, wanted);
}

static tt_status measure_all(tt_verifier *v, tt_pair *pair, tt_error *error)
{
    const tt_snapshot *results = &v->integrator->snapshot;
    const size_t outputs = v->integrator->design->output_count;
    double **columns = tt_arena_columns(&pair->arena, outputs + 1, pair->count);
    tt_discrepancy *gaps = tt_arena_alloc(&pair->arena, pair->count, sizeof *gaps);
    if (!columns || !gaps)
        return tt_fail_memory(error);
    for (size_t i = 0; i <= outputs; i++)
        for (size_t k = 0; k < pair->count; k++)
            columns[i][k] = (i < outputs ? results->outputs[i] : results->status)[v->lanes[k]];
    const tt_snapshot theirs = {.status = columns[outputs], .outputs = columns};
    tt_compare_for_tolerance(&pair->scales, &theirs, &pair->run->snapshot, gaps);
    for (size_t k = 0; k < pair->count; k++) {
        const trial t = trial_of(v, pair, k);
        measure(&t, gaps[k]);
    }
    return TT_OK;
}

/* ---- Both ---- */

tt_status tt_judge_pair(tt_verifier *verifier, tt_pair *pair, tt_error *error)
{
    const double *steps = tt_batch_output(pair->run->batch, TT_OUT_TRIED);
    const double *twins =
        tt_has_twin(pair->level) ? tt_batch_output(pair->twin.batch, TT_OUT_TRIED) : NULL;
#pragma omp parallel for if (pair->count > TT_GRANULE * TT_GRANULE)
    for (size_t k = 0; k < pair->count; k++) {
        const trial t = trial_of(verifier, pair, k);
        t.verdict->steps += steps[k] + (twins ? twins[k] : 0);
        if (verifier->mode == TT_REFINING)
            refine(&t);
        else if (verifier->level == 0)
            begin_measuring(&t);
    }
    return verifier->mode == TT_MEASURING && verifier->level > 0
               ? measure_all(verifier, pair, error)
               : TT_OK;
}

/* Once they have parted the twin has no more to tell, and nor has the run if the member already has
 * a result. With bounds or a stop, what is still to come bears on the verdict. */
tt_status tt_abandon_parted(const tt_verifier *verifier, tt_pair *pair, tt_error *error)
{
    const tt_design *design = verifier->integrator->design;
    if (design->bounds || design->stop || !tt_has_twin(pair->level))
        return TT_OK;
    bool any = false;
    for (size_t k = 0; k < pair->count; k++) {
        pair->abandoned[k] = pair->histories[k].parted_by > 0;
        any |= pair->abandoned[k];
    }
    if (!any)
        return TT_OK;
    TT_TRY(tt_batch_abandon(pair->twin.batch, pair->abandoned, error));
    for (size_t k = 0; k < pair->count; k++)
        pair->abandoned[k] &=
            verifier->level > 0 && !isnan(verifier->verdicts[verifier->lanes[k]].own.error);
    return tt_batch_abandon(pair->run->batch, pair->abandoned, error);
}
