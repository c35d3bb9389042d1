/* The outline of `linearize`. */
#include "analysis/inquiry.h"
#include "analysis/linearize/linearization.h"

typedef struct question {
    tt_inquiry inquiry;
    tt_linearization found;
} question;

static tt_status find(tt_linearization *l, tt_error *error)
{
    TT_TRY(tt_linearization_run_nominal(l, error));
    if (tt_member_failed(l->status))
        return TT_OK;
    TT_TRY(tt_linearization_differentiate(l, error));
    tt_linearization_fit_growth(l);
    return l->design->draw_count > 0 ? tt_linearization_compare(l, error) : TT_OK;
}

static tt_status work(tt_job *job, void *context, tt_error *error)
{
    question *q = context;
    tt_linearization *l = &q->found;
    tt_target target = q->inquiry.options->target;
    target.poll = tt_job_next(job, 0, 1);
    l->job = job;
    TT_TRY(tt_device_kernel_open(&target, l->design->method->kernel, l->design->plan.program,
                                 &l->integrator, error));
    const tt_status status = find(l, error);
    tt_device_kernel_close(l->integrator);
    TT_TRY(status);
    tt_linearization_text(l, &q->inquiry.text);
    tt_linearization_csv(l, &q->inquiry.csv);
    return TT_OK;
}

static tt_status carry_out(question *q, uint64_t member, char **text, tt_error *error)
{
    const tt_design *design = q->inquiry.design;
    q->found.design = design;
    q->found.first_member = member - member % design->samples;
    if (design->plan.steps > TT_MOST_STEPS / 2)
        return tt_fail(error, TT_INPUT_ERROR,
                       "linearize halves the step, which would pass the limit of 2^40 steps");
    TT_TRY(tt_job_run(q->inquiry.options, design->draw_count > 0 ? 4 : 3, work, q, error));
    return tt_inquiry_deliver(&q->inquiry, text, error);
}

static tt_member_status worst_ending(const tt_linearization *l)
{
    for (int s = TT_MEMBER_INVALID; s < TT_MEMBER_STATUSES; s++)
        if (l->endings[s] > 0)
            return (tt_member_status)s;
    return l->status;
}

tt_status tt_linearize(const tt_study *study, uint64_t member, const tt_options *options,
                       char **text, tt_member_status *status, tt_error *error)
{
    if (options && options->target.precision != TT_DOUBLE)
        return tt_fail(error, TT_INPUT_ERROR,
                       "linearize takes small differences, so it needs double precision");
    question q = {0};
    tt_status outcome = tt_inquiry_open(&q.inquiry, "linearize", study, member, options, error);
    if (outcome == TT_OK)
        outcome = carry_out(&q, member, text, error);
    if (outcome == TT_OK && status)
        *status = worst_ending(&q.found);
    tt_arena_free(&q.found.arena);
    tt_inquiry_close(&q.inquiry);
    return outcome;
}
