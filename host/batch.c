#include "host/batch.h"

#include "host/repack.h"
#include "kernels/crossing.h"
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
    tt_repacker repacker;
    uint64_t repacked_at; /* the step */
    size_t input_count, output_count;
    double *inputs, *outputs;
    float *split; /* in single precision: whichever of those is crossing to or from the back end */
    double **input_columns;
};

static size_t count_state_rows(size_t own, const tt_program *program)
{
    if (!program)
        return own;
    return own * (1 + (size_t)program->berth_count) + TT_WATCH_ROWS + (size_t)program->end +
           TT_SIGNAL_ROWS * (size_t)program->signal_count;
}

/* The sizes of the buffers for one member. */
static tt_buffers member_bytes(const tt_backend *backend, const tt_plan *plan)
{
    const size_t records = plan->program ? (size_t)plan->program->record_count : 0;
    return (tt_buffers){
        .program = plan->program,
        .input_bytes = (TT_IN_MODEL + backend->shape.inputs) * sizeof(double),
        .output_bytes = (TT_OUT_MODEL + backend->shape.quantities + records) * sizeof(double),
        .state_bytes = count_state_rows(backend->shape.state_rows, plan->program) *
                       tt_number_bytes(backend->precision),
    };
}

size_t tt_batch_size_near(const tt_backend *backend, const tt_plan *plan, size_t wanted,
                          size_t unit)
{
    const tt_buffers one = member_bytes(backend, plan);
    const size_t room = tt_least(backend->buffer_limit, MOST_BATCH_BYTES);
    const size_t fitting = room / (one.input_bytes + one.output_bytes + one.state_bytes);
    /* The stride may be a granule more than the batch. */
    const size_t members = tt_least(fitting > TT_GRANULE ? fitting - TT_GRANULE : unit, wanted);
    return members < unit ? unit : members / unit * unit;
}

size_t tt_batch_best_size(const tt_backend *backend, const tt_plan *plan, size_t unit)
{
    return tt_batch_size_near(backend, plan, backend->busy_members, unit);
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
    buffers.stride = stride;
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
    TT_TRY(tt_repacker_create(&batch->repacker, backend, stride, error));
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
        .stride = tt_round_up(capacity, TT_GRANULE) | TT_GRANULE,
        .steps = plan->steps,
        .check_every = steps_between_checks(plan->steps),
        .watched = plan->program != NULL,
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
    tt_repacker_free(&batch->repacker);
    free(batch->inputs);
    free(batch->outputs);
    free(batch->split);
    free(batch->input_columns);
    free(batch);
}

static void split_inputs(const tt_batch *batch, size_t count)
{
    const size_t stride = batch->launch.stride;
#pragma omp parallel for num_threads(batch->backend->threads) if (count > TT_GRANULE)
    for (size_t row = 0; row < batch->input_count; row++) {
        float *high = batch->split + 2 * row * stride;
        for (size_t i = 0; i < count; i++) {
            const tt_halves halves = tt_split(batch->inputs[row * stride + i]);
            high[i] = halves.high;
            high[stride + i] = halves.low;
        }
    }
}

static void join_outputs(const tt_batch *batch)
{
    const size_t stride = batch->launch.stride;
#pragma omp parallel for num_threads(batch->backend->threads) if (batch->count > TT_GRANULE)
    for (size_t row = 0; row < batch->output_count; row++) {
        const float *high = batch->split + 2 * row * stride;
        for (size_t i = 0; i < batch->count; i++)
            batch->outputs[row * stride + i] = tt_join(high[i], high[stride + i]);
    }
}

static tt_status launch(tt_batch *batch, tt_entry entry, tt_error *error)
{
    const size_t members = entry == TT_ADVANCE ? batch->repacker.active : batch->count;
    return batch->backend->launch(batch->backend, entry, &batch->launch, members, error);
}

/* Nothing is known yet of a step's time, so more members than fill the back end take fewer steps.
 */
static uint64_t first_launch_steps(const tt_batch *batch)
{
    const size_t fills = batch->count / batch->backend->busy_members;
    return fills > 1 ? FIRST_LAUNCH_STEPS / fills + 1 : FIRST_LAUNCH_STEPS;
}

tt_status tt_batch_start_in_place(tt_batch *batch, size_t count, tt_error *error)
{
    batch->count = count;
    batch->launch.step = 0;
    batch->launch_steps = first_launch_steps(batch);
    batch->repacked_at = 0;
    tt_repacker_start(&batch->repacker, count);
    return launch(batch, TT_START, error);
}

tt_status tt_batch_start(tt_batch *batch, size_t count, tt_error *error)
{
    const size_t lane_count = tt_round_up(count, TT_GRANULE);
    double *steps = batch->input_columns[TT_IN_STEP];
    for (size_t i = 0; i < lane_count; i++)
        steps[i] = tt_step_of_lane(batch->plan.step, i, count);
    if (batch->split)
        split_inputs(batch, lane_count);
    if (batch->backend->send_inputs)
        TT_TRY(batch->backend->send_inputs(batch->backend, error));
    return tt_batch_start_in_place(batch, count, error);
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
    tt_launch *next = &batch->launch;
    if (tt_plan_stops(&batch->plan))
        batch->launch_steps =
            tt_least(batch->launch_steps, LEAST_STEPS_BETWEEN_REPACKS + next->step / 2);
    const bool whole = step - next->step >= batch->launch_steps;
    next->last_step = whole ? next->step + batch->launch_steps : step;
    const double began = tt_now();
    TT_TRY(launch(batch, TT_ADVANCE, error));
    if (whole)
        batch->launch_steps = next_launch_steps(batch->launch_steps, tt_now() - began,
                                                batch->backend->launch_seconds);
    next->step = next->last_step;
    return TT_OK;
}

