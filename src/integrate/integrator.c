#include "integrate/integrator.h"

#include "kernels/clock.h"
#include "output/firings.h"
#include "support/sizes.h"

#include <math.h>
#include <stdlib.h>

enum {
    MEMBERS_FOR_A_THREAD = 1024
};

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
        return (tt_column_source){.output = TT_OUT_MODEL + model->variable_count + output->signal};
    case TT_OUTPUT_FIRING_COUNT:
    case TT_OUTPUT_LAST_FIRING:
    case TT_OUTPUT_STOPPED_BY:
    case TT_OUTPUT_DERIVATIVE:
    case TT_OUTPUT_EXPONENT:
    case TT_OUTPUT_MEGNO:
        return (tt_column_source){.output = tt_cause_output(design) + 1 + output->signal};
    case TT_OUTPUT_MEAN_RATE:
        return (tt_column_source){quantity, TT_OUT_MODEL + model->variables[output->quantity].rate,
                                  model->variables[output->quantity].start};
    default:
        return (tt_column_source){.output = quantity};
    }
}

static tt_status allocate_clocks(tt_integrator *it, tt_error *error)
{
    it->clocks = tt_arena_alloc(&it->arena, it->capacity, sizeof *it->clocks);
    it->batch_clocks = tt_arena_alloc(&it->arena, it->capacity, sizeof *it->batch_clocks);
    it->goals = tt_arena_alloc(&it->arena, it->capacity, sizeof *it->goals);
    it->snapshot.time = it->progress = tt_arena_alloc(&it->arena, it->capacity, sizeof(double));
    return it->clocks && it->batch_clocks && it->goals && it->progress ? TT_OK
                                                                       : tt_fail_memory(error);
}

tt_status tt_integrator_open_saving(tt_integrator *integrator, tt_executor *executor,
                                    const tt_design *design, const tt_plan *plan, size_t capacity,
                                    bool saves_firings, tt_error *error)
{
    tt_integrator *it = integrator;
    *it = (tt_integrator){.design = design,
                          .plan = plan,
                          .capacity = capacity,
                          .firing_columns = saves_firings ? tt_firing_columns(design) : 0};
    tt_stepping stepping = tt_stepping_of(design, plan);
    stepping.saves_firings = saves_firings;
    TT_TRY(tt_executor_load(executor, design, plan->method, error));
    TT_TRY(tt_batch_create(executor->kernel, &stepping, capacity, &it->batch, error));
    double **outputs =
        tt_arena_alloc(&it->arena, design->column_count + it->firing_columns, sizeof *outputs);
    if (!outputs)
        return tt_fail_memory(error);
    for (size_t i = 0; i < design->column_count; i++) {
        const tt_output_kind kind = design->outputs[i].kind;
        outputs[i] =
            i >= design->output_count || kind == TT_OUTPUT_MEAN_RATE || kind == TT_OUTPUT_CHECK
                ? tt_arena_alloc(&it->arena, capacity, sizeof(double))
                : tt_batch_output(it->batch, tt_column_source_of(design, i).output);
        if (!outputs[i])
            return tt_fail_memory(error);
    }
    for (size_t j = 0; j < it->firing_columns; j++)
        outputs[design->column_count + j] =
            tt_batch_output(it->batch, tt_batch_output_count(it->batch) + j);
    it->snapshot = (tt_snapshot){.inputs = tt_batch_inputs(it->batch),
                                 .status = tt_batch_output(it->batch, TT_OUT_STATUS),
                                 .time = tt_batch_output(it->batch, TT_OUT_STEPS),
                                 .tried = tt_batch_output(it->batch, TT_OUT_TRIED),
                                 .outputs = outputs};
    return design->timing.own_clocks ? allocate_clocks(it, error) : TT_OK;
}

void tt_integrator_close(tt_integrator *integrator)
{
    tt_batch_free(integrator->batch);
    tt_arena_free(&integrator->arena);
    *integrator = (tt_integrator){0};
}

static tt_status fill_piece(const tt_design *design, tt_inputs_fn *fill, uint64_t first,
                            size_t count, double *const *inputs, size_t lane, tt_error *error)
{
    const size_t input_count = design->model->input_count;
    double **columns = calloc(input_count + 1, sizeof *columns);
    if (!columns)
        return tt_fail_memory(error);
    for (size_t i = 0; i < input_count; i++)
        columns[i] = inputs[i] + lane;
    const tt_status status = fill(design, first, count, columns, error);
    free(columns);
    return status;
}

