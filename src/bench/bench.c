#include "bench/bench.h"

#include "model/model.h"
#include "support/clock.h"

#include <math.h>
#include <string.h>

/* Relative to 1 + |value|. Rounding of 6e-8 a step shifts the phase of 100 rad of motion by this
 * much, with a wide margin; a wrong kernel is out by far more. */
#define SINGLE_TOLERANCE 1e-3

enum {
    CHECKED_MEMBERS = 1000
};

typedef struct trial {
    tt_plan plan;
    double seconds; /* to spend on timing it */
} trial;

/* A kernel whose flops are counted runs the whole workload. The others are many, and some are slow.
 */
static const trial whole = {{.duration = 14, .step = 0.01, .steps = 1400}, 0.5};
static const trial brief = {{.duration = 1, .step = 0.01, .steps = 100}, 0.1};

extern const tt_kernel tt_kernel_peak;

/* A kernel on a back end, with members that fill a model's workload. */
typedef struct rig {
    const trial *trial;
    tt_backend *backend;
    tt_batch *batch;
    size_t members;
    tt_watcher watcher;
    double seconds; /* that the steps of the last run took */
} rig;

/* Steps of an irrational size round a circle fill an interval evenly. */
static void fill_workload(const tt_model *model, const rig *r)
{
    for (size_t input = 0; input < model->input_count; input++) {
        const double *ends = model->inputs[input].workload;
        const double stride = sqrt(4 * (double)input + 2);
        for (size_t i = 0; i < r->members; i++)
            tt_batch_inputs(r->batch)[input][i] =
                ends[0] + (ends[1] - ends[0]) * fmod(stride * (double)(i + 1), 1);
    }
}

static tt_status open_rig(rig *r, const tt_target *target, const tt_kernel *kernel,
                          const tt_model *model, tt_error *error)
{
    tt_target watched = *target;
    watched.watcher = r->watcher;
    TT_TRY(tt_backend_open(&watched, kernel, NULL, &r->backend, error));
    if (r->members == 0)
        r->members = tt_batch_best_size(r->backend, &r->trial->plan, 1024);
    TT_TRY(tt_batch_create(r->backend, &r->trial->plan, r->members, &r->batch, error));
    if (model)
        fill_workload(model, r);
    return TT_OK;
}

static void close_rig(rig *r)
{
    tt_batch_free(r->batch);
    tt_backend_close(r->backend);
}

static tt_status run_once(rig *r, tt_error *error)
{
    TT_TRY(tt_batch_start(r->batch, r->members, error));
    const double began = tt_now();
    TT_TRY(tt_batch_advance(r->batch, r->trial->plan.steps, r->watcher, error));
    r->seconds = tt_now() - began;
    return tt_batch_report(r->batch, 0, error);
}

/* The best of several runs. The first also pays for a device's lazy compilation. */
static tt_status time_step(rig *r, double *nanoseconds, tt_error *error)
{
    const double member_steps = (double)r->members * (double)r->trial->plan.steps;
    TT_TRY(run_once(r, error));
    *nanoseconds = INFINITY;
    const double until = tt_now() + r->trial->seconds;
    do {
        TT_TRY(run_once(r, error));
        *nanoseconds = fmin(*nanoseconds, 1e9 * r->seconds / member_steps);
    } while (tt_now() < until);
    return TT_OK;
}

static tt_status compare(const rig *tested, const rig *reference, tt_text *report, tt_error *error)
{
    double worst = 0;
    bool same_bits = true;
    for (size_t output = 0; output < tt_batch_output_count(tested->batch); output++) {
        const double *got = tt_batch_output(tested->batch, output);
        const double *wanted = tt_batch_output(reference->batch, output);
        same_bits &=
            memcmp((const void *)got, (const void *)wanted, CHECKED_MEMBERS * sizeof *got) == 0;
        for (size_t i = 0; i < CHECKED_MEMBERS; i++) {
            const double gap = fabs(got[i] - wanted[i]) / (1 + fabs(wanted[i]));
            worst = isnan(gap) ? (double)INFINITY : fmax(worst, gap);
        }
    }
    if (tested->backend->precision == TT_DOUBLE ? !same_bits : worst > SINGLE_TOLERANCE)
        return tt_fail(error, TT_SYSTEM_ERROR,
                       "%s disagrees with the CPU's results by %.1e; do not trust it",
                       tested->backend->device, worst);
    if (same_bits)
        tt_text_add(report, "the same bits\n");
    else
        tt_text_add(report, "within %.1e\n", worst);
    return TT_OK;
}

static tt_status bench_method(const tt_target *target, const tt_model *model,
                              const tt_method *method, double peak, tt_watcher watcher,
                              tt_text *report, tt_error *error)
{
    const trial *t = method->flops > 0 ? &whole : &brief;
    rig tested = {.trial = t, .watcher = watcher};
    rig reference = {.trial = t, .watcher = watcher, .members = CHECKED_MEMBERS};
    double nanoseconds = 0;
    tt_status status = open_rig(&tested, target, method->kernel, model, error);
    if (status == TT_OK)
        status = time_step(&tested, &nanoseconds, error);
    if (status == TT_OK)
        status = open_rig(&reference, &(tt_target){.threads = 1}, method->kernel, model, error);
    if (status == TT_OK)
        status = run_once(&reference, error);
    if (status == TT_OK) {
        const double gflops = method->flops / nanoseconds;
        tt_text_add(report, "%-12s %-10s %14.3f ", model->name, method->name, nanoseconds);
        if (method->flops > 0)
            tt_text_add(report, "%9.1f %7.0f%%   ", gflops, 100 * gflops / peak);
        else
            tt_text_add(report, "%9s %8s   ", "-", "-");
        status = compare(&tested, &reference, report, error);
    }
    close_rig(&tested);
    close_rig(&reference);
    return status;
}

static tt_status measure_peak(const tt_target *target, tt_watcher watcher, double *gflops,
                              tt_text *report, tt_error *error)
{
    rig r = {.trial = &whole, .watcher = watcher};
    double nanoseconds = 0;
    tt_status status = open_rig(&r, target, &tt_kernel_peak, NULL, error);
    if (status == TT_OK)
        status = time_step(&r, &nanoseconds, error);
    if (status == TT_OK) {
        *gflops = TT_PEAK_FLOPS / nanoseconds;
        tt_text_add(report, "back end   %s (%s), %s precision\nFMA peak   %.1f GFLOP/s\n\n",
                    r.backend->name, r.backend->device, tt_precision_name(target->precision),
                    *gflops);
    }
    close_rig(&r);
    return status;
}

tt_status tt_bench_target(const tt_target *target, tt_watcher watcher, tt_text *report,
                          tt_error *error)
{
    double peak = 0;
    TT_TRY(measure_peak(target, watcher, &peak, report, error));
    tt_text_add(report, "%-12s %-10s %14s %9s %8s   %s\n", "model", "method", "ns/member-step",
                "GFLOP/s", "of peak", "against one CPU thread in double");
    for (const tt_model *const *model = tt_models; *model; model++)
        for (size_t i = 0; i < (*model)->method_count; i++)
            TT_TRY(
                bench_method(target, *model, &(*model)->methods[i], peak, watcher, report, error));
    return TT_OK;
}
