#include "run/earlier.h"

#include "output/journal/journal.h"
#include "output/summary.h"
#include "study/fields.h"
#include "support/yaml.h"

#include <string.h>

enum {
    FIRST_RELEASED_ARITHMETIC = 4
};

/* What has been left of a run: its checkpoint, or else its finished result. */
typedef struct stored_run {
    bool finished;
    uint64_t identity; /* a checkpoint's, or a result's fingerprint */
    tt_text study;     /* as it was stored, with a method and a step */
} stored_run;

/* Whatever is wrong with it, the run will say when it comes to it. */
static bool find_stored_run(const char *result, stored_run *left)
{
    if (tt_checkpoint_peek(result, &left->identity, &left->study))
        return true;
    tt_summary *summary = NULL;
    if (tt_summary_load(result, &summary, NULL) != TT_OK)
        return false;
    left->finished = true;
    left->identity = summary->fingerprint;
    tt_design_write(summary->design, &summary->plan, &left->study);
    tt_summary_free(summary);
    return !left->study.failed;
}

/* Its method is NULL if there is none to be had. */
static tt_plan plan_as_stored(const tt_design *design, const char *study)
{
    tt_arena arena = {0};
    tt_node *root = NULL;
    tt_design stored = *design;
    const tt_yaml_source source = {"", study, strlen(study), .fragment = true, .unlimited = true};
    const bool parsed = tt_yaml_parse(&source, &arena, &root, NULL) == TT_OK;
    const tt_node *method = parsed ? tt_node_find(root, "method") : NULL;
    const tt_node *step = parsed ? tt_node_find(root, "step") : NULL;
    const bool whole = method && method->text && step &&
                       tt_read_number(step, "step", &stored.step, NULL) == TT_OK &&
                       stored.step > 0 &&
                       tt_intervals_in(design->duration, stored.step) <= (double)TT_MOST_STEPS;
    if (whole && !design->method_given)
        stored.method = tt_model_method(design->model, method->text);
    tt_arena_free(&arena);
    return whole ? tt_plan_of(&stored) : (tt_plan){0};
}

static tt_status match(const tt_design *design, const tt_options *options, const stored_run *left,
                       tt_earlier_run *earlier, tt_error *error)
{
    const tt_plan plan =
        design->tolerance > 0 ? plan_as_stored(design, left->study.data) : tt_plan_of(design);
    for (int version = FIRST_RELEASED_ARITHMETIC; plan.method && version < TT_ARITHMETIC_VERSION;
         version++) {
        tt_assignment a;
        TT_TRY(tt_assign(design, &plan, options, version, &a, error));
        if (left->identity ==
            (left->finished ? a.fingerprint : tt_checkpoint_identity(a.members, a.fingerprint)))
            *earlier = (tt_earlier_run){true, plan, version};
    }
    return TT_OK;
}

tt_status tt_earlier_run_find(const tt_study *study, const tt_options *options,
                              tt_earlier_run *earlier, tt_design **design, tt_error *error)
{
    TT_TRY(tt_design_resolve(study, design, error));
    stored_run left = {0};
    const tt_design sampled = tt_design_sampled(*design);
    /* No earlier version could verify each member. */
    const bool may_match =
        options->resume && options->output && !((*design)->verifies_each && sampled.verify_given);
    const tt_status status = may_match && find_stored_run(options->output, &left)
                                 ? match(&sampled, options, &left, earlier, error)
                                 : TT_OK;
    tt_text_free(&left.study);
    if (earlier->found)
        **design = sampled;
    if (status != TT_OK)
        tt_design_free(*design);
    return status;
}