tt_status tt_fill_inputs(const tt_design *design, tt_inputs_fn *fill, uint64_t first, size_t count,
                         double *const *inputs, size_t lane, tt_error *error)
{
    tt_status status = TT_OK;
#pragma omp parallel for if (count > MEMBERS_FOR_A_THREAD)
    for (size_t done = 0; done < count; done += MEMBERS_FOR_A_THREAD) {
        const size_t piece = tt_least(count - done, MEMBERS_FOR_A_THREAD);
        tt_error own;
        const tt_status filled =
            fill_piece(design, fill, first + done, piece, inputs, lane + done, &own);
        if (filled != TT_OK) {
#pragma omp critical(tt_sampling_error)
            status = tt_fail(error, filled, "%s", own.message);
        }
    }
    return status;
}

tt_status tt_integrator_start(tt_integrator *integrator, uint64_t first, size_t count,
                              tt_error *error)
{
    integrator->snapshot.first = first;
    integrator->snapshot.count = count;
    if (integrator->clocks)
        TT_TRY(tt_member_clocks(integrator->design, integrator->plan, integrator->snapshot.inputs,
                                count, integrator->clocks, error));
    for (size_t i = 0; integrator->clocks && i < count; i++) {
        const tt_member_clock *c = &integrator->clocks[i];
        integrator->batch_clocks[i] = (tt_own_clock){c->start, c->direction * c->step, c->steps};
    }
    return tt_batch_start(integrator->batch, count, integrator->batch_clocks, error);
}

tt_status tt_integrator_start_from(tt_integrator *integrator, const tt_snapshot *other,
                                   const size_t *chosen, size_t count, tt_error *error)
{
    for (size_t input = 0; input < integrator->design->model->input_count; input++)
        for (size_t i = 0; i < count; i++)
            integrator->snapshot.inputs[input][i] = other->inputs[input][chosen[i]];
    return tt_integrator_start(integrator, 0, count, error);
}

tt_status tt_integrator_advance(tt_integrator *integrator, tt_instant until, tt_poll poll,
                                tt_error *error)
{
    if (!integrator->clocks || until.relative)
        return tt_batch_advance(integrator->batch, until.step, until.fraction, poll, error);
    for (size_t i = 0; i < integrator->snapshot.count; i++) {
        const tt_member_clock *c = &integrator->clocks[i];
        const tt_instant own = tt_instant_among(c->steps, c->step, until.time);
        integrator->goals[i] = (tt_own_goal){own.step, own.fraction};
    }
    return tt_batch_advance_each(integrator->batch, integrator->goals, until.step, poll, error);
}

static void convert_by_own_clocks(const tt_integrator *integrator, tt_instant now)
{
    const double whole = integrator->plan->duration;
    const double *status = integrator->snapshot.status;
    const double *fraction = tt_batch_output(integrator->batch, TT_OUT_FRACTION);
    double *steps = tt_batch_output(integrator->batch, TT_OUT_STEPS);
    for (size_t i = 0; i < integrator->snapshot.count; i++) {
        const tt_member_clock *c = &integrator->clocks[i];
        double elapsed =
            now.relative ? tt_elapsed(integrator, i, now.time) : fmin(now.time, c->duration);
        if (status[i] != TT_MEMBER_OK) {
            const tt_stepping own = {c->duration, c->step, .steps = c->steps};
            elapsed = tt_time_of_end(tt_clock_of(&own), status[i], steps[i], fraction[i]);
        }
        integrator->progress[i] = c->duration == whole ? elapsed : whole * (elapsed / c->duration);
        steps[i] = tt_true_time(c, elapsed);
    }
}

/* The times take the place of the counts of steps. */
static void convert_steps_to_times(const tt_integrator *integrator, double now)
{
    const tt_clock clock = tt_clock_of(tt_batch_stepping(integrator->batch));
    const double *status = integrator->snapshot.status;
    const double *fraction = tt_batch_output(integrator->batch, TT_OUT_FRACTION);
    double *steps = tt_batch_output(integrator->batch, TT_OUT_STEPS);
    for (size_t i = 0; i < integrator->snapshot.count; i++)
        steps[i] = status[i] == TT_MEMBER_OK
                       ? now
                       : tt_time_of_end(clock, status[i], steps[i], fraction[i]);
}

