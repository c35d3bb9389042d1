/* A batch's buffers, and its members' way into and out of them. */
#include "host/batch_parts.h"

#include "kernels/precision.h"
#include "support/sizes.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_LAUNCH_STEPS = 64
};

typedef struct row_counts {
    size_t inputs, outputs, state, saved;
} row_counts;

static row_counts count_rows(tt_kernel_shape shape, const tt_stepping *stepping)
{
    const tt_program *program = stepping->program;
    row_counts rows = {TT_IN_MODEL + shape.inputs + stepping->extra_inputs,
                       TT_OUT_MODEL + shape.quantities, shape.state_rows, 0};
    if (!program)
        return rows;
    rows.outputs += (size_t)TT_PROGRAM_OUTPUTS(program);
    rows.state +=
        shape.state_rows * (size_t)program->saved_state_count + (size_t)program->register_count;
    rows.saved = stepping->saves_firings ? (size_t)program->saved_outputs : 0;
    return rows;
}

size_t tt_batch_size_near(const tt_compiled_kernel *kernel, const tt_stepping *stepping,
                          size_t wanted, size_t unit)
{
    const row_counts rows = count_rows(kernel->shape, stepping);
    const size_t member_bytes = (rows.inputs + rows.outputs + rows.saved) * sizeof(double) +
                                rows.state * tt_number_bytes(kernel->device->precision);
    const size_t fitting = kernel->device->batch_limit / member_bytes;
    /* The stride may be a granule more than the batch. */
    const size_t members = tt_least(fitting > TT_GRANULE ? fitting - TT_GRANULE : unit, wanted);
    return members < unit ? unit : members / unit * unit;
}

static size_t column_bytes(const tt_batch *batch, size_t columns)
{
    return columns * batch->launch.stride * sizeof(double);
}

static void *on_host(const tt_batch *batch, int buffer)
{
    return batch->split                ? (void *)batch->split
           : buffer == TT_BATCH_INPUTS ? batch->inputs
                                       : batch->outputs;
}

static size_t steps_bytes(const tt_batch *batch)
{
    return column_bytes(batch, TT_STEP_ROWS(batch->stepping.own_clocks));
}

static size_t curves_bytes(const tt_batch *batch)
{
    const size_t bytes = batch->kernel->curves.count * tt_number_bytes(batch->device->precision);
    return tt_round_up(bytes, TT_CACHE_LINE);
}

static tt_status send_curves(tt_batch *batch, tt_error *error)
{
    const tt_curves curves = batch->kernel->curves;
    void *copy = (char *)batch->steps + steps_bytes(batch);
    if (curves.count == 0)
        return TT_OK;
    if (batch->device->precision == TT_DOUBLE)
        memcpy(copy, curves.numbers, curves.count * sizeof(double));
    else
        for (size_t i = 0; i < curves.count; i++)
            ((float *)copy)[i] = (float)curves.numbers[i];
    return tt_device_write(batch->device, batch->buffers[TT_STEPS], steps_bytes(batch), copy,
                           curves_bytes(batch), error);
}

tt_status tt_batch_send_steps(tt_batch *batch, tt_error *error)
{
    const size_t stride = batch->launch.stride;
    for (size_t i = 0; i < stride; i++)
        batch->steps[i] = batch->stepping.steps;
    for (size_t i = 0; batch->own && i < batch->count; i++) {
        const tt_member_steps *own = &batch->own[tt_member_in(&batch->repacker, i)];
        batch->steps[i] = own->steps;
        batch->steps[stride + i] = own->until.high;
        batch->steps[2 * stride + i] = own->until.low;
    }
    return tt_device_write(batch->device, batch->buffers[TT_STEPS], 0, batch->steps,
                           steps_bytes(batch), error);
}

/* ---- Creating ---- */