/* Looking costs the host a pass over the members. With no `stop` they end only by failing, which
 * most often is early, so the looks grow rare. */
static bool is_repack_due(const tt_batch *batch)
{
    const uint64_t rare = tt_least(REPACK_GROWTH * batch->repacked_at, MOST_STEPS_BETWEEN_REPACKS);
    const uint64_t gap = LEAST_STEPS_BETWEEN_REPACKS + (tt_plan_stops(&batch->plan) ? 0 : rare);
    return batch->repacker.active > 0 && batch->launch.step >= batch->repacked_at + gap;
}

tt_status tt_batch_advance(tt_batch *batch, uint64_t step, tt_poll poll, tt_error *error)
{
    while (!poll.go_on || poll.go_on(poll.context, batch->launch.step)) {
        if (batch->launch.step >= step)
            return TT_OK;
        if (is_repack_due(batch)) {
            TT_TRY(tt_repack(&batch->repacker, error));
            batch->repacked_at = batch->launch.step;
        }
        if (batch->repacker.active > 0)
            TT_TRY(launch_towards(batch, step, error));
        else
            batch->launch.step = step;
    }
    return tt_fail(error, TT_CANCELLED, "interrupted");
}

tt_status tt_batch_report_in_place(tt_batch *batch, double fraction, tt_error *error)
{
    batch->launch.side_step = (uint64_t)(fraction * (double)TT_WHOLE_STEP);
    return launch(batch, TT_REPORT, error);
}

bool tt_batch_places(const tt_batch *batch, double *places)
{
    if (batch->repacker.swap_count == 0)
        return false;
    for (size_t i = 0; i < batch->count; i++)
        places[i] = (double)i;
    tt_repacker_restore(&batch->repacker, places);
    return true;
}

size_t tt_batch_stride(const tt_batch *batch)
{
    return batch->launch.stride;
}

tt_status tt_batch_report(tt_batch *batch, double fraction, tt_error *error)
{
    TT_TRY(tt_batch_report_in_place(batch, fraction, error));
    if (batch->backend->fetch_outputs)
        TT_TRY(batch->backend->fetch_outputs(batch->backend, error));
    if (batch->split)
        join_outputs(batch);
    for (size_t output = 0; output < batch->output_count; output++)
        tt_repacker_restore(&batch->repacker, tt_batch_output(batch, output));
    return TT_OK;
}

tt_status tt_batch_glance(tt_batch *batch, double fraction, tt_error *error)
{
    batch->launch.watched = false;
    const tt_status status = tt_batch_report(batch, fraction, error);
    batch->launch.watched = batch->plan.program != NULL;
    return status;
}

/* The host's copy of the state. Of each row, only the part in use is packed. */
typedef struct state_copy {
    char *bytes;
    size_t rows, row_bytes, used_bytes;
} state_copy;

static tt_status copy_state(const tt_batch *batch, state_copy *copy, tt_error *error)
{
    tt_backend *backend = batch->backend;
    const size_t number = tt_number_bytes(backend->precision);
    copy->rows = count_state_rows(backend->shape.state_rows, batch->plan.program);
    copy->row_bytes = batch->launch.stride * number;
    copy->used_bytes = batch->count * number;
    copy->bytes = malloc(copy->rows * copy->row_bytes);
    if (!copy->bytes)
        return tt_fail_memory(error);
    return backend->read_state(backend, copy->bytes, copy->rows * copy->row_bytes, error);
}

tt_status tt_batch_pack(tt_batch *batch, tt_text *bytes, tt_error *error)
{
    state_copy copy;
    const tt_status status = copy_state(batch, &copy, error);
    tt_pack_word(bytes, batch->launch.step);
    tt_repacker_pack(&batch->repacker, bytes);
    tt_pack_word(bytes, copy.rows);
    for (size_t row = 0; status == TT_OK && row < copy.rows; row++)
        tt_pack(bytes, copy.bytes + row * copy.row_bytes, copy.used_bytes);
    free(copy.bytes);
    return status;
}

/* A status becomes an index, so one from a file must be among those that there are. */
static bool holds_statuses(const tt_batch *batch, const void *row)
{
    const bool doubles = batch->backend->precision == TT_DOUBLE;
    for (size_t i = 0; i < batch->count; i++) {
        const double status = doubles ? ((const double *)row)[i] : (double)((const float *)row)[i];
        if (!(status >= 0 && status < TT_STATUSES))
            return false;
    }
    return true;
}

tt_status tt_batch_unpack(tt_batch *batch, tt_reader *reader, tt_error *error)
{
    state_copy copy;
    tt_status status = copy_state(batch, &copy, error);
    batch->launch.step = batch->repacked_at = tt_unpack_word(reader, batch->plan.steps);
    tt_repacker_unpack(&batch->repacker, reader);
    if (tt_unpack_word(reader, copy.rows) != copy.rows)
        reader->failed = true;
    for (size_t row = 0; status == TT_OK && row < copy.rows; row++)
        tt_unpack(reader, copy.bytes + row * copy.row_bytes, copy.used_bytes);
    reader->failed |= status == TT_OK && !holds_statuses(batch, copy.bytes);
    if (status == TT_OK)
        status = tt_reader_check(reader, error);
    if (status == TT_OK)
        status = batch->backend->write_state(batch->backend, copy.bytes, copy.rows * copy.row_bytes,
                                             error);
    free(copy.bytes);
    return status;
}

const tt_plan *tt_batch_plan(const tt_batch *batch)
{
    return &batch->plan;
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
