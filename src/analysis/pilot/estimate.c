/* A run with twice the steps gives the error within a factor of two, whatever the true order, and
 * through rounding too. Runs with fewer steps are cheaper, but must first show their order. */
#include "analysis/pilot/estimate.h"

#include <math.h>
#include <stdlib.h>

/* Work that nobody notices: in nanoseconds, or as a share of the run's. */
#define SLIGHT_WORK 5e7
#define SLIGHT_SHARE 0.02
/* In nanoseconds: what the estimate may always take, and never. No checkpoint covers it. */
#define ALLOWED_WORK 1e9
#define MOST_WORK 2e10
/* At worst the sample runs with the plan's steps, a quarter, a half, and twice as many. */
#define RUNS_AT_WORST 3.75
/* How far the gain from halving the step may stray from that of the order. */
#define GAIN_SPREAD 1.5

enum {
    THRIFTY_SAMPLE = 16 /* the corners of the inputs' ranges, and one block of most kernels */
};

static int by_size(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

tt_accuracy tt_accuracy_of(const tt_sample *sample, const tt_chunk *results, const tt_trial *better,
                           double factor)
{
    tt_discrepancy each[TT_MOST_SAMPLED];
    double errors[TT_MOST_SAMPLED];
    tt_accuracy accuracy = {0};
    tt_compare_runs(&better->scales, results, &better->looks[TT_END], each);
    for (size_t k = 0; k < sample->count; k++) {
        if (tt_member_failed((tt_member_status)results->status[k]))
            continue;
        const double error = each[k].error <= TT_PARTED ? factor * each[k].error : HUGE_VAL;
        if (accuracy.tried == 0 || error > accuracy.largest) {
            accuracy.largest = error;
            accuracy.member = sample->members[k];
            snprintf(accuracy.quantity, sizeof accuracy.quantity, "%s", each[k].quantity);
        }
        accuracy.lost += isinf(error) != 0;
        errors[accuracy.tried++] = error;
    }
    qsort(errors, accuracy.tried, sizeof *errors, by_size);
    accuracy.median = accuracy.tried > 0 ? errors[accuracy.tried / 2] : 0;
    return accuracy;
}

static double slight_share(const tt_design *design)
{
    return SLIGHT_SHARE * design->method->cost * (double)design->plan.steps *
           (double)design->members;
}

static bool must_be_thrifty(const tt_sample *sample)
{
    const tt_design *design = sample->design;
    return tt_trial_cost(sample, design->method, 3 * (double)design->plan.steps) >
           SLIGHT_WORK + slight_share(design);
}

/* Cuts the sample, and ends the design as early as it must, for the estimate to be affordable. */
static void economize(tt_design *design, tt_sample *sample)
{
    if (must_be_thrifty(sample) && !tt_sample_is_whole(sample))
        sample->count = THRIFTY_SAMPLE;
    const double allowed = fmin(fmax(slight_share(design), ALLOWED_WORK), MOST_WORK);
    const double steps = ceil(allowed / tt_trial_cost(sample, design->method, RUNS_AT_WORST));
    if (steps >= (double)design->plan.steps)
        return;
    design->plan.duration = tt_step_time(&design->plan, (uint64_t)steps);
    design->plan.steps = (uint64_t)steps;
}

/* Leaves the accuracy with no member tried, unless the method shows its order. */
static tt_status estimate_from_coarser(tt_sample *sample, tt_stepper stepper,
                                       const tt_chunk *results, tt_accuracy *accuracy,
                                       tt_error *error)
{
    const double gain = ldexp(1, stepper.method->order);
    tt_trial half;
    tt_trial quarter;
    TT_TRY(tt_trial_run(sample, stepper, sample->design->plan.steps / 4 + 1, &quarter, error));
    TT_TRY(tt_trial_run(sample, stepper, sample->design->plan.steps / 2 + 1, &half, error));
    const tt_accuracy fine = tt_accuracy_of(sample, results, &half, 1 / (gain - 1));
    const tt_accuracy coarse = tt_accuracy_of(sample, results, &quarter, 1 / (gain * gain - 1));
    if (fine.lost == 0 && fine.largest <= GAIN_SPREAD * coarse.largest &&
        coarse.largest <= GAIN_SPREAD * fine.largest)
        *accuracy = fine;
    return TT_OK;
}

static tt_status estimate_from_finer(tt_sample *sample, tt_stepper stepper, const tt_chunk *results,
                                     tt_accuracy *accuracy, tt_error *error)
{
    tt_trial finer;
    TT_TRY(
        tt_trial_run(sample, stepper, tt_finer_steps(sample->design->plan.steps), &finer, error));
    *accuracy = tt_accuracy_of(sample, results, &finer, tt_richardson_factor(stepper.method));
    return TT_OK;
}

/* Two runs in single precision would share the rounding of their inputs, and so hide it. Where
 * there is no double precision to be had, there is no estimate. */
static tt_status estimate_single(tt_sample *sample, const tt_target *chosen,
                                 const tt_chunk *results, tt_accuracy *accuracy, tt_error *error)
{
    tt_stepper exact;
    tt_status status = tt_stepper_open(sample, chosen, sample->design->method, &exact, error);
    if (status != TT_OK)
        return status == TT_CANCELLED ? status : TT_OK;
    status = estimate_from_finer(sample, exact, results, accuracy, error);
    tt_device_kernel_close(exact.integrator);
    return status;
}

static tt_status estimate(tt_sample *sample, const tt_target *chosen, tt_stepper own,
                          tt_accuracy *accuracy, tt_error *error)
{
    tt_trial again;
    TT_TRY(tt_trial_run(sample, own, sample->design->plan.steps, &again, error));
    const tt_chunk *results = &again.looks[TT_END];
    if (own.integrator->device->precision != TT_DOUBLE)
        return estimate_single(sample, chosen, results, accuracy, error);
    if (must_be_thrifty(sample))
        TT_TRY(estimate_from_coarser(sample, own, results, accuracy, error));
    return accuracy->tried > 0 ? TT_OK : estimate_from_finer(sample, own, results, accuracy, error);
}

/* So few members leave a GPU idle, and in double precision the CPU gives the same bits. A typed
 * model would have to be compiled for it, which slight work does not repay. */
static bool suits_the_cpu(const tt_sample *sample, const tt_target *chosen)
{
    const tt_design *design = sample->design;
    return !tt_target_backend(chosen)->is_host && chosen->precision == TT_DOUBLE &&
           (design->built_in ||
            tt_trial_cost(sample, design->method, 3 * (double)design->plan.steps) > SLIGHT_WORK);
}

static tt_status estimate_where_best(tt_sample *sample, const tt_target *chosen, tt_stepper own,
                                     tt_accuracy *accuracy, tt_error *error)
{
    if (!suits_the_cpu(sample, chosen))
        return estimate(sample, chosen, own, accuracy, error);
    tt_stepper best;
    TT_TRY(tt_stepper_open(sample, chosen, own.method, &best, error));
    const tt_status status = estimate(sample, chosen, best, accuracy, error);
    tt_device_kernel_close(best.integrator);
    return status;
}

tt_status tt_estimate(const tt_design *design, const tt_target *chosen,
                      tt_device_kernel *integrator, tt_job *job, tt_accuracy *accuracy,
                      tt_error *error)
{
    tt_design followed = *design; /* which owns nothing */
    tt_sample sample = {.design = &followed, .job = job};
    *accuracy = (tt_accuracy){0};
    tt_status status = tt_sample_choose(&sample, error);
    if (status == TT_OK && design->tolerance == 0)
        economize(&followed, &sample);
    if (status == TT_OK)
        status = estimate_where_best(&sample, chosen, (tt_stepper){design->method, integrator},
                                     accuracy, error);
    if (followed.plan.steps < design->plan.steps)
        accuracy->until = followed.plan.duration;
    tt_arena_free(&sample.arena);
    return status;
}
