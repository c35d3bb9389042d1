/* `converge`: one member at a sequence of steps, set against a reference solution. */
#include "analysis/converge/convergence.h"

#include <inttypes.h>
#include <string.h>

enum {
    /* The sequence goes no finer than this, but for the one halving that it always has. */
    MOST_SEQUENCE_STEPS = 1 << 24,
    /* The reference may go this much finer than that, or to a count of steps that is cheap. */
    REFERENCE_HALVINGS = 2,
    CHEAP_STEPS = 1 << 18
};

typedef struct convergence_test {
    tt_analysis *analysis;
    const tt_method *methods[TT_MOST_COMPARED];
    int halvings, reference_halvings;
    tt_convergence found;
} convergence_test;

static tt_status choose_halvings(convergence_test *t, tt_error *error)
{
    const tt_plan *plan = &t->analysis->plan;
    const int affordable = tt_plan_halvings_within(plan, MOST_SEQUENCE_STEPS);
    t->halvings = affordable < 1                  ? 1
                  : affordable > TT_MOST_HALVINGS ? TT_MOST_HALVINGS
                                                  : affordable;
    const int needed = t->halvings + REFERENCE_HALVINGS;
    const int cheap = tt_plan_halvings_within(plan, CHEAP_STEPS);
    t->reference_halvings = cheap > needed ? cheap : needed;
    if (t->reference_halvings > tt_plan_halvings_within(plan, TT_MOST_STEPS))
        return tt_fail(error, TT_INPUT_ERROR,
                       "a reference for %" PRIu64 " steps would pass the limit of 2^40 steps; "
                       "shorten the duration",
                       plan->steps);
    return TT_OK;
}

static tt_status choose_methods(convergence_test *t, const char *beside, tt_error *error)
{
    const tt_model *model = t->analysis->design->model;
    t->methods[t->found.method_count++] = t->analysis->plan.method;
    if (!beside)
        return TT_OK;
    const tt_method **other = &t->methods[t->found.method_count++];
    *other = tt_model_method(model, beside);
    return *other ? TT_OK : tt_model_find_method(model, beside, (tt_place){0}, other, error);
}

static tt_status run_sequence(const convergence_test *t, tt_executor *executor,
                              const tt_method *method, tt_step_sequence *sequence, tt_error *error)
{
    const tt_test_member *member = &t->found.member;
    const uint64_t steps = t->analysis->plan.steps;
    *sequence = (tt_step_sequence){0};
    for (int halvings = -TT_DOUBLINGS; halvings <= t->halvings; halvings++) {
        if (halvings == 0)
            sequence->own = sequence->count;
        if (halvings >= 0 || steps >> -halvings > 0)
            TT_TRY(tt_run_member(member, executor, method, halvings,
                                 halvings == 0 ? member->times : TT_END_ONLY,
                                 &sequence->runs[sequence->count++], error));
    }
    return TT_OK;
}

/* The user's back end goes first, so that if it is not there they hear at once. In single precision
 * each run is repeated in double, and the difference is its rounding. */
static tt_status find_errors(convergence_test *t, tt_executor *chosen, tt_executor *in_double,
                             tt_error *error)
{
    tt_convergence *found = &t->found;
    tt_step_sequence sequences[TT_MOST_COMPARED];
    tt_step_sequence unrounded[TT_MOST_COMPARED];
    TT_TRY(tt_test_member_prepare(&found->member, t->analysis, error));
    for (size_t m = 0; m < found->method_count; m++) {
        TT_TRY(run_sequence(t, chosen, t->methods[m], &sequences[m], error));
        unrounded[m] = sequences[m];
        if (found->precision != TT_DOUBLE)
            TT_TRY(run_sequence(t, in_double, t->methods[m], &unrounded[m], error));
    }
    TT_TRY(tt_reference_find(&found->member, in_double, t->reference_halvings, &found->reference,
                             error));
    for (size_t m = 0; m < found->method_count; m++)
        TT_TRY(tt_measure_errors(&found->member, &found->reference, &sequences[m], &unrounded[m],
                                 &found->errors[m], error));
    return TT_OK;
}

static tt_status converge_job(tt_job *job, void *context, tt_error *error)
{
    convergence_test *t = context;
    tt_analysis *a = t->analysis;
    tt_executor chosen = {job, a->options->target, .weight = 1};
    tt_executor in_double = tt_executor_in_double(job, &a->options->target);
    in_double.weight = 1;
    const tt_status status = find_errors(t, &chosen, &in_double, error);
    tt_executor_close(&chosen);
    tt_executor_close(&in_double);
    TT_TRY(status);
    tt_convergence_text(&t->found, &a->text);
    tt_convergence_csv(&t->found, &a->csv);
    a->status = t->found.errors[0].by_step[t->found.errors[0].own].status;
    return TT_OK;
}

static tt_status converge(tt_analysis *analysis, const void *beside, tt_error *error)
{
    convergence_test t = {analysis, .found.precision = analysis->options->target.precision};
    TT_TRY(choose_methods(&t, beside, error));
    TT_TRY(choose_halvings(&t, error));
    const size_t sequences = t.found.method_count * (t.found.precision == TT_DOUBLE ? 1 : 2);
    const double most_runs =
        (double)sequences * (TT_DOUBLINGS + 1 + t.halvings) + 1 + t.reference_halvings;
    return tt_job_run(analysis->options, most_runs, converge_job, &t, error);
}

tt_status tt_converge(const tt_study *study, uint64_t member, const char *beside,
                      const tt_options *options, char **text, tt_member_status *status,
                      tt_error *error)
{
    return tt_analyze((tt_analysis_command){"converge", converge, .argument = beside}, study,
                      member, options, text, status, error);
}
