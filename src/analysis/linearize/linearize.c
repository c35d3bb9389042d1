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

static tt_status linearize_job(tt_job *job, void *context, tt_error *error)
{
    tt_analysis *a = context;
    tt_linearization l = {a->design, &a->plan,
                          .first_member = a->member - a->member % a->design->samples,
                          .executor = {job, a->options->target, .weight = 1}, .arena = &a->arena};
    const tt_status status = find_linearization(&l, error);
    tt_executor_close(&l.executor);
    TT_TRY(status);
    tt_linearization_text(&l, &a->text);
    tt_linearization_csv(&l, &a->csv);
    a->status = worst_status(&l);
    return TT_OK;
}

static tt_status linearize(tt_analysis *a, const void *unused, tt_error *error)
{
    (void)unused;
    if (tt_plan_halvings_within(&a->plan, TT_MOST_STEPS) == 0)
        return tt_fail(error, TT_INPUT_ERROR,
                       "linearize halves the step, which would pass the limit of 2^40 steps");
    return tt_job_run(a->options, a->design->draw_count > 0 ? 4 : 3, linearize_job, a, error);
}

tt_status tt_linearize(const tt_study *study, uint64_t member, const tt_options *options,
                       char **text, tt_member_status *status, tt_error *error)
{
    if (options && options->target.precision != TT_DOUBLE)
        return tt_fail(error, TT_INPUT_ERROR,
                       "linearize takes small differences, so it needs double precision");
    return tt_analyze((tt_analysis_command){"linearize", linearize, NULL}, study, member, options,
                      text, status, error);
}
