#include "analysis/converge/convergence.h"

#include <math.h>

/* No step does better than this. */
#define ROUNDING 1e-14
/* Between these, an uncertainty is well clear of rounding and still in proportion to its cause. */
#define LEAST_INFORMATIVE 1e-7
#define MOST_INFORMATIVE 1e-3
/* Halving a step that is too long gains at least a factor of two, even across a kink. */
#define LEAST_GAIN 1.5

/* The variational method of highest order that can serve the design. */
static const tt_method *reference_method(const tt_design *design)
{
    const tt_model *model = design->model;
    const tt_method *best = &model->methods[0];
    for (const tt_method *each = best; each < model->methods + model->method_count; each++)
        if (tt_design_can_use(design, each) && tt_is_variational(each) && each->order > best->order)
            best = each;
    return best;
}

size_t tt_reference_reach(const tt_reference *reference, double most)
{
    size_t count = 0;
    while (count < reference->run.reached && reference->uncertainties[count] <= most)
        count++;
    return count;
}

static double add_uncertainty(double so_far, const tt_scales *scales, const tt_snapshot *coarse,
                              const tt_snapshot *fine)
{
    tt_discrepancy difference;
    tt_compare_runs(scales, coarse, fine, &difference);
    return isnan(difference.error) ? (double)INFINITY : fmax(so_far, difference.error);
}

static tt_status assess(const tt_test_member *member, const tt_member_run *coarse,
                        tt_reference *reference, tt_error *error)
{
    const tt_member_run *fine = &reference->run;
    tt_scales *scales = &reference->scales;
    TT_TRY(tt_scales_create(member->analysis->design, 1, fine->plan.duration,
                            &member->analysis->arena, scales, error));
    for (size_t i = 0; i < fine->reached; i++)
        tt_scales_widen(scales, &fine->snapshots[i]);
    if (!tt_member_failed(tt_status_at(&fine->end, 0)))
        tt_scales_widen(scales, &fine->end);

    reference->uncertainties =
        tt_arena_alloc(&member->analysis->arena, member->times.count, sizeof(double));
    if (!reference->uncertainties)
        return tt_fail_memory(error);
    double so_far = 0;
    for (size_t i = 0; i < member->times.count; i++) {
        const bool shared = i < fine->reached && i < coarse->reached;
        if (shared)
            so_far = add_uncertainty(so_far, scales, &coarse->snapshots[i], &fine->snapshots[i]);
        reference->uncertainties[i] = shared ? so_far : (double)INFINITY;
    }
    reference->end_uncertainty = add_uncertainty(so_far, scales, &coarse->end, &fine->end);
    return TT_OK;
}

/* Whether rounding, and not the step, now limits the reference. Where the runs have decorrelated by
 * the end, the test is made while they were moving apart. An uncertainty that leapt up, as at a
 * close approach, gives no such time, and the step is halved again. */
static bool has_stalled(const tt_reference *before, const tt_reference *now)
{
    if (before->end_uncertainty <= MOST_INFORMATIVE)
        return now->end_uncertainty * LEAST_GAIN > before->end_uncertainty;
    const size_t reach = tt_reference_reach(before, MOST_INFORMATIVE);
    return reach > 0 && before->uncertainties[reach - 1] >= LEAST_INFORMATIVE &&
           now->uncertainties[reach - 1] * LEAST_GAIN > before->uncertainties[reach - 1];
}

tt_status tt_reference_find(const tt_test_member *member, tt_executor *executor, int most_halvings,
                            tt_reference *reference, tt_error *error)
{
    const tt_method *method = reference_method(member->analysis->design);
    *reference = (tt_reference){0};
    TT_TRY(tt_run_member(member, executor, method, 0, member->times, &reference->run, error));
    for (int halvings = 1; halvings <= most_halvings && !reference->converged; halvings++) {
        const tt_reference before = *reference;
        TT_TRY(tt_run_member(member, executor, method, halvings, member->times, &reference->run,
                             error));
        TT_TRY(assess(member, &before.run, reference, error));
        reference->converged = tt_status_at(&reference->run.end, 0) == TT_MEMBER_INVALID ||
                               reference->end_uncertainty <= ROUNDING ||
                               (halvings > 1 && has_stalled(&before, reference));
    }
    return TT_OK;
}
