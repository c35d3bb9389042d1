/* take_steps METHOD STUDY [OPTION VALUE]... takes a study's members through every entry point of a
 * kernel once, and prints their outputs. A whole run would go on to estimate its error, which takes
 * a simulator many times as long, and would refuse the methods that are only for comparison. */
#include "host/batch.h"
#include "study/plan.h"

#include <string.h>

#define PARTIAL_STEP 0.4

static tt_status print_outputs(tt_batch *batch, size_t members, uint64_t step, double fraction,
                               tt_error *error)
{
    TT_TRY(tt_batch_advance(batch, step, fraction, (tt_poll){0}, error));
    TT_TRY(tt_batch_report(batch, error));
    for (size_t output = 0; output < tt_batch_output_count(batch); output++)
        for (size_t i = 0; i < members; i++)
            printf("%a%c", tt_batch_output(batch, output)[i], i + 1 < members ? ' ' : '\n');
    return TT_OK;
}

static tt_status take_steps(const tt_design *design, tt_batch *batch, tt_error *error)
{
    TT_TRY(tt_design_inputs(design, 0, design->members, tt_batch_inputs(batch), error));
    TT_TRY(tt_batch_start(batch, design->members, NULL, error));
    TT_TRY(print_outputs(batch, design->members, tt_batch_stepping(batch)->steps - 1, PARTIAL_STEP,
                         error));
    return print_outputs(batch, design->members, tt_batch_stepping(batch)->steps, 0, error);
}

static tt_status run_method(tt_design *design, const char *method, const tt_target *target,
                            tt_error *error)
{
    const tt_model *model = design->model;
    const tt_method *found = tt_model_method(model, method);
    if (!found)
        return tt_fail(error, TT_INPUT_ERROR, "%s has no method %s", model->name, method);
    tt_plan plan = tt_plan_of(design);
    if (found->adaptive)
        plan = tt_plan_adapted(design, &plan,
                               (tt_step_control){18, plan.steps, 1 << 20, .usual_steps = 1});
    const tt_stepping stepping = tt_stepping_of(design, &plan);

    tt_compiled_kernel *kernel = NULL;
    tt_batch *batch = NULL;
    TT_TRY(tt_compiled_kernel_open(target, found->kernel, (tt_monitoring){design->routines, true},
                                   &kernel, error));
    tt_status status = tt_batch_create(kernel, &stepping, design->members, &batch, error);
    if (status == TT_OK)
        status = take_steps(design, batch, error);
    tt_batch_free(batch);
    tt_compiled_kernel_close(kernel);
    return status;
}

static tt_status run_command(int count, char **words, tt_error *error)
{
    if (count < 3 || count % 2 == 0)
        return tt_fail(error, TT_INPUT_ERROR, "usage: take_steps METHOD STUDY [OPTION VALUE]...");
    tt_target target = {0};
    for (int i = 3; i < count; i += 2)
        TT_TRY(tt_target_set(&target, words[i] + strspn(words[i], "-"), words[i + 1], error));

    tt_study *study = NULL;
    tt_design *design = NULL;
    TT_TRY(tt_study_parse(words[2], &study, error));
    tt_status status = tt_design_resolve(study, &design, error);
    if (status == TT_OK)
        status = run_method(design, words[1], &target, error);
    tt_design_free(design);
    tt_study_free(study);
    return status;
}

int main(int count, char **words)
{
    tt_error error;
    if (run_command(count, words, &error) == TT_OK)
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
