#include "host/batch.h"

#include "support/clock.h"
#include "support/sizes.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LAUNCH_SECONDS 0.05

enum {
    FIRST_LAUNCH_STEPS = 64,
    LAUNCH_GROWTH = 8,
    /* A check costs about one step. */
    LEAST_ENERGY_CHECKS = 32,
    MOST_STEPS_BETWEEN_CHECKS = 61,
    MOST_BATCH_BYTES = 96 << 20,
};

struct tt_batch {
    tt_backend *backend;
    tt_plan plan;
    tt_launch launch;
    size_t count;
    uint64_t launch_steps;
    size_t input_count, output_count;
    double *inputs, *outputs;
    float *split; /* in single precision: whichever of those is crossing to or from the back end */
    double **input_columns;
};

static size_t count_bits(uint64_t set)
{
    return (size_t)__builtin_popcountll(set);
}

static size_t outputs_before(const tt_backend *backend, const tt_plan *plan, uint64_t quantities)
{
    return TT_OUT_MODEL + backend->shape.quantities + 2 * count_bits(plan->extremes & quantities) +
           2 * count_bits(plan->moments & quantities);
}

/* The sizes of the buffers for one member. */
static tt_buffers member_bytes(const tt_backend *backend, const tt_plan *plan)
{
    const size_t state_rows = backend->shape.state_rows +
                              TT_EXTREMES_ROWS * count_bits(plan->extremes) +
                              TT_MOMENTS_ROWS * count_bits(plan->moments);
    return (tt_buffers){
        .input_bytes = (TT_IN_MODEL + backend->shape.inputs) * sizeof(double),
        .output_bytes = outputs_before(backend, plan, UINT64_MAX) * sizeof(double),
        .state_bytes =
            state_rows * (backend->precision == TT_DOUBLE ? sizeof(double) : sizeof(float)),
    };
}

size_t tt_batch_best_size(const tt_backend *backend, const tt_plan *plan, size_t unit)
{
    const tt_buffers one = member_bytes(backend, plan);
    const size_t room = tt_least(backend->buffer_limit, MOST_BATCH_BYTES);
    const size_t fitting = room / (one.input_bytes + one.output_bytes + one.state_bytes);
    const size_t members = tt_least(fitting, backend->busy_members);
    return members < unit ? unit : members / unit * unit;
}

static size_t whole_granules(size_t members)
{
    return (members + TT_GRANULE - 1) / TT_GRANULE * TT_GRANULE;
}

static uint64_t steps_between_checks(uint64_t steps)
{
    const uint64_t spread = steps / LEAST_ENERGY_CHECKS;
    return spread < 1 ? 1 : tt_least(spread, MOST_STEPS_BETWEEN_CHECKS);
}

