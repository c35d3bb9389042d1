#include "run/saver.h"

#include "support/sizes.h"

#include <float.h>
#include <math.h>

enum {
    WINDOW_NUMBERS = 4 << 20
};

tt_status tt_saver_open(tt_saver *saver, const tt_worker_context *worker, tt_integrator *integrator,
                        uint64_t time, tt_error *error)
{
    const tt_design *design = integrator->design;
    const tt_snapshot *snapshot = &integrator->snapshot;
    const size_t quantities = tt_saved_quantities(design);
    const tt_interval saved = tt_saved_among(
        &design->save, (tt_interval){snapshot->first, snapshot->first + snapshot->count});
    const size_t numbers = (saved.end - saved.first) * tt_row_width(design, TT_POINT_ROWS);
    *saver = (tt_saver){worker, integrator, .saved = saved, .time = time};
    saver->room = tt_least(integrator->plan->save_times.count, WINDOW_NUMBERS / (numbers + 1) + 1);
    saver->window = tt_arena_alloc(&saver->arena, saver->room * numbers, sizeof(double));
    saver->quantities = tt_arena_alloc(&saver->arena, quantities, sizeof(double *));
    saver->counted = tt_arena_alloc(&saver->arena, snapshot->count, sizeof(bool));
    if (!saver->window || !saver->quantities || !saver->counted)
        return tt_fail_memory(error);
    return TT_OK;
}

void tt_saver_close(tt_saver *saver)
{
    tt_cohorts_close(&saver->cohorts);
    tt_arena_free(&saver->arena);
    *saver = (tt_saver){0};
}

tt_status tt_saver_flush(tt_saver *saver, tt_error *error)
{
    const tt_design *design = saver->integrator->design;
    const uint64_t times = saver->integrator->plan->save_times.count;
    const size_t width = tt_row_width(design, TT_POINT_ROWS);
    const tt_row_block rows = {
        TT_POINT_ROWS, saver->saved.first * times + saver->time - saver->held,
        saver->held,   saver->saved.end - saver->saved.first,
        times,         saver->window};
    saver->held = 0;
    if (rows.length == 0 || rows.runs == 0)
        return TT_OK;
    for (size_t run = 1; run < rows.runs && rows.length < saver->room; run++)
        memmove(rows.numbers + run * rows.length * width, rows.numbers + run * saver->room * width,
                rows.length * width * sizeof(double));
    tt_row_block_seal(&rows, design, saver->worker->assignment->fingerprint);
    return saver->worker->scheduler->put(saver->worker->scheduler, &rows, error);
}

static bool lacks_only_an_observable(const tt_saver *t, size_t lane)
{
    const tt_model *model = t->integrator->design->model;
    for (size_t q = 0; q < model->variable_count; q++)
        if (!isfinite(t->quantities[q][lane]))
            return model->variables[q].role == TT_ROLE_OBSERVABLE;
    return false;
}

/* At the plan's end each member is read at its own, which may be another time. */
static bool is_at(const tt_member_clock *clock, tt_instant now)
{
    const double beyond = (now.time - clock->duration) / (8 * DBL_EPSILON * clock->duration);
    return (now.relative ? fabs(beyond) : beyond) <= 1;
}

static bool is_under_way(const tt_saver *t, size_t lane, double stop_time, double final_status,
                         tt_instant now)
{
    const double status = t->integrator->snapshot.status[lane];
    if (now.time > stop_time ||
        (t->integrator->clocks && !is_at(&t->integrator->clocks[lane], now)))
        return false;
    if (status == TT_MEMBER_DIVERGED)
        return !tt_member_failed((tt_member_status)final_status) &&
               lacks_only_an_observable(t, lane);
    return status == TT_MEMBER_OK || (status == TT_MEMBER_STOPPED && now.time == 0);
}

static void hold_points(tt_saver *t)
{
    const tt_design *design = t->integrator->design;
    const size_t width = tt_row_width(design, TT_POINT_ROWS);
    for (uint64_t saved = t->saved.first; saved < t->saved.end; saved++) {
        const size_t lane = tt_saved_member(&design->save, saved) - t->integrator->snapshot.first;
        double *row = t->window + ((saved - t->saved.first) * t->room + t->held) * width;
        for (size_t q = 0; q < tt_saved_quantities(design); q++)
            row[q] = t->counted[lane] ? t->quantities[q][lane] : (double)NAN;
    }
    t->held++;
}

/* A member that will fail is followed as far as it goes, but is in no statistic. */
static tt_status accumulate_time(tt_saver *t, const double *statuses, tt_error *error)
{
    const tt_snapshot *snapshot = &t->integrator->snapshot;
    for (size_t i = 0; i < snapshot->count; i++)
        t->counted[i] &= !tt_member_failed((tt_member_status)statuses[i]);
    const tt_observations seen = {snapshot->first, snapshot->count, t->quantities, t->counted};
    return tt_accumulate_time(t->worker->accumulator, t->time, &seen, error);
}

tt_status tt_saver_follow(tt_saver *saver, const double *stop_times, const double *statuses,
                          tt_poll poll, tt_error *error)
{
    tt_integrator *integrator = saver->integrator;
    const tt_times *times = &integrator->plan->save_times;
    while (saver->time < times->count) {
        const tt_instant now = tt_instant_at(integrator->plan, times, saver->time);
        TT_TRY(tt_cohorts_read(&saver->cohorts, saver->time, poll, saver->quantities, error));
        for (size_t i = 0; i < integrator->snapshot.count; i++)
            saver->counted[i] = is_under_way(saver, i, stop_times[i], statuses[i], now);
        hold_points(saver);
        if (saver->worker->assignment->over_time)
            TT_TRY(accumulate_time(saver, statuses, error));
        saver->time++;
        if (saver->held == saver->room)
            TT_TRY(tt_saver_flush(saver, error));
    }
    return tt_saver_flush(saver, error);
}
