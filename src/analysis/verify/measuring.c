/* Verifying that leaves a member its result, and goes on until a finer run can measure its error.
 */
#include "analysis/verify/verdict.h"

#include <math.h>

/* A reference must be this many times better than the error that it measures. But it need not beat
 * rounding, nor this share of a tolerance. */
#define REFERENCE_MARGIN 8
#define SHARE_OF_TOLERANCE 1e-3

static void begin_measuring(const tt_paired_member *t)
{
    const bool failed = tt_member_failed(tt_run_status(t));
    t->verdict->own = (tt_member_error){failed ? (double)NAN : HUGE_VAL, TT_STATUS_ERROR, 0};
    t->verdict->result_steps = t->verdict->steps;
    t->verdict->next = failed ? TT_NO_LEVEL : 1;
}

/* `gap` is from the member's result to the pair's run. */
static void measure(const tt_paired_member *t, tt_discrepancy gap)
{
    const tt_level *level = t->pair->level;
    const bool sound = gap.error <= TT_DECORRELATED || (t->design->bounds && !isnan(gap.error));
    const double own = tt_has_twin(level) ? tt_estimate_of(t) : 0;
    const double difference = sound ? gap.error : HUGE_VAL;
    const double share = t->design->verifies_each ? 1.0 / REFERENCE_MARGIN : SHARE_OF_TOLERANCE;
    const double wanted = fmax(fmax(TT_ROUNDING_FLOOR, share * t->design->tolerance),
                               (sound ? gap.error : TT_DECORRELATED) / REFERENCE_MARGIN);
    if (isfinite(own) || isinf(t->verdict->own.error)) {
        t->verdict->own.error =
            tt_has_twin(level) ? fmax(difference, own) : level->factor * difference;
        t->verdict->own.quantity = (double)(own >= difference ? tt_quantity_of(t) : gap.quantity);
    }
    t->verdict->next = own <= wanted ? TT_NO_LEVEL : (double)tt_next_level(t, own, wanted);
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
        const tt_paired_member t = tt_paired_member_of(v, pair, k);
        measure(&t, gaps[k]);
    }
    return TT_OK;
}

tt_status tt_measure_pair(tt_verifier *verifier, tt_pair *pair, tt_error *error)
{
    if (verifier->level > 0)
        return measure_all(verifier, pair, error);
    for (size_t k = 0; k < pair->count; k++) {
        const tt_paired_member t = tt_paired_member_of(verifier, pair, k);
        begin_measuring(&t);
    }
    return TT_OK;
}
