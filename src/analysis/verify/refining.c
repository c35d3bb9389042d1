/* Verifying that gives a member the best of its runs, and goes on until that meets the tolerance.
 */
#include "analysis/verify/verdict.h"

#include <math.h>

/* A larger difference is seldom rounding, even if the motion magnifies that. */
#define MOST_ROUNDING 1e-7

static void take_firings(const tt_paired_member *t, const tt_snapshot *from, const tt_snapshot *to)
{
    const size_t first = t->design->column_count;
    for (size_t i = first; i < first + t->verifier->integrator->firing_columns; i++)
        to->outputs[i][t->lane] = from->outputs[i][t->k];
}

/* That is a property of the motion, which no other method or step would mend. */
static bool has_no_way_on(const tt_paired_member *t)
{
    if (!t->design->program || tt_run_status(t) != TT_MEMBER_UNRESOLVED)
        return false;
    const double cause = tt_batch_output(t->pair->run->batch, tt_cause_output(t->design))[t->k];
    return cause != TT_NO_CAUSE && cause != TT_CROWDED_STEP && cause != TT_UNDECIDED;
}

static bool twin_ends_alike(const tt_paired_member *t)
{
    const tt_snapshot *twin = &t->pair->twin.snapshot;
    const double time = t->pair->run->snapshot.time[t->k];
    return tt_has_twin(t->pair->level) && tt_status_at(twin, t->k) == tt_run_status(t) &&
           fabs(twin->time[t->k] - time) <= fmin(t->design->tolerance, TT_SAME_TIME) * time;
}

static void take_result(const tt_paired_member *t, double estimate)
{
    const tt_snapshot *from = &t->pair->run->snapshot;
    const tt_snapshot *to = &t->verifier->integrator->snapshot;
    for (size_t i = 0; from != to && i < t->design->output_count; i++)
        to->outputs[i][t->lane] = from->outputs[i][t->k];
    if (from != to)
        take_firings(t, from, to);
    to->status[t->lane] = from->status[t->k];
    t->verdict->own.error = tt_member_failed(tt_run_status(t)) ? (double)NAN : estimate;
    t->verdict->own.quantity = (double)tt_quantity_of(t);
    t->verdict->level = (double)t->verifier->level;
    t->verdict->result_steps = tt_run_steps(t);
    t->verdict->ended_by_events = has_no_way_on(t);
}

/* Of two runs that are both lost the earlier stays, and so chaos keeps its variational result. But
 * a loose run can leap over a singularity, which a finer one by the same method then meets. */
static bool is_better(const tt_paired_member *t, double estimate)
{
    const tt_verifier *v = t->verifier;
    const double before = t->verdict->own.error;
    if (v->level == 0 || isnan(before))
        return true;
    if (!tt_member_failed(tt_run_status(t)))
        return estimate < before;
    return isinf(before) && tt_run_status(t) == TT_MEMBER_DIVERGED &&
           v->levels.of[(size_t)t->verdict->level].plan.method == t->pair->level->plan.method;
}

/* Whether it has failed before, and now again in a way that no shorter step will mend. */
static bool fails_for_good(const tt_paired_member *t)
{
    if (tt_run_status(t) == TT_MEMBER_INVALID || (has_no_way_on(t) && twin_ends_alike(t)))
        return true;
    if (t->verifier->level == 0 || !isnan(t->verdict->own.error) ||
        !tt_member_failed(tt_run_status(t)))
        return false;
    const double time = t->pair->run->snapshot.time[t->k];
    return t->pair->level->plan.adaptive ||
           fabs(time - t->verifier->integrator->snapshot.time[t->lane]) < TT_SAME_TIME * time;
}

/* Whether equal steps that have gained nothing are held back by rounding. Long ones err
 * irregularly, and a loose adaptive twin has an error of its own. */
static bool has_met_rounding(const tt_paired_member *t, double estimate)
{
    const tt_level *level = t->pair->level;
    if (level->plan.adaptive || !isfinite(estimate))
        return false;
    return level->twin.adaptive ? level->twin.control.bits == TT_MOST_BITS
                                : t->pair->relative[t->k].error < MOST_ROUNDING;
}

static void refine(const tt_paired_member *t)
{
    const double tolerance = t->design->tolerance;
    const double estimate = tt_estimate_of(t);
    const bool adaptive = t->pair->level->plan.adaptive;
    const bool parted = t->pair->histories[t->k].parted_by > 0;
    const bool better = is_better(t, estimate);
    const bool over =
        estimate <= tolerance || fails_for_good(t) || (!better && has_met_rounding(t, estimate));
    if (better)
        take_result(t, estimate);
    t->verdict->next = over ? TT_NO_LEVEL : (double)tt_next_level(t, estimate, tolerance);
    t->verdict->own.limited = adaptive ? tt_run_status(t) == TT_MEMBER_UNRESOLVED && !parted
                                       : (!over || t->verifier->levels.of[0].plan.unconfirmed) &&
                                             !parted && estimate > TT_ROUNDING_FLOOR;
}

void tt_refine_pair(tt_verifier *verifier, const tt_pair *pair)
{
#pragma omp parallel for if (pair->count > TT_GRANULE * TT_GRANULE)
    for (size_t k = 0; k < pair->count; k++) {
        const tt_paired_member t = tt_paired_member_of(verifier, pair, k);
        refine(&t);
    }
}
