/* The keys that settle the steps and the error: step, tolerance and verify. */
#include "study/draft.h"
#include "study/plan.h"
#include "support/number.h"

#include <string.h>

#define DEFAULT_TOLERANCE 1e-6
#define LOOSEST_TOLERANCE 0.1
#define TIGHTEST_LOCAL_TOLERANCE 2e-14 /* just above 2^-TT_MOST_BITS */

static tt_status read_positive(const tt_node *node, const char *what, double *number,
                               tt_error *error)
{
    TT_TRY(tt_read_number(node, what, number, error));
    if (*number <= 0)
        return tt_fail_at(error, node->place, "%s must be positive, but is %s", what,
                          tt_number_text(*number).text);
    return TT_OK;
}

static tt_status draft_adaptive_steps(tt_draft *draft, const tt_node *step, tt_error *error)
{
    tt_design *design = draft->design;
    static const char *const keys[] = {"local_tolerance", "longest", NULL};
    const tt_method *adaptive = tt_model_adaptive_method(design->model);
    const tt_node *local = tt_node_find(step, "local_tolerance");
    const tt_node *longest = tt_node_find(step, "longest");
    TT_TRY(tt_check_keys(step, "step", keys, error));
    if (!local)
        return tt_fail_at(error, step->place, "step must be a number, or have a local_tolerance");
    TT_TRY(read_positive(local, "local_tolerance", &design->local_tolerance, error));
    if (design->local_tolerance > LOOSEST_TOLERANCE ||
        design->local_tolerance < TIGHTEST_LOCAL_TOLERANCE)
        return tt_fail_at(error, local->place, "local_tolerance must be from %.2g to %g, but is %s",
                          TIGHTEST_LOCAL_TOLERANCE, LOOSEST_TOLERANCE,
                          tt_number_text(design->local_tolerance).text);
    if (design->variational || (design->method_given && design->method != adaptive))
        return tt_fail_at(error, local->key_place,
                          "only %s can follow a local_tolerance; leave out 'method', or give "
                          "'step' as a number",
                          adaptive->name);
    design->method = adaptive;
    TT_TRY(tt_draft_timing(draft, longest, &design->longest_step, error));
    if (!longest)
        design->longest_step = design->duration / TT_LEAST_ADAPTIVE_STEPS;
    return TT_OK;
}

/* A mapping must wait for the outputs. */
static tt_status draft_tolerance(tt_design *design, const tt_node *tolerance, tt_error *error)
{
    design->tolerance = tolerance ? 1 : DEFAULT_TOLERANCE;
    if (!tolerance || tolerance->kind == TT_NODE_MAPPING)
        return TT_OK;
    TT_TRY(read_positive(tolerance, "tolerance", &design->tolerance, error));
    if (design->tolerance > LOOSEST_TOLERANCE)
        return tt_fail_at(error, tolerance->place,
                          "tolerance is a relative error, and must be at most %g, but is %s; for "
                          "an absolute one, name the output, as in 'tolerance: {%s: %s}'",
                          LOOSEST_TOLERANCE, tt_number_text(design->tolerance).text,
                          design->model->variables[design->model->state_count - 1].label.name,
                          tt_number_text(design->tolerance).text);
    return TT_OK;
}

static tt_status draft_verify(tt_draft *draft, tt_error *error)
{
    const tt_node *verify = tt_draft_key(draft, "verify");
    draft->design->verifies_each = !tt_draft_key(draft, "step");
    if (!verify)
        return TT_OK;
    draft->design->verify_given = true;
    TT_TRY(tt_require_text(verify, "verify", "each or sample", error));
    draft->design->verifies_each = strcmp(verify->text, "each") == 0;
    if (!draft->design->verifies_each && strcmp(verify->text, "sample") != 0)
        return tt_fail_at(error, verify->place, "verify must be each or sample, not '%s'",
                          verify->text);
    return TT_OK;
}

static tt_status draft_step_or_tolerance(tt_draft *draft, tt_error *error)
{
    tt_design *design = draft->design;
    const tt_node *step = tt_draft_key(draft, "step");
    const tt_node *tolerance = tt_draft_key(draft, "tolerance");
    if (step && tolerance)
        return tt_fail_at(error, tolerance->key_place,
                          "give 'step' or 'tolerance', not both: a tolerance chooses the step");
    TT_TRY(draft_verify(draft, error));
    if (draft->stored && !step && !tolerance)
        return tt_fail_at(error, (tt_place){.file = draft->stored->file}, "the result has no step");
    if (step && step->kind == TT_NODE_MAPPING)
        return draft_adaptive_steps(draft, step, error);
    TT_TRY(tt_draft_timing(draft, step, &design->step, error));
    if (!step)
        return draft_tolerance(design, tolerance, error);
    design->tolerance = draft->stored ? draft->stored->tolerance : 0;
    return TT_OK;
}

tt_status tt_draft_steps(tt_draft *draft, tt_error *error)
{
    const tt_node *every = tt_node_find(tt_draft_key(draft, "save"), "every");
    TT_TRY(draft_step_or_tolerance(draft, error));
    return every ? tt_check_every(draft->design->duration, draft->design->save.every, every->place,
                                  error)
                 : TT_OK;
}

static tt_status read_bound(const tt_design *design, const tt_node *entry, double *bounds,
                            tt_error *error)
{
    size_t output = 0;
    TT_TRY(tt_output_find(design, entry->key, entry->key_place, &output, error));
    if (design->outputs[output].kind == TT_OUTPUT_ENERGY_ERROR)
        return tt_fail_at(error, entry->key_place,
                          "energy_error is itself an error, and has no true value to be near; give "
                          "'energy' a tolerance");
    return read_positive(entry, "a tolerance", &bounds[output], error);
}

tt_status tt_draft_bounds(tt_draft *draft, tt_error *error)
{
    tt_design *design = draft->design;
    const tt_node *tolerance = tt_draft_key(draft, "tolerance");
    if (!tolerance || tolerance->kind != TT_NODE_MAPPING)
        return TT_OK;
    if (!tolerance->first)
        return tt_fail_at(error, tolerance->place, "tolerance names no output");
    double *bounds = tt_arena_alloc(&design->arena, design->output_count, sizeof *bounds);
    if (!bounds)
        return tt_fail_memory(error);
    design->bounds = bounds;
    TT_EACH_ITEM (entry, tolerance)
        TT_TRY(read_bound(design, entry, bounds, error));
    return TT_OK;
}