static void *zeroed(size_t bytes)
{
    void *memory = aligned_alloc(TT_CACHE_LINE, bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

static tt_status allocate(tt_batch *batch, tt_error *error)
{
    tt_backend *backend = batch->backend;
    const size_t stride = batch->launch.stride;
    tt_buffers buffers = member_bytes(backend, &batch->plan);
    batch->input_count = buffers.input_bytes / sizeof(double);
    batch->output_count = buffers.output_bytes / sizeof(double);
    buffers.input_bytes *= stride;
    buffers.output_bytes *= stride;
    buffers.state_bytes *= stride;

    buffers.inputs = batch->inputs = zeroed(buffers.input_bytes);
    buffers.outputs = batch->outputs = zeroed(buffers.output_bytes);
    if (backend->precision == TT_FLOAT) {
        const bool more_in = buffers.input_bytes > buffers.output_bytes;
        batch->split = zeroed(more_in ? buffers.input_bytes : buffers.output_bytes);
        buffers.inputs = buffers.outputs = batch->split;
    }
    batch->input_columns = calloc(batch->input_count, sizeof(double *));
    if (!batch->inputs || !batch->outputs || !buffers.inputs || !batch->input_columns)
        return tt_fail_memory(error);
    for (size_t i = 0; i < batch->input_count; i++)
        batch->input_columns[i] = batch->inputs + i * stride;
    return backend->attach(backend, &buffers, error);
}

tt_status tt_batch_create(tt_backend *backend, const tt_plan *plan, size_t capacity,
                          tt_batch **batch, tt_error *error)
{
    tt_batch *made = calloc(1, sizeof *made);
    if (!made)
        return tt_fail_memory(error);
    made->backend = backend;
    made->plan = *plan;
    made->launch = (tt_launch){
        /* An odd number of granules, or every row would fall in the same sets of the cache. */
        .stride = whole_granules(capacity) | TT_GRANULE,
        .check_every = steps_between_checks(plan->steps),
        .extremes = plan->extremes,
        .moments = plan->moments,
    };
    const tt_status status = allocate(made, error);
    if (status == TT_OK)
        *batch = made;
    else
        tt_batch_free(made);
    return status;
}

void tt_batch_free(tt_batch *batch)
{
    if (!batch)
        return;
    free(batch->inputs);
    free(batch->outputs);
    free(batch->split);
    free(batch->input_columns);
    free(batch);
}

/* A number that single precision cannot hold becomes NaN, and its member invalid. */
static void split_inputs(const tt_batch *batch)
{
    const size_t stride = batch->launch.stride;
#pragma omp parallel for num_threads(batch->backend->threads) if (batch->count > TT_GRANULE)
    for (size_t row = 0; row < batch->input_count; row++) {
        float *high = batch->split + 2 * row * stride;
        for (size_t i = 0; i < whole_granules(batch->count); i++) {
            const double x = batch->inputs[row * stride + i];
            const bool fits = x == 0 || (fabs(x) >= (double)FLT_MIN && fabs(x) <= (double)FLT_MAX);
            high[i] = fits ? (float)x : NAN;
            high[stride + i] = (float)(x - (double)high[i]);
        }
    }
}

static void join_outputs(const tt_batch *batch)
{
    const size_t stride = batch->launch.stride;
#pragma omp parallel for num_threads(batch->backend->threads) if (batch->count > TT_GRANULE)
    for (size_t row = 0; row < batch->output_count; row++) {
        const float *high = batch->split + 2 * row * stride;
        for (size_t i = 0; i < batch->count; i++) {
            const double x = (double)high[i] + (double)high[stride + i];
            batch->outputs[row * stride + i] = isnan(x) ? (double)NAN : x;
        }
    }
}

static tt_status launch(tt_batch *batch, tt_entry entry, tt_error *error)
{
    return batch->backend->launch(batch->backend, entry, &batch->launch, batch->count, error);
}

tt_status tt_batch_start(tt_batch *batch, size_t count, tt_error *error)
{
    batch->count = count;
    batch->launch.step = 0;
    batch->launch_steps = FIRST_LAUNCH_STEPS;
    /* Spare lanes get a NaN, which makes them invalid, so no block iterates for their sake. */
    for (size_t i = 0; i < whole_granules(count); i++)
        batch->input_columns[TT_IN_STEP][i] = i < count ? batch->plan.step : (double)NAN;
    if (batch->split)
        split_inputs(batch);
    return launch(batch, TT_START, error);
}

/* Time decides only where launches end, and no result depends on that. */
static uint64_t next_launch_steps(uint64_t steps, double seconds)
{
    if (seconds * LAUNCH_GROWTH < LAUNCH_SECONDS)
        return steps * LAUNCH_GROWTH;
    return (uint64_t)((double)steps * LAUNCH_SECONDS / seconds) + 1;
}

tt_status tt_batch_advance(tt_batch *batch, uint64_t step, tt_watcher watcher, tt_error *error)
{
    while (!watcher.go_on || watcher.go_on(watcher.context, batch->launch.step)) {
        if (batch->launch.step >= step)
            return TT_OK;
        const bool whole = step - batch->launch.step >= batch->launch_steps;
        batch->launch.last_step = whole ? batch->launch.step + batch->launch_steps : step;
        const double began = tt_now();
        TT_TRY(launch(batch, TT_ADVANCE, error));
        if (whole)
            batch->launch_steps = next_launch_steps(batch->launch_steps, tt_now() - began);
        batch->launch.step = batch->launch.last_step;
    }
    return tt_fail(error, TT_CANCELLED, "interrupted");
}

tt_status tt_batch_report(tt_batch *batch, double fraction, tt_error *error)
{
    batch->launch.side_step = (uint64_t)(fraction * (double)TT_WHOLE_STEP);
    TT_TRY(launch(batch, TT_REPORT, error));
    if (batch->split)
        join_outputs(batch);
    return TT_OK;
}

double *const *tt_batch_inputs(const tt_batch *batch)
{
    return batch->input_columns + TT_IN_MODEL;
}

double *tt_batch_output(const tt_batch *batch, size_t output)
{
    return batch->outputs + output * batch->launch.stride;
}

size_t tt_batch_output_count(const tt_batch *batch)
{
    return batch->output_count;
}

size_t tt_batch_record_output(const tt_batch *batch, size_t quantity, tt_record_kind kind)
{
    const uint64_t bit = (uint64_t)1 << quantity;
    const size_t first = outputs_before(batch->backend, &batch->plan, bit - 1);
    const bool moment = kind == TT_RECORD_MEAN || kind == TT_RECORD_STD;
    const bool second = kind == TT_RECORD_MAX || kind == TT_RECORD_STD;
    return first + (moment && (batch->plan.extremes & bit) ? 2U : 0U) + second;
}
