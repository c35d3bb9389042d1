/* The errors as people read them. */
#include "analysis/converge/convergence.h"

#include <inttypes.h>
#include <math.h>

enum {
    WIDTH = 14,
    ORDER_WIDTH = 7,
    STATUS_WIDTH = 12
};

static const char *const meanings[TT_VERDICTS] = {
    [TT_FLOOR] = "rounding or the reference's own error may be much of this, so it gives no order",
    [TT_LARGE] = "too large to give an order; shorten the step or the duration",
    [TT_LOST] = "the reference is not known here, so neither is the error",
    [TT_MISMATCH] = "of this run and the reference, one has stopped and the other has not",
    [TT_FAILED] = "the member failed at this step; t is its last good time",
};

typedef struct page {
    tt_text *text;
    bool used[TT_VERDICTS];
} page;

static void add_error(tt_text *text, double error)
{
    if (isnan(error))
        tt_text_add(text, "%*s", WIDTH, "-");
    else
        tt_text_add(text, "%*.2e", WIDTH, error);
}

static void add_member(const tt_convergence *c, tt_text *text)
{
    const tt_design *design = c->member.analysis->design;
    tt_text_add(text, "Member     %" PRIu64, c->member.analysis->member);
    if (design->members > 1)
        tt_text_add(text, ", one of %" PRIu64, design->members);
    tt_text_add(text, "\nModel      %s, to t = %.9g s, in %s precision\n", design->model->name,
                design->timing.of[TT_START_TIME].number + design->timing.of[TT_DURATION].number,
                tt_precision_name(c->precision));
}

static void add_uncertainty(const tt_convergence *c, tt_text *text)
{
    const tt_reference *reference = &c->reference;
    const tt_snapshot *end = &reference->run.end;
    const size_t reach = tt_reference_reach(reference, TT_MOST_UNCERTAINTY);
    if (tt_status_at(end, 0) == TT_MEMBER_INVALID)
        tt_text_add(text, "there is none: this member's inputs are impossible");
    else if (tt_member_failed(tt_status_at(end, 0)))
        tt_text_add(text, "it too ends as %s, at t = %.6g s",
                    tt_member_status_name(tt_status_at(end, 0)), end->outputs[TT_TIME_OUTPUT][0]);
    else if (reference->end_uncertainty <= TT_MOST_UNCERTAINTY)
        tt_text_add(text, "good to %.1e, its difference from a run at twice that step",
                    reference->end_uncertainty);
    else
        tt_text_add(
            text, "lost after t = %.3g s, %s", reach > 0 ? c->member.times.listed[reach - 1] : 0,
            reference->converged ? "and no shorter step helps, as in chaos; shorten the duration"
                                 : "at the shortest step tried; shorten the step or the duration");
}

static void add_reference(const tt_convergence *c, tt_text *text)
{
    const tt_member_run *run = &c->reference.run;
    tt_text_add(text, "Reference  %s at a step of %.6g s, in double precision",
                run->plan.method->name, run->plan.step);
    if (tt_status_at(&run->end, 0) == TT_MEMBER_STOPPED)
        tt_text_add(text, "; stops at t = %.12g s", run->end.outputs[TT_TIME_OUTPUT][0]);
    tt_text_add(text, "\n           ");
    add_uncertainty(c, text);
    tt_text_add(text, "\nError      the worst of attitude, in radians, and the rest, each relative "
                      "to the largest "
                      "that it reaches\n");
}

/* The last column: the quantity that has the error, and any reason to distrust it. */
static void end_row(page *p, const tt_measurement *r)
{
    p->used[r->verdict] = true;
    if (*r->quantity)
        tt_text_add(p->text, "  %s", r->quantity);
    if (r->verdict != TT_CLEAR)
        tt_text_add(p->text, "%s(%s)", *r->quantity ? " " : "  ", tt_verdict_name(r->verdict));
    tt_text_add(p->text, "\n");
}

