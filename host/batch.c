#include "host/batch.h"

#include "host/repack.h"
#include "kernels/precision.h"
#include "support/arena.h"
#include "support/clock.h"
#include "support/sizes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_LAUNCH_STEPS = 64,
    LAUNCH_GROWTH = 8,
    LEAST_STEPS_BETWEEN_REPACKS = 32,
    MOST_STEPS_BETWEEN_REPACKS = 2048,
    REPACK_GROWTH = 16,
    /* Adaptive members are repacked after this many steps, and one more for each so many before. */
    STEPS_BETWEEN_REFILLS = 8,
};

/* These follow the kernel's other buffers. Each is TT_IO for some entry point. */
enum {
    INPUTS = TT_IO,
    OUTPUTS,
    SWAPS,
    BUFFERS
};

struct tt_batch {
    const tt_compiled_kernel *kernel;
    tt_device *device;
    tt_stepping stepping;
    tt_launch launch;
    tt_buffer buffers[BUFFERS];
    size_t count;

    uint64_t done;         /* of the plan's steps */
    uint64_t launch_steps; /* that take about as long as a launch should */
    uint64_t tried;        /* by adaptive members, on their way to the present time */
    tt_repacker repacker;
    uint64_t repacked_at;

    uint64_t *own_steps; /* in the members' order; NULL while all have the plan's */
    uint64_t *steps;     /* in the order of the state's columns */
    size_t input_count, output_count;
    double *inputs, *outputs;
    float *split; /* in single precision: whichever of those is on its way to or from the device */
    double **input_columns;
    tt_arena arena;
};

typedef struct row_counts {
    size_t inputs, outputs, state;
} row_counts;

static row_counts count_rows(tt_kernel_shape shape, const tt_program *program)
{
    if (!program)
        return (row_counts){TT_IN_MODEL + shape.inputs, TT_OUT_MODEL + shape.quantities,
                            shape.state_rows};
    row_counts rows = count_rows(shape, NULL);
    rows.outputs += (size_t)program->record_count;
    rows.state += shape.state_rows * (size_t)program->saved_state_count + TT_MONITOR_ROWS +
                  (size_t)program->end + TT_SIGNAL_ROWS * (size_t)program->signal_count;
    return rows;
}

