#include "integrate/group.h"

#include "kernels/clock.h"
#include "support/sizes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MEMBERS_SAMPLED_AT_ONCE = 1024
};

/* A model's last inputs are the start values of its state. */
tt_column_source tt_column_source_of(const tt_design *design, size_t index)
{
    const tt_model *model = design->model;
    const tt_output *output = &design->outputs[index];
    const size_t quantity = TT_OUT_MODEL + output->quantity;
    switch (output->kind) {
    case TT_OUTPUT_TIME:
        return (tt_column_source){.output = TT_OUT_STEPS};
    case TT_OUTPUT_ENERGY_ERROR:
        return (tt_column_source){.output = TT_OUT_ENERGY_ERROR};
    case TT_OUTPUT_RECORD:
        return (tt_column_source){.output = TT_OUT_MODEL + model->quantity_count + output->signal};
    case TT_OUTPUT_MEAN_RATE:
        return (tt_column_source){quantity, .rate = quantity + model->state_count / 2,
                                  .start =
                                      model->input_count - model->state_count + output->quantity};
    default:
        return (tt_column_source){.output = quantity};
    }
}

tt_status tt_group_open(tt_group *group, const tt_design *design, tt_device_kernel *integrator,
                        size_t capacity, tt_error *error)
{
    *group = (tt_group){.design = design};
    TT_TRY(tt_batch_create(integrator, &design->plan, capacity, &group->batch, error));
    group->outputs = tt_arena_alloc(&group->arena, design->output_count, sizeof *group->outputs);
    if (!group->outputs)
        return tt_fail_memory(error);
    for (size_t i = 0; i < design->output_count; i++) {
        const tt_output *output = &design->outputs[i];
        group->outputs[i] =
            output->kind == TT_OUTPUT_MEAN_RATE
                ? tt_arena_alloc(&group->arena, capacity, sizeof(double))
                : tt_batch_output(group->batch, tt_column_source_of(design, i).output);
        if (!group->outputs[i])
            return tt_fail_memory(error);
    }
    group->chunk = (tt_chunk){.inputs = tt_batch_inputs(group->batch),
                              .status = tt_batch_output(group->batch, TT_OUT_STATUS),
                              .outputs = group->outputs};
    return TT_OK;
}

void tt_group_close(tt_group *group)
{
    tt_batch_free(group->batch);
    tt_arena_free(&group->arena);
    *group = (tt_group){0};
}

static tt_status sample_piece(const tt_design *design, tt_inputs_fn *sample, uint64_t first,
                              size_t count, double *const *inputs, size_t lane, tt_error *error)
{
    const size_t input_count = design->model->input_count;
    double **columns = calloc(input_count + 1, sizeof *columns);
    if (!columns)
        return tt_fail_memory(error);
    for (size_t i = 0; i < input_count; i++)
        columns[i] = inputs[i] + lane;
    const tt_status status = sample(design, first, count, columns, error);
    free(columns);
    return status;
}

tt_status tt_sample_in_parallel(const tt_design *design, tt_inputs_fn *sample, uint64_t first,
                                size_t count, double *const *inputs, size_t lane, tt_error *error)
{
    tt_status status = TT_OK;
#pragma omp parallel for if (count > MEMBERS_SAMPLED_AT_ONCE)
    for (size_t done = 0; done < count; done += MEMBERS_SAMPLED_AT_ONCE) {
        const size_t piece = tt_least(count - done, MEMBERS_SAMPLED_AT_ONCE);
        tt_error own;
        const tt_status sampled =
            sample_piece(design, sample, first + done, piece, inputs, lane + done, &own);
        if (sampled != TT_OK) {
#pragma omp critical(tt_sampling_error)
            status = tt_fail(error, sampled, "%s", own.message);
        }
    }
    return status;
}

tt_status tt_group_sample(tt_group *group, size_t lane, uint64_t first, size_t count,
                          tt_error *error)
{
    return tt_sample_in_parallel(group->design, tt_design_inputs, first, count, group->chunk.inputs,
                                 lane, error);
}

tt_status tt_group_start(tt_group *group, uint64_t first, size_t count, tt_error *error)
{
    group->chunk.first = first;
    group->chunk.count = count;
    return tt_batch_start(group->batch, count, NULL, error);
}

/* The times take the place of the counts of steps. */
static void tell_times(const tt_group *group, double now)
{
    const tt_clock clock = tt_clock_of(&group->design->plan);
    const double *status = group->chunk.status;
    const double *fraction = tt_batch_output(group->batch, TT_OUT_FRACTION);
    double *steps = tt_batch_output(group->batch, TT_OUT_STEPS);
    for (size_t i = 0; i < group->chunk.count; i++)
        steps[i] = status[i] == TT_MEMBER_OK
                       ? now
                       : tt_time_of_end(clock, status[i], steps[i], fraction[i]);
}

static void find_mean_rate(const tt_group *group, tt_column_source column, double *means)
{
    const double *start = group->chunk.inputs[column.start];
    const double *time = tt_batch_output(group->batch, TT_OUT_STEPS);
    const double *now = tt_batch_output(group->batch, column.output);
    const double *rate = tt_batch_output(group->batch, column.rate);
    for (size_t i = 0; i < group->chunk.count; i++)
        means[i] = tt_mean_rate(start[i], now[i], rate[i], time[i]);
}

tt_status tt_group_look(tt_group *group, tt_moment moment, tt_poll poll, tt_error *error)
{
    TT_TRY(tt_batch_advance(group->batch, moment.step, moment.fraction, poll, error));
    TT_TRY(tt_batch_report(group->batch, error));
    tell_times(group, moment.time);
    for (size_t i = 0; i < group->design->output_count; i++)
        if (group->design->outputs[i].kind == TT_OUTPUT_MEAN_RATE)
            find_mean_rate(group, tt_column_source_of(group->design, i), group->outputs[i]);
    return TT_OK;
}

tt_status tt_group_keep(const tt_group *group, tt_arena *arena, tt_chunk *kept, tt_error *error)
{
    const tt_chunk *look = &group->chunk;
    const size_t count = group->design->output_count;
    const size_t bytes = look->count * sizeof(double);
    double *values = tt_arena_alloc(arena, count + 1, bytes);
    double **outputs = tt_arena_alloc(arena, count, sizeof *outputs);
    if (!values || !outputs)
        return tt_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        outputs[i] = memcpy(values + i * look->count, look->outputs[i], bytes);
    *kept = (tt_chunk){.first = look->first,
                       .count = look->count,
                       .status = memcpy(values + count * look->count, look->status, bytes),
                       .outputs = outputs};
    return TT_OK;
}
