#include "bench/bench.h"

#include "bench/workload.h"
#include "support/clock.h"

#include <math.h>
#include <string.h>

/* Relative to 1 + |value|. Rounding of 6e-8 a step shifts the phase of 100 rad of motion by this
 * much, with a wide margin; a wrong kernel is out by far more. */
#define SINGLE_TOLERANCE 1e-3

/* A repetition is long beside the cost of launching it, on any device. */
#define REPETITION_SECONDS 0.04
#define TIMING_SECONDS 0.3

enum {
    CHECKED_MEMBERS = 1000,
    FIRST_STEPS_TIMED = 61 /* so that every repetition has its share of the checks of the energy */
};

typedef struct bench {
    const tt_target *target;
    tt_poll poll;
    double peak; /* FMAs in a nanosecond */
    tt_text *report;
} bench;

/* The nanoseconds in which all the members take a step, at the best of several repetitions. */
static tt_status time_step(tt_workload *workload, double *nanoseconds, tt_error *error)
{
    const double until = tt_now() + TIMING_SECONDS;
    uint64_t steps = FIRST_STEPS_TIMED;
    *nanoseconds = INFINITY;
    do {
        const double began = tt_now();
        TT_TRY(tt_workload_advance(workload, steps, error));
        const double seconds = tt_now() - began;
        *nanoseconds = fmin(*nanoseconds, 1e9 * seconds / (double)steps);
        steps *= seconds < REPETITION_SECONDS ? 2 : 1;
    } while (tt_now() < until);
    return TT_OK;
}

/* Rounding may move a crossing from the end of one step to the start of the next. */
static double compared_value(const tt_workload *workload, size_t output, size_t member)
{
    const double value = tt_batch_output(workload->batch, output)[member];
    if (output == TT_OUT_STEPS)
        return value + tt_batch_output(workload->batch, TT_OUT_FRACTION)[member];
    return output == TT_OUT_FRACTION ? 0 : value;
}

/* `gap` is 0 only for the same bits. */
static tt_status compare(const tt_workload *tested, const tt_workload *reference, double *gap,
                         tt_error *error)
{
    bool same_bits = true;
    *gap = 0;
    for (size_t output = 0; output < tt_batch_output_count(tested->batch); output++) {
        same_bits &= memcmp((const void *)tt_batch_output(tested->batch, output),
                            (const void *)tt_batch_output(reference->batch, output),
                            CHECKED_MEMBERS * sizeof(double)) == 0;
        for (size_t i = 0; i < CHECKED_MEMBERS; i++) {
            const double wanted = compared_value(reference, output, i);
            const double off =
                fabs(compared_value(tested, output, i) - wanted) / (1 + fabs(wanted));
            *gap = isnan(off) ? (double)INFINITY : fmax(*gap, off);
        }
    }
    if (tested->kernel->device->precision == TT_DOUBLE ? !same_bits : *gap > SINGLE_TOLERANCE)
        return tt_fail(error, TT_SYSTEM_ERROR,
                       "%s disagrees with the CPU's results by %.1e; do not trust it",
                       tested->kernel->device->name, *gap);
    return TT_OK;
}

static tt_status check(const tt_workload *tested, const tt_case *which, double *gap,
                       tt_error *error)
{
    tt_workload reference = {.poll = tested->poll};
    tt_status status =
        tt_workload_open(&reference, which, &(tt_target){.threads = 1}, CHECKED_MEMBERS, error);
    if (status == TT_OK)
        status = compare(tested, &reference, gap, error);
    tt_workload_close(&reference);
    return status;
}

static void add_row(const bench *b, size_t index, double nanoseconds, double gap)
{
    const tt_case *which = &tt_cases[index];
    const tt_operation_count count = tt_counts[index][b->target->precision];
    char method[32];
    snprintf(method, sizeof method, "%s%s", which->method, which->stop ? ", monitored" : "");
    tt_text_add(b->report, "%-11s %-19s %10.4g %9.1f %7.0f%% %8.0f%%   ", which->model, method,
                nanoseconds, count.flops / nanoseconds,
                100 * count.flops / nanoseconds / (2 * b->peak),
                100 * count.operations / nanoseconds / b->peak);
    if (gap == 0)
        tt_text_add(b->report, "the same bits\n");
    else
        tt_text_add(b->report, "within %.1e\n", gap);
}

static tt_status bench_case(const bench *b, tt_workload *workload, size_t index, tt_error *error)
{
    double gap = 0;
    double nanoseconds = 0;
    size_t live = 0;
    TT_TRY(tt_workload_open(workload, &tt_cases[index], b->target, 0, error));
    TT_TRY(check(workload, &tt_cases[index], &gap, error));
    TT_TRY(time_step(workload, &nanoseconds, error));
    TT_TRY(tt_workload_count_live(workload, &live, error));
    add_row(b, index, nanoseconds / (double)live, gap);
    return TT_OK;
}

static tt_status measure_peak(bench *b, tt_workload *workload, tt_error *error)
{
    double nanoseconds = 0;
    TT_TRY(tt_workload_open(workload, &tt_peak_case, b->target, 0, error));
    TT_TRY(time_step(workload, &nanoseconds, error));
    b->peak = 0.5 * TT_PEAK_FLOPS * (double)workload->members / nanoseconds;
    tt_text_add(b->report, "back end   %s (%s), %s precision\nFMA peak   %.1f GFLOP/s\n\n",
                workload->kernel->device->backend->name, workload->kernel->device->name,
                tt_precision_name(b->target->precision), 2 * b->peak);
    return TT_OK;
}

tt_status tt_bench_target(const tt_target *target, tt_poll poll, tt_text *report, tt_error *error)
{
    if (tt_counted_cases != tt_case_count)
        return tt_fail(error, TT_SYSTEM_ERROR, "this build has cases that were never counted");
    bench b = {target, poll, 0, report};
    tt_workload workload = {.poll = poll};
    tt_status status = measure_peak(&b, &workload, error);
    tt_workload_close(&workload);
    tt_text_add(report, "%-11s %-15s %14s %9s %8s %9s   %s\n", "model", "method", "ns/member-step",
                "GFLOP/s", "of peak", "of issue", "against one CPU thread in double");
    for (size_t i = 0; i < tt_case_count && status == TT_OK; i++) {
        workload = (tt_workload){.poll = poll};
        status = bench_case(&b, &workload, i, error);
        tt_workload_close(&workload);
    }
    tt_text_add(
        report,
        "\n'of peak' counts an FMA as two flops. 'of issue' counts each floating-point "
        "operation once,\nagainst the rate of FMAs. The goal for it on a data-centre GPU is "
        "70%% in double precision.\n");
    return status;
}