static const double *discrete_column(const tt_integrator *integrator, size_t discrete)
{
    return tt_batch_output(integrator->batch, tt_cause_output(integrator->design) + 1 + discrete);
}

static void find_mean_rate(const tt_integrator *integrator, size_t output)
{
    const tt_design *design = integrator->design;
    const tt_column_source column = tt_column_source_of(design, output);
    const double *start = design->timing.discards
                              ? discrete_column(integrator, design->outputs[output].signal)
                              : integrator->snapshot.inputs[column.start];
    const double *now = tt_batch_output(integrator->batch, column.output);
    const double *rate = tt_batch_output(integrator->batch, column.rate);
    for (size_t i = 0; i < integrator->snapshot.count; i++) {
        const tt_member_clock c =
            integrator->clocks ? integrator->clocks[i] : (tt_member_clock){.direction = 1};
        const double time = tt_elapsed(integrator, i, integrator->snapshot.time[i]) - c.discard;
        integrator->snapshot.outputs[output][i] =
            tt_mean_rate(c.direction * start[i], c.direction * now[i], rate[i], time);
    }
}

/* What a record has before then is of the part that is discarded. */
static void blank_until_discard_ends(const tt_integrator *integrator, double *record)
{
    const double *counting = discrete_column(integrator, integrator->design->counting);
    for (size_t i = 0; i < integrator->snapshot.count; i++)
        if (counting[i] != 1)
            record[i] = NAN;
}

/* An invalid member has no values, but `stopped_by` is always one of its names. */
static void name_no_stop_for_invalid(const tt_integrator *integrator, double *values)
{
    for (size_t i = 0; i < integrator->snapshot.count; i++)
        values[i] = values[i] > 0 && values[i] <= TT_MOST_EVENTS + 1 ? values[i] : 0;
}

/* The kernel writes only those that there have been. */
static void blank_missing_firings(const tt_integrator *integrator, const tt_event *event)
{
    const tt_design *design = integrator->design;
    const size_t width = tt_firing_width(design->model);
    const double *counts = discrete_column(integrator, event->saved_count);
    double *const *columns = integrator->snapshot.outputs + tt_first_firing_column(design, event);
    for (size_t j = 0; j < event->saves * width; j++) {
        const size_t occurrence = j / width;
        for (size_t i = 0; i < integrator->snapshot.count; i++)
            if (!((double)occurrence < counts[i]))
                columns[j][i] = NAN;
    }
}

tt_status tt_integrator_read(tt_integrator *integrator, tt_instant now, tt_error *error)
{
    const tt_design *design = integrator->design;
    TT_TRY(tt_batch_report(integrator->batch, error));
    if (integrator->clocks)
        convert_by_own_clocks(integrator, now);
    else
        convert_steps_to_times(integrator, now.time);
    for (size_t i = 0; i < design->output_count; i++) {
        if (design->outputs[i].kind == TT_OUTPUT_MEAN_RATE)
            find_mean_rate(integrator, i);
        else if (design->outputs[i].kind == TT_OUTPUT_STOPPED_BY)
            name_no_stop_for_invalid(integrator, integrator->snapshot.outputs[i]);
        if (design->timing.discards && tt_is_record(&design->outputs[i]))
            blank_until_discard_ends(integrator, integrator->snapshot.outputs[i]);
    }
    if (integrator->firing_columns > 0 && now.step == integrator->plan->steps)
        TT_EACH_SAVING_EVENT (event, design->model)
            blank_missing_firings(integrator, event);
    const tt_snapshot *s = &integrator->snapshot;
    return tt_design_check(design, s->count, s->inputs, s->status, s->outputs, error);
}

tt_status tt_integrator_read_quantities(tt_integrator *integrator, double **quantities,
                                        tt_error *error)
{
    const tt_design *design = integrator->design;
    for (size_t q = 0; q < design->model->variable_count; q++)
        *quantities++ = tt_batch_output(integrator->batch, TT_OUT_MODEL + q);
    for (size_t k = 0; k < design->derivative_count; k++)
        *quantities++ = integrator->snapshot.outputs[design->first_derivative + k];
    return (design->derivative_count > 0 ? tt_batch_report
                                         : tt_batch_report_state)(integrator->batch, error);
}
