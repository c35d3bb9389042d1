#include "analysis/pilot/trial.h"

#include "integrate/group.h"

#include <math.h>

enum {
    LEAST_LANES = 32 /* a few members cost as much as a block, which has from 16 to 64 */
};

/* Shares of the duration. They crowd the start, for members that stop early and for chaos, and are
 * uneven, so as not to fall in time with a period. */
static const double look_shares[TT_LOOKS] = {0,      0.00017, 0.00071, 0.0029, 0.0107, 0.0293,
                                             0.0673, 0.1319,  0.2237,  0.3167, 0.4391, 0.5417,
                                             0.6473, 0.7691,  0.8831,  1};

tt_status tt_stepper_open(const tt_sample *sample, const tt_target *chosen, const tt_method *method,
                          tt_stepper *stepper, tt_error *error)
{
    const tt_program *program = sample->design->plan.program;
    const tt_target cpu = {.threads = chosen->threads, .poll = tt_job_next(sample->job, 0, 1)};
    *stepper = (tt_stepper){.method = method};
    const tt_status status =
        tt_device_kernel_open(&cpu, method->kernel, program, &stepper->integrator, error);
    if (status != TT_SYSTEM_ERROR || tt_target_backend(chosen)->is_host)
        return status;
    tt_target device = *chosen;
    device.precision = TT_DOUBLE;
    device.poll = cpu.poll;
    return tt_device_kernel_open(&device, method->kernel, program, &stepper->integrator, error);
}

static tt_moment moment_of(const tt_plan *plan, size_t look)
{
    const double position = look_shares[look] * (double)plan->steps;
    return (tt_moment){look_shares[look] * plan->duration, (uint64_t)position,
                       position - floor(position)};
}

static tt_status march(tt_sample *sample, tt_group *group, tt_trial *trial, tt_error *error)
{
    const tt_plan *plan = &group->design->plan;
    const tt_poll poll = tt_job_next(sample->job, 0, plan->steps);
    for (size_t k = 0; k < sample->count; k++)
        TT_TRY(tt_group_sample(group, k, sample->members[k], 1, error));
    TT_TRY(tt_group_start(group, 0, sample->count, error));
    TT_TRY(tt_scales_create(sample->design, sample->count, &sample->arena, &trial->scales, error));
    for (size_t look = 0; look < TT_LOOKS; look++) {
        TT_TRY(tt_group_look(group, moment_of(plan, look), poll, error));
        TT_TRY(tt_group_keep(group, &sample->arena, &trial->looks[look], error));
        tt_scales_widen(&trial->scales, &group->chunk);
    }
    return TT_OK;
}

static tt_status run(tt_sample *sample, tt_stepper stepper, uint64_t steps, bool twin,
                     tt_trial *trial, tt_error *error)
{
    tt_design varied = *sample->design; /* which owns nothing */
    tt_design_adopt(&varied, stepper.method, steps);
    if (twin)
        varied.plan.step = nextafter(varied.plan.step, 0);
    *trial = (tt_trial){.method = stepper.method, .steps = steps};

    tt_group group;
    tt_status status = tt_group_open(&group, &varied, stepper.integrator, sample->count, error);
    if (status == TT_OK)
        status = march(sample, &group, trial, error);
    tt_group_close(&group);
    return status;
}

tt_status tt_trial_run(tt_sample *sample, tt_stepper stepper, uint64_t steps, tt_trial *trial,
                       tt_error *error)
{
    return run(sample, stepper, steps, false, trial, error);
}

tt_status tt_trial_run_twin(tt_sample *sample, tt_stepper stepper, uint64_t steps, tt_trial *trial,
                            tt_error *error)
{
    return run(sample, stepper, steps, true, trial, error);
}

/* Before the end, one run may have seen a crossing that the other will see in its next step. */
void tt_trial_compare(const tt_trial *run, const tt_trial *better, tt_gaps *gaps)
{
    for (size_t look = 0; look < TT_LOOKS; look++) {
        tt_discrepancy each[TT_MOST_SAMPLED];
        tt_compare_runs(&better->scales, &run->looks[look], &better->looks[look], each);
        for (size_t k = 0; k < better->scales.members; k++) {
            const double so_far = look > 0 ? gaps->at[look - 1][k] : 0;
            const bool ended_apart = look == TT_END && isnan(each[k].error);
            gaps->at[look][k] = ended_apart ? HUGE_VAL : fmax(so_far, each[k].error);
        }
    }
}

double tt_trial_cost(const tt_sample *sample, const tt_method *method, double steps)
{
    return method->cost * steps * fmax((double)sample->count, LEAST_LANES);
}
