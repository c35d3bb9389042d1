/* One member at a ladder of steps, set against a reference: the runs, and where the findings go. */
#include "analysis/converge/findings.h"
#include "analysis/inquiry.h"

#include <inttypes.h>
#include <string.h>

enum {
    /* The ladder goes no finer than this, but for the one halving that it always has. */
    MOST_RUNG_STEPS = 1 << 24,
    /* The reference may go this much finer than the ladder, or to a count of steps that is cheap.
     */
    REFERENCE_HALVINGS = 2,
    CHEAP_STEPS = 1 << 18
};

typedef struct question {
    tt_inquiry inquiry;
    tt_convergence found;
    const tt_method *methods[TT_MOST_COMPARED];
    int halvings, reference_halvings;
} question;

/* How often the count can be doubled before it passes `most`. */
static int doublings_within(uint64_t steps, uint64_t most)
{
    int count = 0;
    while (steps << (count + 1) <= most)
        count++;
    return count;
}

static tt_status choose_halvings(question *q, tt_error *error)
{
    const uint64_t steps = q->found.subject.design->plan.steps;
    const int affordable = doublings_within(steps, MOST_RUNG_STEPS);
    q->halvings = affordable < 1                  ? 1
                  : affordable > TT_MOST_HALVINGS ? TT_MOST_HALVINGS
                                                  : affordable;
    const int needed = q->halvings + REFERENCE_HALVINGS;
    const int cheap = doublings_within(steps, CHEAP_STEPS);
    q->reference_halvings = cheap > needed ? cheap : needed;
    if (q->reference_halvings > doublings_within(steps, TT_MOST_STEPS))
        return tt_fail(error, TT_INPUT_ERROR,
                       "a reference for %" PRIu64 " steps would pass the limit of 2^40 steps; "
                       "shorten the duration",
                       steps);
    return TT_OK;
}

static tt_status choose_methods(question *q, const char *beside, tt_error *error)
{
    const tt_design *design = q->found.subject.design;
    q->methods[q->found.method_count++] = design->method;
    if (!beside)
        return TT_OK;
    const tt_method **other = &q->methods[q->found.method_count++];
    for (size_t i = 0; i < design->model->method_count; i++) {
        *other = &design->model->methods[i];
        if (strcmp((*other)->name, beside) == 0)
            return TT_OK;
    }
    return tt_model_find_method(design->model, beside, (tt_place){0}, other, error);
}

static tt_status run_rungs(const tt_runner *runner, int halvings, tt_ladder *ladder,
                           tt_error *error)
{
    const uint64_t steps = runner->subject->design->plan.steps;
    *ladder = (tt_ladder){0};
    for (int i = TT_DOUBLINGS; i > 0; i--)
        if (steps >> i > 0)
            TT_TRY(tt_course_run(runner, steps >> i, &ladder->rungs[ladder->count++], error));
    ladder->own = ladder->count;
    TT_TRY(tt_course_follow(runner, 1, &ladder->rungs[ladder->count++], error));
    for (int i = 1; i <= halvings; i++)
        TT_TRY(tt_course_run(runner, steps << i, &ladder->rungs[ladder->count++], error));
    return TT_OK;
}

static tt_status run_ladder(question *q, tt_job *job, const tt_target *target,
                            const tt_method *method, tt_ladder *ladder, tt_error *error)
{
    tt_runner runner = {&q->found.subject, method, job, NULL};
    TT_TRY(tt_runner_open(&runner, *target, error));
    const tt_status status = run_rungs(&runner, q->halvings, ladder, error);
    tt_device_kernel_close(runner.integrator);
    return status;
}

/* Double precision gives the same bits everywhere, and the CPU always has it. */
static const tt_target *exact_target(void)
{
    return &tt_options_or_defaults(NULL)->target;
}

static tt_status run_reference(question *q, tt_job *job, tt_error *error)
{
    tt_subject *subject = &q->found.subject;
    tt_runner runner = {subject, tt_reference_method(subject->design), job, NULL};
    TT_TRY(tt_runner_open(&runner, *exact_target(), error));
    const tt_status status =
        tt_reference_find(&runner, q->reference_halvings, &q->found.reference, error);
    tt_device_kernel_close(runner.integrator);
    return status;
}

/* The user's back end goes first, so that if it is not there they hear at once. In single precision
 * each run is repeated in double, and the difference is its rounding. */
static tt_status work(tt_job *job, void *context, tt_error *error)
{
    question *q = context;
    tt_convergence *found = &q->found;
    tt_ladder ladders[TT_MOST_COMPARED];
    tt_ladder unrounded[TT_MOST_COMPARED];
    TT_TRY(tt_subject_choose_looks(&found->subject, error));
    for (size_t m = 0; m < found->method_count; m++) {
        TT_TRY(run_ladder(q, job, &q->inquiry.options->target, q->methods[m], &ladders[m], error));
        unrounded[m] = ladders[m];
        if (found->precision != TT_DOUBLE)
            TT_TRY(run_ladder(q, job, exact_target(), q->methods[m], &unrounded[m], error));
    }
    TT_TRY(run_reference(q, job, error));
    for (size_t m = 0; m < found->method_count; m++)
        TT_TRY(tt_findings_draw(&found->subject, &found->reference, &ladders[m], &unrounded[m],
                                &found->findings[m], error));
    tt_convergence_text(found, &q->inquiry.text);
    tt_convergence_csv(found, &q->inquiry.csv);
    return TT_OK;
}

static double most_runs(const question *q)
{
    const size_t ladders = q->found.method_count * (q->found.precision == TT_DOUBLE ? 1 : 2);
    return (double)ladders * (TT_DOUBLINGS + 1 + q->halvings) + 1 + q->reference_halvings;
}

static tt_status carry_out(question *q, const char *beside, char **text, tt_error *error)
{
    q->found.subject.design = q->inquiry.design;
    q->found.precision = q->inquiry.options->target.precision;
    TT_TRY(choose_methods(q, beside, error));
    TT_TRY(choose_halvings(q, error));
    TT_TRY(tt_job_run(q->inquiry.options, most_runs(q), work, q, error));
    return tt_inquiry_deliver(&q->inquiry, text, error);
}

tt_status tt_converge(const tt_study *study, uint64_t member, const char *beside,
                      const tt_options *options, char **text, tt_member_status *status,
                      tt_error *error)
{
    question q = {.found.subject.member = member};
    tt_status outcome = tt_inquiry_open(&q.inquiry, "converge", study, member, options, error);
    if (outcome == TT_OK)
        outcome = carry_out(&q, beside, text, error);
    if (outcome == TT_OK && status)
        *status = q.found.findings[0].by_step[q.found.findings[0].own].status;
    tt_arena_free(&q.found.subject.arena);
    tt_inquiry_close(&q.inquiry);
    return outcome;
}
