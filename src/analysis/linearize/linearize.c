/* The outline of `linearize`. */
#include "analysis/linearize/linearization.h"

static tt_status find_linearization(tt_linearization *l, tt_error *error)
{
    TT_TRY(tt_linearization_run_nominal(l, error));
    if (tt_member_failed(l->status))
        return TT_OK;
    TT_TRY(tt_linearization_differentiate(l, error));
    tt_linearization_fit_growth(l);
    return l->design->draw_count > 0 ? tt_linearization_compare(l, error) : TT_OK;
}

static tt_member_status worst_status(const tt_linearization *l)
{
    for (int s = TT_MEMBER_INVALID; s < TT_MEMBER_STATUSES; s++)
        if (l->status_counts[s] > 0)
            return (tt_member_status)s;
    return l->status;
}

typedef struct request {
    tt_analysis *analysis;
    tt_design *varied;
} request;

static tt_status linearize_job(tt_job *job, void *context, tt_error *error)
{
    const request *r = context;
    tt_analysis *a = r->analysis;
    tt_linearization l = {a->design,
                          r->varied,
                          &a->plan,
                          .first_member = a->member - a->member % a->design->samples,
                          .executor = {job, a->options->target, .weight = 1},
                          .arena = &a->arena,
                          .inputs = &a->inputs};
    const tt_status status = find_linearization(&l, error);
    tt_executor_close(&l.executor);
    TT_TRY(status);
    tt_linearization_text(&l, &a->text);
    tt_linearization_csv(&l, &a->csv);
    a->status = worst_status(&l);
    return TT_OK;
}

static tt_status linearize(tt_analysis *a, const void *study, tt_error *error)
{
    if (tt_plan_halvings_within(&a->plan, TT_MOST_STEPS) == 0)
        return tt_fail(error, TT_INPUT_ERROR,
                       "linearize halves the step, which would pass the limit of 2^40 steps");
    request r = {.analysis = a};
    TT_TRY(tt_design_resolve_linearized(study, TT_COLUMNS_FOR_A_PARAMETER, &r.varied, error));
    /* A neighbour with a duration of its own must still take as many steps as the member. */
    r.varied->duration = a->design->duration;
    r.varied->timing.has_step = false;
    const tt_status status =
        r.varied->by_count > 0
            ? tt_job_run(a->options, a->design->draw_count > 0 ? 4 : 3, linearize_job, &r, error)
            : tt_fail(error, TT_INPUT_ERROR,
                      "every start value is derived from others, and none of those varies; there "
                      "is nothing to linearize by");
    tt_design_free(r.varied);
    return status;
}

tt_status tt_linearize(const tt_study *study, uint64_t member, const tt_options *options,
                       char **text, tt_member_status *status, tt_error *error)
{
    if (options && options->target.precision != TT_DOUBLE)
        return tt_fail(error, TT_INPUT_ERROR,
                       "linearize compares members that differ in their last bits, so it needs "
                       "double precision");
    return tt_analyze((tt_analysis_command){"linearize", linearize, study, true}, study, member,
                      options, text, status, error);
}