size_t tt_batch_size_near(const tt_compiled_kernel *kernel, const tt_stepping *stepping,
                          size_t wanted, size_t unit)
{
    const row_counts rows = count_rows(kernel->shape, stepping->program);
    const size_t member_bytes = (rows.inputs + rows.outputs) * sizeof(double) +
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

static size_t state_row_bytes(const tt_batch *batch)
{
    return batch->launch.stride * tt_number_bytes(batch->device->precision);
}

static void *on_host(const tt_batch *batch, int buffer)
{
    return batch->split ? (void *)batch->split : buffer == INPUTS ? batch->inputs : batch->outputs;
}

/* Sends each column of the state its member's number of steps. */
static tt_status send_steps(tt_batch *batch, tt_error *error)
{
    for (size_t i = 0; i < batch->launch.stride; i++)
        batch->steps[i] = batch->own_steps && i < batch->count
                              ? batch->own_steps[tt_member_in(&batch->repacker, i)]
                              : batch->stepping.steps;
    return tt_device_write(batch->device, batch->buffers[TT_STEPS], 0, batch->steps,
                           column_bytes(batch, 1), error);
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
    const size_t most =
        batch->input_count > batch->output_count ? batch->input_count : batch->output_count;
    const bool single = batch->device->precision == TT_FLOAT;
    batch->inputs = zeroed(column_bytes(batch, batch->input_count));
    batch->outputs = zeroed(column_bytes(batch, batch->output_count));
    batch->split = single ? zeroed(column_bytes(batch, most)) : NULL;
    batch->steps = zeroed(column_bytes(batch, 1));
    batch->input_columns = tt_arena_alloc(&batch->arena, batch->input_count, sizeof(double *));
    if (!batch->inputs || !batch->outputs || (single && !batch->split) || !batch->steps ||
        !batch->input_columns || !allocate_repacker(batch))
        return tt_fail_memory(error);
    for (size_t i = 0; i < batch->input_count; i++)
        batch->input_columns[i] = batch->inputs + i * batch->launch.stride;
    return TT_OK;
}

static tt_status allocate_on_device(tt_batch *batch, tt_error *error)
{
    const tt_program *program = batch->stepping.program;
    const struct {
        size_t bytes;
        void *mirror;
    } wanted[BUFFERS] = {
        [TT_STATE] = {batch->launch.state_rows * state_row_bytes(batch), NULL},
        [TT_STEPS] = {column_bytes(batch, 1), batch->steps},
        [TT_PROGRAM] = {program ? sizeof *program : 0, (void *)program},
        [INPUTS] = {column_bytes(batch, batch->input_count), on_host(batch, INPUTS)},
        [OUTPUTS] = {column_bytes(batch, batch->output_count), on_host(batch, OUTPUTS)},
        [SWAPS] = {batch->launch.stride * sizeof(tt_swap), NULL},
    };
    for (int i = 0; i < BUFFERS; i++)
        if (wanted[i].bytes > 0)
            TT_TRY(tt_device_allocate(batch->device, wanted[i].bytes, wanted[i].mirror,
                                      &batch->buffers[i], error));
    if (program)
        TT_TRY(tt_device_write(batch->device, batch->buffers[TT_PROGRAM], 0, program,
                               sizeof *program, error));
    return send_steps(batch, error);
}

tt_status tt_batch_create(const tt_compiled_kernel *kernel, const tt_stepping *stepping,
                          size_t capacity, tt_batch **batch, tt_error *error)
{
    tt_batch *made = *batch = malloc(sizeof *made);
    if (!made)
        return tt_fail_memory(error);
    const row_counts rows = count_rows(kernel->shape, stepping->program);
    *made = (tt_batch){kernel, kernel->device, *stepping, .input_count = rows.inputs,
                       .output_count = rows.outputs};
    /* An odd number of granules, or every row would fall in the same sets of the cache. */
    made->launch = (tt_launch){.stride = tt_round_up(capacity, TT_GRANULE) | TT_GRANULE,
                               .state_rows = rows.state,
                               .monitored = stepping->program != NULL,
                               .tolerance_bits = (tt_u64)stepping->tolerance_bits,
                               .most_steps = stepping->most_steps};
    TT_TRY(allocate_on_host(made, error));
    return allocate_on_device(made, error);
}

void tt_batch_free(tt_batch *batch)
{
    if (!batch)
        return;
    tt_device_release(batch->device, batch->buffers, BUFFERS);
    free(batch->own_steps);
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

static tt_status launch(const tt_batch *batch, const char *entry, int io, size_t items,
                        tt_error *error)
{
    const tt_buffer *all = batch->buffers;
    const tt_buffer buffers[] = {all[TT_STATE], all[TT_STEPS], all[TT_PROGRAM], all[io]};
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

static tt_status start_members(tt_batch *batch, size_t count, const uint64_t *steps,
                               tt_error *error)
{
    batch->count = count;
    batch->launch.until = (tt_fixed_time){0};
    batch->done = batch->repacked_at = 0;
    batch->launch_steps = first_launch_steps(batch);
    batch->tried = 0;
    tt_repacker_start(&batch->repacker, count);
    if (steps || batch->own_steps) {
        free(batch->own_steps);
        batch->own_steps = steps ? malloc(column_bytes(batch, 1)) : NULL;
        if (steps && !batch->own_steps)
            return tt_fail_memory(error);
        if (steps)
            memcpy(batch->own_steps, steps, count * sizeof *steps);
        TT_TRY(send_steps(batch, error));
    }
    return launch(batch, "start", INPUTS, count, error);
}

tt_status tt_batch_start_in_place(tt_batch *batch, size_t count, tt_error *error)
{
    return start_members(batch, count, NULL, error);
}

tt_status tt_batch_start(tt_batch *batch, size_t count, const uint64_t *steps, tt_error *error)
{
    const size_t lane_count = tt_round_up(count, TT_GRANULE);
    double *lengths = batch->input_columns[TT_IN_STEP];
    for (size_t i = 0; i < lane_count; i++)
        lengths[i] = tt_step_of_lane(batch->stepping.step, i, count);
    for (size_t i = 0; steps && i < count; i++)
        lengths[i] = batch->stepping.duration / (double)steps[i];
    if (batch->split)
        split_inputs(batch, lane_count);
    TT_TRY(tt_device_write(batch->device, batch->buffers[INPUTS], 0, on_host(batch, INPUTS),
                           column_bytes(batch, batch->input_count), error));
    return start_members(batch, count, steps, error);
}

/* ---- Advancing ---- */

/* Rounded up, so that a member with the plan's steps finds this very step and fraction again. */
static tt_fixed_time fixed_time_of(uint64_t step, double fraction, uint64_t steps)
{
    const __uint128_t time = (__uint128_t)step * TT_WHOLE + (uint64_t)(fraction * (double)TT_WHOLE);
    return (tt_fixed_time){(uint64_t)(time / steps),
                           (uint64_t)(((time % steps << 64) + steps - 1) / steps)};
}

/* Time decides only where launches end, and no result depends on that. */
static uint64_t next_launch_steps(uint64_t steps, double seconds, double wanted)
{
    if (seconds * LAUNCH_GROWTH < wanted)
        return steps * LAUNCH_GROWTH;
    return (uint64_t)((double)steps * wanted / seconds) + 1;
}

/* Where members may stop, no launch is long beside the run so far, which bounds the share of the
 * work that is spent on members that have stopped since the last repacking. */
static tt_status launch_towards(tt_batch *batch, uint64_t step, tt_error *error)
{
    if (tt_stepping_stops(&batch->stepping))
        batch->launch_steps =
            tt_least(batch->launch_steps, LEAST_STEPS_BETWEEN_REPACKS + batch->done / 2);
    batch->launch.work = tt_least(step - batch->done, batch->launch_steps);
    const double began = tt_now();
    TT_TRY(launch(batch, "advance", INPUTS, batch->repacker.active, error));
    if (batch->launch.work == batch->launch_steps)
        batch->launch_steps =
            next_launch_steps(batch->launch_steps, tt_now() - began, batch->device->launch_seconds);
    batch->done += batch->launch.work;
    return TT_OK;
}

/* Reading the statuses costs the host a pass over the members. With no `stop` they end only by
 * failing, which most often is early, so the readings grow rare. */
static bool is_repack_due(const tt_batch *batch)
{
    const uint64_t rare = tt_least(REPACK_GROWTH * batch->repacked_at, MOST_STEPS_BETWEEN_REPACKS);
    const uint64_t gap =
        LEAST_STEPS_BETWEEN_REPACKS + (tt_stepping_stops(&batch->stepping) ? 0 : rare);
    return batch->repacker.active > 0 && batch->done >= batch->repacked_at + gap;
}

static tt_status read_row(const tt_batch *batch, size_t row, void *to, tt_error *error)
{
    return tt_device_read(batch->device, batch->buffers[TT_STATE], row * state_row_bytes(batch), to,
                          batch->repacker.active * tt_number_bytes(batch->device->precision),
                          error);
}

static tt_status repack(tt_batch *batch, tt_error *error)
{
    tt_repacker *repacker = &batch->repacker;
    batch->repacked_at = batch->done;
    TT_TRY(read_row(batch, TT_STATUS_ROW, repacker->statuses, error));
    if (repacker->shortfalls)
        TT_TRY(read_row(batch, TT_SHORTFALL_ROW, repacker->shortfalls, error));
    const size_t count = tt_repacker_plan(repacker);
    if (count == 0)
        return TT_OK;
    TT_TRY(tt_device_write(batch->device, batch->buffers[SWAPS], 0, repacker->swaps,
                           count * sizeof(tt_swap), error));
    batch->launch.work = count;
    TT_TRY(launch(batch, "swap_members", SWAPS, count, error));
    return batch->own_steps ? send_steps(batch, error) : TT_OK;
}

static tt_status step_in_lockstep(tt_batch *batch, uint64_t step, tt_error *error)
{
    if (is_repack_due(batch))
        TT_TRY(repack(batch, error));
    if (batch->repacker.active > 0)
        return launch_towards(batch, step, error);
    batch->done = step;
    return TT_OK;
}

/* Members that get there give up their lanes to others. No launch is long beside the work so far,
 * which bounds the share of the time for which lanes are idle. */
static tt_status step_adaptively(tt_batch *batch, uint64_t step, tt_error *error)
{
    const uint64_t work =
        tt_least(STEPS_BETWEEN_REFILLS + batch->tried / STEPS_BETWEEN_REFILLS, batch->launch_steps);
    const double began = tt_now();
    batch->launch.work = work;
    TT_TRY(launch(batch, "advance", INPUTS, batch->repacker.active, error));
    batch->launch_steps = next_launch_steps(work, tt_now() - began, batch->device->launch_seconds);
    batch->tried += work;
    TT_TRY(repack(batch, error));
    batch->done = (uint64_t)fmax((double)step - ceil(batch->repacker.mean_shortfall), 0);
    return TT_OK;
}

static void set_goal(tt_batch *batch, tt_fixed_time until)
{
    const tt_fixed_time last = batch->launch.until;
    batch->launch.until = until;
    /* Between two times, a member with fewer steps than the plan can still take one more. */
    batch->done -= batch->own_steps && batch->done > 0;
    if (batch->kernel->shape.adaptive && (until.high != last.high || until.low != last.low)) {
        batch->repacker.active = batch->count;
        batch->tried = 0;
    }
}

tt_status tt_batch_advance(tt_batch *batch, uint64_t step, double fraction, tt_poll poll,
                           tt_error *error)
{
    const bool adaptive = batch->kernel->shape.adaptive;
    set_goal(batch, fixed_time_of(step, fraction, batch->stepping.steps));
    while (!poll.should_continue || poll.should_continue(poll.context, batch->done)) {
        if (adaptive ? batch->repacker.active == 0 : batch->done >= step)
            return TT_OK;
        TT_TRY(adaptive ? step_adaptively(batch, step, error)
                        : step_in_lockstep(batch, step, error));
    }
    return tt_fail(error, TT_CANCELLED, "interrupted");
}

tt_status tt_batch_abandon(tt_batch *batch, const bool *abandoned, tt_error *error)
{
    const size_t size = tt_number_bytes(batch->device->precision);
    const double wide = TT_STATUS_UNRESOLVED;
    const float narrow = TT_STATUS_UNRESOLVED;
    char *statuses = batch->repacker.statuses;
    tt_buffer state = batch->buffers[TT_STATE];
    TT_TRY(tt_device_read(batch->device, state, 0, statuses, batch->count * size, error));
    for (size_t column = 0; column < batch->count; column++)
        if (abandoned[tt_member_in(&batch->repacker, column)])
            memcpy(statuses + column * size, size == sizeof wide ? (const void *)&wide : &narrow,
                   size);
    TT_TRY(tt_device_write(batch->device, state, 0, statuses, batch->count * size, error));
    return batch->repacker.active > 0 ? repack(batch, error) : TT_OK;
}

/* ---- Reporting ---- */

static void join_outputs(const tt_batch *batch)
{
    const size_t stride = batch->launch.stride;
#pragma omp parallel for num_threads(batch->device->threads) if (batch->count > TT_GRANULE)
    for (size_t row = 0; row < batch->output_count; row++) {
        const float *high = batch->split + 2 * row * stride;
        for (size_t i = 0; i < batch->count; i++)
            batch->outputs[row * stride + i] = tt_join(high[i], high[stride + i]);
    }
}

tt_status tt_batch_report_in_place(tt_batch *batch, tt_error *error)
{
    return launch(batch, "report", OUTPUTS, batch->count, error);
}

bool tt_batch_places(const tt_batch *batch, double *places)
{
    if (!batch->repacker.moved)
        return false;
    for (size_t column = 0; column < batch->count; column++)
        places[tt_member_in(&batch->repacker, column)] = (double)column;
    return true;
}

tt_status tt_batch_report(tt_batch *batch, tt_error *error)
{
    TT_TRY(tt_batch_report_in_place(batch, error));
    TT_TRY(tt_device_read(batch->device, batch->buffers[OUTPUTS], 0, on_host(batch, OUTPUTS),
                          column_bytes(batch, batch->output_count), error));
    if (batch->split)
        join_outputs(batch);
    for (size_t output = 0; output < batch->output_count; output++)
        tt_repacker_restore(&batch->repacker, tt_batch_output(batch, output));
    return TT_OK;
}

tt_status tt_batch_report_state(tt_batch *batch, tt_error *error)
{
    batch->launch.monitored = false;
    const tt_status status = tt_batch_report(batch, error);
    batch->launch.monitored = batch->stepping.program != NULL;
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
                          (first + variable) * state_row_bytes(batch), columns,
                          batch->count * tt_number_bytes(precision), error));
    for (size_t column = 0; column < batch->count; column++)
        members[tt_member_in(&batch->repacker, column)] = tt_number_at(columns, column, precision);
    return TT_OK;
}

/* ---- Packing. Of each row of the state, only the part in use is kept. ---- */

/* To free(), even if this fails. */
static tt_status fetch_state(const tt_batch *batch, char **state, tt_error *error)
{
    const size_t bytes = batch->launch.state_rows * state_row_bytes(batch);
    *state = malloc(bytes);
    return *state ? tt_device_read(batch->device, batch->buffers[TT_STATE], 0, *state, bytes, error)
                  : tt_fail_memory(error);
}

tt_status tt_batch_pack(tt_batch *batch, tt_text *bytes, tt_error *error)
{
    char *state = NULL;
    const tt_status status = fetch_state(batch, &state, error);
    tt_pack_word(bytes, batch->done);
    tt_repacker_pack(&batch->repacker, bytes);
    tt_pack_word(bytes, batch->launch.state_rows);
    for (size_t row = 0; status == TT_OK && row < batch->launch.state_rows; row++)
        tt_pack(bytes, state + row * state_row_bytes(batch),
                batch->count * tt_number_bytes(batch->device->precision));
    free(state);
    return status;
}

/* A status becomes an index, so one from a file must be among those that there are. */
static tt_status unpack_state(tt_batch *batch, tt_reader *reader, char *state, tt_error *error)
{
    const size_t rows = batch->launch.state_rows;
    const tt_precision precision = batch->device->precision;
    reader->failed |= tt_unpack_word(reader, rows) != rows;
    for (size_t row = 0; row < rows; row++)
        tt_unpack(reader, state + row * state_row_bytes(batch),
                  batch->count * tt_number_bytes(precision));
    for (size_t i = 0; i < batch->count; i++) {
        const double status = tt_number_at(state, i, precision);
        reader->failed |= !(status >= 0 && status < TT_STATUSES);
    }
    TT_TRY(tt_reader_check(reader, error));
    return tt_device_write(batch->device, batch->buffers[TT_STATE], 0, state,
                           rows * state_row_bytes(batch), error);
}

tt_status tt_batch_unpack(tt_batch *batch, tt_reader *reader, tt_error *error)
{
    batch->done = batch->repacked_at = tt_unpack_word(reader, batch->stepping.steps);
    tt_repacker_unpack(&batch->repacker, reader);
    char *state = NULL;
    tt_status status = fetch_state(batch, &state, error);
    if (status == TT_OK)
        status = unpack_state(batch, reader, state, error);
    free(state);
    return status == TT_OK ? send_steps(batch, error) : status;
}

/* ---- Its parts ---- */

const tt_stepping *tt_batch_stepping(const tt_batch *batch)
{
    return &batch->stepping;
}

tt_batch_buffers tt_batch_buffers_of(const tt_batch *batch)
{
    return (tt_batch_buffers){batch->buffers[INPUTS], batch->buffers[OUTPUTS],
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
