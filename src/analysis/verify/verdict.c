#include "analysis/verify/verdict.h"

#include <math.h>

/* Runs that are further apart than this need not converge at their order. */
#define ASYMPTOTIC 0.02
/* Short of that, their difference times this is the least factor that is trusted. */
#define FACTOR_PER_DIFFERENCE 16
/* A method's coefficients are rounded alike in both runs, so no difference shows what that costs.
 */
#define ROUNDING_PER_STEP 0x1p-59
/* What a tolerance with bounds is taken to ask, as a relative error, of runs that have parted. */
#define USUAL_TOLERANCE 1e-6

/* With bounds, the outputs of runs that have parted may still be good, as the
 * landing point of a tumbling body is; but they must have agreed at every check. And one output's
 * difference can be small by luck, so it is never taken to overstate the error. */
double tt_estimate_of(const tt_paired_member *t)
{
    const double relative = t->pair->relative[t->k].error;
    const tt_history *history = &t->pair->histories[t->k];
    if (isnan(relative) || (history->parted_by > 0 && !t->design->bounds))
        return HUGE_VAL;
    if (history->parted_by > 0)
        return TT_CAUTIOUS_FACTOR * history->worst <= 1 ? TT_CAUTIOUS_FACTOR * history->worst
                                                        : HUGE_VAL;
    const double least = relative > ASYMPTOTIC ? TT_CAUTIOUS_FACTOR
                         : t->design->bounds   ? 1
                                               : relative * FACTOR_PER_DIFFERENCE;
    const double factor = fmax(t->pair->level->factor, least);
    const double shared = t->design->bounds ? 0 : ROUNDING_PER_STEP * tt_run_steps(t);
    return fmax(factor * t->pair->judged[t->k].error, shared);
}

size_t tt_quantity_of(const tt_paired_member *t)
{
    const tt_history *history = &t->pair->histories[t->k];
    return history->parted_by > 0 ? history->parted_in : t->pair->judged[t->k].quantity;
}

static size_t level_after_parting(const tt_paired_member *t)
{
    const tt_verifier *v = t->verifier;
    const double wanted = v->mode == TT_MEASURING ? ASYMPTOTIC
                          : t->design->bounds     ? USUAL_TOLERANCE
                                                  : t->design->tolerance;
    const tt_history *history = &t->pair->histories[t->k];
    const double end =
        t->design->may_stop ? t->pair->run->snapshot.time[t->k] / t->pair->level->plan.duration : 1;
    const tt_parting parting = {tt_share_at_check(t->pair, 0) / end, history->at_first_check,
                                fmin(history->parted_by / end, 1)};
    return tt_level_after_parting(&v->levels, v->level, parting, wanted);
}

static bool adaptive_run_failed(const tt_paired_member *t)
{
    const tt_pair *pair = t->pair;
    if (pair->level->plan.adaptive)
        return tt_member_failed(tt_run_status(t));
    return pair->level->twin.adaptive && tt_member_failed(tt_status_at(&pair->twin.snapshot, t->k));
}

size_t tt_next_level(const tt_paired_member *t, double estimate, double wanted)
{
    const tt_verifier *v = t->verifier;
    if (t->pair->histories[t->k].parted_by > 0)
        return level_after_parting(t);
    if (isinf(estimate))
        return tt_level_after_failure(&v->levels, v->level, adaptive_run_failed(t));
    return tt_level_after_excess(&v->levels, v->level, estimate / wanted);
}

/* Once they have parted the twin has no more to tell, and nor has the run if the member already has
 * a result. With bounds or a stop, what is still to come bears on the verdict. */
tt_status tt_abandon_parted(const tt_verifier *verifier, tt_pair *pair, tt_error *error)
{
    const tt_design *design = verifier->integrator->design;
    if (design->bounds || design->may_stop || !tt_has_twin(pair->level))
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