static void *zeroed(size_t bytes)
{
    void *memory = aligned_alloc(TT_CACHE_LINE, bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

static bool allocate_repacker(tt_batch *batch)
{
    const size_t stride = batch->launch.stride;
    char *rows = tt_arena_alloc(&batch->arena, 2 * stride, sizeof(double));
    tt_repacker *r = &batch->repacker;
    *r = (tt_repacker){batch->device->precision, .statuses = rows,
                       .members = tt_arena_alloc(&batch->arena, stride, sizeof(uint32_t)),
                       .swaps = tt_arena_alloc(&batch->arena, stride, sizeof(tt_swap)),
                       .scratch = tt_arena_alloc(&batch->arena, stride, sizeof(double))};
    if (rows && batch->kernel->shape.adaptive)
        r->shortfalls = rows + stride * sizeof(double);
    return rows && r->members && r->swaps && r->scratch;
}

static tt_status allocate_on_host(tt_batch *batch, tt_error *error)
{
    const size_t outputs = batch->output_count + batch->saved_count;
    const size_t most = batch->input_count > outputs ? batch->input_count : outputs;
    const bool single = batch->device->precision == TT_FLOAT;
    batch->inputs = zeroed(column_bytes(batch, batch->input_count));
    batch->outputs = zeroed(column_bytes(batch, outputs));
    batch->split = single ? zeroed(column_bytes(batch, most)) : NULL;
    batch->steps = zeroed(steps_bytes(batch) + curves_bytes(batch));
    if (batch->stepping.own_clocks)
        batch->own = tt_arena_alloc(&batch->arena, batch->launch.stride, sizeof *batch->own);
    batch->input_columns = tt_arena_alloc(&batch->arena, batch->input_count, sizeof(double *));
    if (!batch->inputs || !batch->outputs || (single && !batch->split) || !batch->steps ||
        (batch->stepping.own_clocks && !batch->own) || !batch->input_columns ||
        !allocate_repacker(batch))
        return tt_fail_memory(error);
    for (size_t i = 0; i < batch->input_count; i++)
        batch->input_columns[i] = batch->inputs + i * batch->launch.stride;
    return TT_OK;
}

static tt_status allocate_on_device(tt_batch *batch, tt_error *error)
{
    const struct {
        size_t bytes;
        void *mirror;
    } wanted[TT_BATCH_BUFFERS] = {
        [TT_STATE] = {batch->launch.state_rows * tt_state_row_bytes(batch), NULL},
        [TT_STEPS] = {steps_bytes(batch) + curves_bytes(batch), batch->steps},
        [TT_BATCH_INPUTS] = {column_bytes(batch, batch->input_count),
                             on_host(batch, TT_BATCH_INPUTS)},
        [TT_BATCH_OUTPUTS] = {column_bytes(batch, batch->output_count + batch->saved_count),
                              on_host(batch, TT_BATCH_OUTPUTS)},
        [TT_BATCH_SWAPS] = {batch->launch.stride * sizeof(tt_swap), NULL},
    };
    for (int i = 0; i < TT_BATCH_BUFFERS; i++)
        TT_TRY(tt_device_allocate(batch->device, wanted[i].bytes, wanted[i].mirror,
                                  &batch->buffers[i], error));
    TT_TRY(send_curves(batch, error));
    return tt_batch_send_steps(batch, error);
}

tt_status tt_batch_create(const tt_compiled_kernel *kernel, const tt_stepping *stepping,
                          size_t capacity, tt_batch **batch, tt_error *error)
{
    tt_batch *made = *batch = malloc(sizeof *made);
    if (!made)
        return tt_fail_memory(error);
    const row_counts rows = count_rows(kernel->shape, stepping);
    *made = (tt_batch){kernel,
                       kernel->device,
                       *stepping,
                       .input_count = rows.inputs,
                       .output_count = rows.outputs,
                       .saved_count = rows.saved};
    /* An odd number of granules, or every row would fall in the same sets of the cache. */
    made->launch = (tt_launch){.stride = tt_round_up(capacity, TT_GRANULE) | TT_GRANULE,
                               .state_rows = rows.state,
                               .own_times = stepping->own_clocks,
                               .monitored = stepping->program != NULL,
                               .reports_records = true,
                               .saves_firings = rows.saved > 0,
                               .tolerance_bits = (tt_u64)stepping->tolerance_bits,
                               .most_steps = stepping->most_steps};
    TT_TRY(allocate_on_host(made, error));
    return allocate_on_device(made, error);
}

void tt_batch_free(tt_batch *batch)
{
    if (!batch)
        return;
    tt_device_release(batch->device, batch->buffers, TT_BATCH_BUFFERS);
    free(batch->steps);
    free(batch->inputs);
    free(batch->outputs);
    free(batch->split);
    tt_arena_free(&batch->arena);
    free(batch);
}

/* ---- Starting ---- */

static void split_inputs(const tt_batch *batch, size_t count)
{
    const size_t stride = batch->launch.stride;
#pragma omp parallel for num_threads(batch->device->threads) if (count > TT_GRANULE)
    for (size_t row = 0; row < batch->input_count; row++) {
        float *high = batch->split + 2 * row * stride;
        for (size_t i = 0; i < count; i++) {
            const tt_halves halves = tt_split(batch->inputs[row * stride + i]);
            high[i] = halves.high;
            high[stride + i] = halves.low;
        }
    }
}

tt_status tt_batch_launch(const tt_batch *batch, const char *entry, int io, size_t items,
                          tt_error *error)
{
    const tt_buffer *all = batch->buffers;
    const tt_buffer buffers[] = {all[TT_STATE], all[TT_STEPS], all[io]};
    const tt_call call = {entry,   &batch->launch,    sizeof batch->launch,
                          buffers, TT_COUNT(buffers), items};
    return batch->device->backend->launch(batch->kernel->executable, &call, error);
}

/* Nothing is known yet of a step's time, so more members than fill the device take fewer steps. */
static uint64_t first_launch_steps(const tt_batch *batch)
{
    const size_t fills = batch->count / batch->device->busy_members;
    return fills > 1 ? FIRST_LAUNCH_STEPS / fills + 1 : FIRST_LAUNCH_STEPS;
}

static tt_status start_members(tt_batch *batch, size_t count, const tt_own_clock *clocks,
                               tt_error *error)
{
    batch->count = count;
    batch->launch.until = (tt_fixed_time){0};
    batch->done = batch->goal = batch->repacked_at = 0;
    batch->launch_steps = first_launch_steps(batch);
    batch->tried = 0;
    tt_repacker_start(&batch->repacker, count);
    for (size_t i = 0; clocks && i < count; i++)
        batch->own[i] = (tt_member_steps){.steps = clocks[i].steps};
    if (clocks)
        TT_TRY(tt_batch_send_steps(batch, error));
    return tt_batch_launch(batch, "start", TT_BATCH_INPUTS, count, error);
}

tt_status tt_batch_start_in_place(tt_batch *batch, size_t count, tt_error *error)
{
    return start_members(batch, count, NULL, error);
}

tt_status tt_batch_start(tt_batch *batch, size_t count, const tt_own_clock *clocks, tt_error *error)
{
    const size_t lane_count = tt_round_up(count, TT_GRANULE);
    double *lengths = batch->input_columns[TT_IN_STEP];
    for (size_t i = 0; i < lane_count; i++)
        lengths[i] = tt_step_of_lane(batch->stepping.step, i, count);
    for (size_t i = 0; clocks && i < count; i++) {
        lengths[i] = clocks[i].step;
        batch->input_columns[TT_IN_START_TIME][i] = clocks[i].start;
    }
    if (batch->split)
        split_inputs(batch, lane_count);
    TT_TRY(tt_device_write(batch->device, batch->buffers[TT_BATCH_INPUTS], 0,
                           on_host(batch, TT_BATCH_INPUTS), column_bytes(batch, batch->input_count),
                           error));
    return start_members(batch, count, clocks, error);
}

/* ---- Reporting ---- */

static void join_outputs(const tt_batch *batch, size_t count)
{
    const size_t stride = batch->launch.stride;
#pragma omp parallel for num_threads(batch->device->threads) if (batch->count > TT_GRANULE)
    for (size_t row = 0; row < count; row++) {
        const float *high = batch->split + 2 * row * stride;
        for (size_t i = 0; i < batch->count; i++)
            batch->outputs[row * stride + i] = tt_join(high[i], high[stride + i]);
    }
}

tt_status tt_batch_report_in_place(tt_batch *batch, tt_error *error)
{
    return tt_batch_launch(batch, "report", TT_BATCH_OUTPUTS, batch->count, error);
}

bool tt_batch_places(const tt_batch *batch, double *places)
{
    if (!batch->repacker.moved)
        return false;
    for (size_t column = 0; column < batch->count; column++)
        places[tt_member_in(&batch->repacker, column)] = (double)column;
    return true;
}

/* The kernel puts firings in their members' own columns, so only the others need restoring. */
tt_status tt_batch_report(tt_batch *batch, tt_error *error)
{
    const bool ended = batch->launch.until.high >= TT_WHOLE;
    const size_t count = batch->output_count + (ended ? batch->saved_count : 0);
    TT_TRY(tt_batch_report_in_place(batch, error));
    TT_TRY(tt_device_read(batch->device, batch->buffers[TT_BATCH_OUTPUTS], 0,
                          on_host(batch, TT_BATCH_OUTPUTS), column_bytes(batch, count), error));
    if (batch->split)
        join_outputs(batch, count);
    for (size_t output = 0; output < batch->output_count; output++)
        tt_repacker_restore(&batch->repacker, tt_batch_output(batch, output));
    return TT_OK;
}

tt_status tt_batch_report_state(tt_batch *batch, tt_error *error)
{
    batch->launch.reports_records = false;
    const tt_status status = tt_batch_report(batch, error);
    batch->launch.reports_records = true;
    return status;
}

tt_status tt_batch_largest(tt_batch *batch, size_t variable, const double **largest,
                           tt_error *error)
{
    const tt_precision precision = batch->device->precision;
    const size_t first = batch->kernel->shape.largest_row;
    double *members = batch->repacker.scratch;
    void *columns = batch->repacker.statuses;
    *largest = first > 0 ? members : NULL;
    if (first == 0)
        return TT_OK;
    TT_TRY(tt_device_read(batch->device, batch->buffers[TT_STATE],
                          (first + variable) * tt_state_row_bytes(batch), columns,
                          batch->count * tt_number_bytes(precision), error));
    for (size_t column = 0; column < batch->count; column++)
        members[tt_member_in(&batch->repacker, column)] = tt_number_at(columns, column, precision);
    return TT_OK;
}

/* ---- Its parts ---- */

const tt_stepping *tt_batch_stepping(const tt_batch *batch)
{
    return &batch->stepping;
}

tt_batch_buffers tt_batch_buffers_of(const tt_batch *batch)
{
    return (tt_batch_buffers){batch->buffers[TT_BATCH_INPUTS], batch->buffers[TT_BATCH_OUTPUTS],
                              batch->launch.stride};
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
