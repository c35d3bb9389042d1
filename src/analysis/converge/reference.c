#include "analysis/converge/reference.h"

#include <math.h>

/* No step does better than this. */
#define ROUNDING 1e-14
/* Between these, a doubt is well clear of rounding and still in proportion to its cause. */
#define LEAST_TELLING 1e-7
#define MOST_TELLING 1e-3
/* Halving a step that is too long gains at least a factor of two, even across a kink. */
#define LEAST_GAIN 1.5

const tt_method *tt_reference_method(const tt_design *design)
{
    const tt_model *model = design->model;
    const tt_method *best = &model->methods[0];
    for (const tt_method *each = best; each < model->methods + model->method_count; each++)
        if (tt_design_can_use(design, each) && each->order > best->order)
            best = each;
    return best;
}

size_t tt_reference_reach(const tt_reference *reference, double most)
{
    size_t count = 0;
    while (count < reference->course.seen_count && reference->doubts[count] <= most)
        count++;
    return count;
}

static double add_doubt(double so_far, const tt_scales *scales, const tt_chunk *coarse,
                        const tt_chunk *fine)
{
    tt_discrepancy gap;
    tt_compare_runs(scales, coarse, fine, &gap);
    return isnan(gap.error) ? (double)INFINITY : fmax(so_far, gap.error);
}

static tt_status assess(tt_subject *subject, const tt_course *coarse, tt_reference *reference,
                        tt_error *error)
{
    const tt_course *fine = &reference->course;
    tt_scales *scales = &reference->scales;
    TT_TRY(tt_scales_create(subject->design, 1, &subject->arena, scales, error));
    for (size_t i = 0; i < fine->seen_count; i++)
        tt_scales_widen(scales, &fine->seen[i]);
    if (!tt_member_failed(tt_look_status(&fine->end)))
        tt_scales_widen(scales, &fine->end);

    reference->doubts = tt_arena_alloc(&subject->arena, subject->look_count, sizeof(double));
    if (!reference->doubts)
        return tt_fail_memory(error);
    double so_far = 0;
    for (size_t i = 0; i < subject->look_count; i++) {
        const bool shared = i < fine->seen_count && i < coarse->seen_count;
        if (shared)
            so_far = add_doubt(so_far, scales, &coarse->seen[i], &fine->seen[i]);
        reference->doubts[i] = shared ? so_far : (double)INFINITY;
    }
    reference->end_doubt = add_doubt(so_far, scales, &coarse->end, &fine->end);
    return TT_OK;
}

/* Whether rounding, and not the step, now limits the reference. Where the runs have parted by the
 * end, the test is made while they were parting. A doubt that leapt up, as at a close approach,
 * gives no such time, and the step is halved again. */
static bool has_stalled(const tt_reference *before, const tt_reference *now)
{
    if (before->end_doubt <= MOST_TELLING)
        return now->end_doubt * LEAST_GAIN > before->end_doubt;
    const size_t reach = tt_reference_reach(before, MOST_TELLING);
    return reach > 0 && before->doubts[reach - 1] >= LEAST_TELLING &&
           now->doubts[reach - 1] * LEAST_GAIN > before->doubts[reach - 1];
}

tt_status tt_reference_find(const tt_runner *runner, int most_halvings, tt_reference *reference,
                            tt_error *error)
{
    *reference = (tt_reference){0};
    TT_TRY(tt_course_follow(runner, 1, &reference->course, error));
    for (int halvings = 1; halvings <= most_halvings && !reference->settled; halvings++) {
        const tt_reference before = *reference;
        TT_TRY(tt_course_follow(runner, (uint64_t)1 << halvings, &reference->course, error));
        TT_TRY(assess(runner->subject, &before.course, reference, error));
        reference->settled = tt_look_status(&reference->course.end) == TT_MEMBER_INVALID ||
                             reference->end_doubt <= ROUNDING ||
                             (halvings > 1 && has_stalled(&before, reference));
    }
    return TT_OK;
}
