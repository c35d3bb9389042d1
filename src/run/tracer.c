#include "run/tracer.h"

#include "support/sizes.h"

#include <math.h>

enum {
    WINDOW_NUMBERS = 4 << 20
};

tt_status tt_tracer_open(tt_tracer *tracer, const tt_workshop *shop, const tt_group *group,
                         uint64_t time, tt_error *error)
{
    const tt_design *design = group->design;
    const tt_chunk *chunk = &group->chunk;
    const size_t quantities = design->model->quantity_count;
    const tt_interval saved =
        tt_saved_among(&design->save, (tt_interval){chunk->first, chunk->first + chunk->count});
    const size_t numbers = (saved.end - saved.first) * tt_row_width(design, TT_POINT_ROWS);
    *tracer = (tt_tracer){shop, group, saved, .time = time};
    tracer->room = tt_least(design->save.times.count, WINDOW_NUMBERS / (numbers + 1) + 1);
    tracer->window = tt_arena_alloc(&tracer->arena, tracer->room * numbers, sizeof(double));
    tracer->quantities = tt_arena_alloc(&tracer->arena, quantities, sizeof(double *));
    tracer->counted = tt_arena_alloc(&tracer->arena, chunk->count, sizeof(bool));
    if (!tracer->window || !tracer->quantities || !tracer->counted)
        return tt_fail_memory(error);
    for (size_t q = 0; q < quantities; q++)
        tracer->quantities[q] = tt_batch_output(group->batch, TT_OUT_MODEL + q);
    return TT_OK;
}

void tt_tracer_close(tt_tracer *tracer)
{
    tt_arena_free(&tracer->arena);
    *tracer = (tt_tracer){0};
}

tt_status tt_tracer_flush(tt_tracer *tracer, tt_error *error)
{
    const tt_design *design = tracer->group->design;
    const uint64_t times = design->save.times.count;
    const size_t width = tt_row_width(design, TT_POINT_ROWS);
    const tt_rows rows = {TT_POINT_ROWS, tracer->saved.first * times + tracer->time - tracer->held,
                          tracer->held,  tracer->saved.end - tracer->saved.first,
                          times,         tracer->window};
    tracer->held = 0;
    if (rows.length == 0 || rows.runs == 0)
        return TT_OK;
    for (size_t run = 1; run < rows.runs && rows.length < tracer->room; run++)
        memmove(rows.numbers + run * rows.length * width, rows.numbers + run * tracer->room * width,
                rows.length * width * sizeof(double));
    tt_rows_seal(&rows, design, tracer->shop->assignment->fingerprint);
    return tracer->shop->employer->put(tracer->shop->employer, &rows, error);
}

static bool lacks_only_an_observable(const tt_tracer *t, size_t lane)
{
    const tt_model *model = t->group->design->model;
    for (size_t q = 0; q < model->quantity_count; q++)
        if (!isfinite(t->quantities[q][lane]))
            return q > model->state_count;
    return false;
}

/* A side step cannot tell that it has passed a crossing, and so the time of the stop decides. */
static bool is_under_way(const tt_tracer *t, size_t lane, double stop_time, double ending,
                         tt_moment moment)
{
    const double status = t->group->chunk.status[lane];
    if (moment.time > stop_time)
        return false;
    if (status == TT_MEMBER_DIVERGED)
        return !tt_member_failed((tt_member_status)ending) && lacks_only_an_observable(t, lane);
    return status == TT_MEMBER_OK || (status == TT_MEMBER_STOPPED && moment.time == 0);
}

static void hold_points(tt_tracer *t)
{
    const tt_design *design = t->group->design;
    const size_t width = tt_row_width(design, TT_POINT_ROWS);
    for (uint64_t saved = t->saved.first; saved < t->saved.end; saved++) {
        const size_t lane = tt_saved_member(&design->save, saved) - t->group->chunk.first;
        double *row = t->window + ((saved - t->saved.first) * t->room + t->held) * width;
        for (size_t q = 0; q < design->model->quantity_count; q++)
            row[q] = t->counted[lane] ? t->quantities[q][lane] : (double)NAN;
    }
    t->held++;
}

/* A member that will fail is traced as far as it goes, but is in no statistic. */
static tt_status accumulator_moment(tt_tracer *t, const double *statuses, tt_error *error)
{
    const tt_chunk *chunk = &t->group->chunk;
    for (size_t i = 0; i < chunk->count; i++)
        t->counted[i] &= !tt_member_failed((tt_member_status)statuses[i]);
    const tt_observations seen = {chunk->first, chunk->count, t->quantities, t->counted};
    return tt_accumulate_time(t->shop->accumulator, t->time, &seen, error);
}

tt_status tt_tracer_follow(tt_tracer *tracer, const double *stop_times, const double *statuses,
                           tt_poll poll, tt_error *error)
{
    const tt_group *group = tracer->group;
    const tt_schedule *times = &group->design->save.times;
    while (tracer->time < times->count) {
        const tt_moment moment = tt_schedule_moment(&group->design->plan, times, tracer->time);
        TT_TRY(tt_batch_advance(group->batch, moment.step, moment.fraction, poll, error));
        TT_TRY(tt_batch_report_state(group->batch, error));
        for (size_t i = 0; i < group->chunk.count; i++)
            tracer->counted[i] = is_under_way(tracer, i, stop_times[i], statuses[i], moment);
        hold_points(tracer);
        if (tracer->shop->assignment->over_time)
            TT_TRY(accumulator_moment(tracer, statuses, error));
        tracer->time++;
        if (tracer->held == tracer->room)
            TT_TRY(tt_tracer_flush(tracer, error));
    }
    return tt_tracer_flush(tracer, error);
}