static void add_steps(page *p, const tt_method_errors *f)
{
    bool ends_early = false;
    bool stops = false;
    for (size_t i = 0; i < f->step_count; i++) {
        ends_early |= f->by_step[i].status != TT_MEMBER_OK;
        stops |= f->by_step[i].status == TT_MEMBER_STOPPED;
    }
    tt_text *text = p->text;
    tt_text_add(text, "\n%s, of order %d, against step (* is the study's)\n", f->method->name,
                f->method->order);
    tt_text_add(text, "%*s%*s%*s%*s%*s", WIDTH, "step", WIDTH, "error", ORDER_WIDTH, "order", WIDTH,
                "energy_error", STATUS_WIDTH, "status");
    if (ends_early)
        tt_text_add(text, "%*s", WIDTH, "t");
    if (stops)
        tt_text_add(text, "%*s", WIDTH, "time_error");
    tt_text_add(text, "  worst in\n");

    for (size_t i = 0; i < f->step_count; i++) {
        const tt_measurement *r = &f->by_step[i];
        tt_text_add(text, "%c%*.6g", i == f->own ? '*' : ' ', WIDTH - 1, r->step);
        add_error(text, r->error);
        if (isnan(r->order))
            tt_text_add(text, "%*s", ORDER_WIDTH, "-");
        else
            tt_text_add(text, "%*.2f", ORDER_WIDTH, r->order);
        add_error(text, r->energy_error);
        tt_text_add(text, "%*s", STATUS_WIDTH, tt_member_status_name(r->status));
        if (ends_early)
            tt_text_add(text, "%*.7g", WIDTH, r->t);
        if (stops)
            add_error(text, r->time_error);
        end_row(p, r);
    }
}

static void add_growth(tt_text *text, const char *what, const tt_power_fit *growth)
{
    if (isnan(growth->from)) {
        tt_text_add(
            text, "  The %s has no long stretch, clear of rounding, to fit its growth to.\n", what);
        return;
    }
    if (isnan(growth->exponent))
        tt_text_add(text, "  The %s grows exponentially, as exp(t / %.3g s),", what,
                    growth->e_folding);
    else
        tt_text_add(text, "  The %s goes as t^%.2f", what, fabs(growth->exponent));
    tt_text_add(text, " from t = %.3g to %.6g s.\n", growth->from, growth->to);
}

static void add_times(page *p, const tt_method_errors *f)
{
    if (f->time_count == 0)
        return;
    tt_text *text = p->text;
    tt_text_add(text, "\n%s against time, at a step of %.6g s\n", f->method->name,
                f->by_time[0].step);
    tt_text_add(text, "%*s%*s%*s%*s  worst in\n", WIDTH, "t", WIDTH, "error", WIDTH,
                "largest_error", WIDTH, "energy_error");
    for (const tt_measurement *r = f->by_time; r < f->by_time + f->time_count; r++) {
        tt_text_add(text, "%*.6g", WIDTH, r->t);
        add_error(text, r->error);
        add_error(text, r->largest_error);
        add_error(text, r->energy_error);
        end_row(p, r);
    }
    add_growth(text, "state error", &f->error_growth);
    add_growth(text, "energy error", &f->energy_growth);
}

static void add_legend(const page *p)
{
    const char *before = "\n";
    for (tt_verdict verdict = TT_FLOOR; verdict < TT_VERDICTS; verdict++) {
        if (!p->used[verdict])
            continue;
        tt_text_add(p->text, "%s(%s) %s\n", before, tt_verdict_name(verdict), meanings[verdict]);
        before = "";
    }
}

void tt_convergence_text(const tt_convergence *convergence, tt_text *text)
{
    page p = {.text = text};
    add_member(convergence, text);
    add_reference(convergence, text);
    if (tt_status_at(&convergence->reference.run.end, 0) == TT_MEMBER_INVALID)
        return;
    for (size_t m = 0; m < convergence->method_count; m++)
        add_steps(&p, &convergence->errors[m]);
    for (size_t m = 0; m < convergence->method_count; m++)
        add_times(&p, &convergence->errors[m]);
    add_legend(&p);
}
