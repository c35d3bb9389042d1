/* The outline of `linearize`. */
#include "ensemble/findings_file.h"
#include "ensemble/linearize/linearization.h"
#include "ensemble/pilot/pilot.h"

typedef struct inquiry {
    const tt_options *options;
    tt_linearization found;
    tt_staged file;
    tt_text text, csv;
} inquiry;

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
    inquiry *q = context;
    tt_linearization *l = &q->found;
    tt_target target = q->options->target;
    target.watcher = tt_job_next(job, 0, 1);
    l->job = job;
    TT_TRY(tt_backend_open(&target, l->design->method->kernel, l->design->plan.program, &l->backend,
                           error));
    const tt_status status = find(l, error);
    tt_backend_close(l->backend);
    TT_TRY(status);
    tt_linearization_text(l, &q->text);
    tt_linearization_csv(l, &q->csv);
    return q->text.failed || q->csv.failed ? tt_fail_memory(error) : TT_OK;
}

static tt_status carry_out(inquiry *q, tt_design *design, uint64_t member, tt_error *error)
{
    TT_TRY(tt_design_check_member(design, member, error));
    if (q->options->target.precision != TT_DOUBLE)
        return tt_fail(error, TT_INPUT_ERROR,
                       "linearize takes small differences, so it needs double precision");
    q->found.first_member = member - member % design->samples;
    TT_TRY(tt_findings_file_open(&q->file, "linearize", q->options, design, error));
    TT_TRY(tt_pilot(design, q->options, NULL, error));
    if (design->plan.steps > TT_MOST_STEPS / 2)
        return tt_fail(error, TT_INPUT_ERROR,
                       "linearize halves the step, which would pass the limit of 2^40 steps");
    TT_TRY(tt_job_run(q->options, design->draw_count > 0 ? 4 : 3, work, q, error));
    return tt_findings_file_write(&q->file, q->options, &q->csv, error);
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
    tt_design *design = NULL;
    TT_TRY(tt_design_resolve(study, &design, error));
    inquiry q = {.options = tt_options_or_defaults(options), .found = {.design = design}};
    tt_status outcome = carry_out(&q, design, member, error);
    if (outcome == TT_OK && text)
        outcome = tt_text_take(&q.text, text, error);
    if (outcome == TT_OK && status)
        *status = worst_ending(&q.found);

    tt_text_free(&q.text);
    tt_text_free(&q.csv);
    tt_staged_discard(&q.file);
    tt_arena_free(&q.found.arena);
    tt_design_free(design);
    return outcome;
}
