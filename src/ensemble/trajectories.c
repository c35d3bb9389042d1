#include "ensemble/trajectories.h"

#include "ensemble/group.h"
#include "support/sizes.h"

#include <math.h>
#include <stdlib.h>

enum {
    WINDOW_NUMBERS = 4 << 20
};

typedef struct tracer {
    tt_group group;
    tt_writer *writer;
    size_t most_members, most_times; /* in a window */
    double *values;
    double *stop_times; /* of the members in hand; infinite for one that does not stop */
} tracer;

static bool is_under_way(const tracer *t, size_t lane, tt_moment moment)
{
    const double status = t->group.chunk.status[lane];
    return moment.time <= t->stop_times[lane] &&
           (status == TT_MEMBER_OK || (status == TT_MEMBER_STOPPED && moment.time == 0));
}

/* A side step cannot tell that it has passed a crossing, so the members first run to their ends. */
static tt_status find_stop_times(tracer *t, size_t count, tt_watcher watcher, tt_error *error)
{
    const tt_plan *plan = &t->group.design->plan;
    const tt_chunk *chunk = &t->group.chunk;
    if (tt_plan_stops(plan)) {
        TT_TRY(tt_group_start(&t->group, 0, count, error));
        TT_TRY(tt_group_look(&t->group, tt_last_moment(plan), watcher, error));
    }
    for (size_t i = 0; i < count; i++)
        t->stop_times[i] =
            chunk->status[i] == TT_MEMBER_STOPPED ? chunk->outputs[0][i] : (double)INFINITY;
    return TT_OK;
}

static void copy_moment(const tracer *t, const tt_window *window, size_t time, tt_moment moment)
{
    for (size_t q = 0; q < t->group.design->model->quantity_count; q++) {
        const double *column = tt_batch_output(t->group.batch, TT_OUT_MODEL + q);
        double *out = t->values + q * window->member_count * window->time_count + time;
        for (size_t i = 0; i < window->member_count; i++)
            out[i * window->time_count] = is_under_way(t, i, moment) ? column[i] : (double)NAN;
    }
}

static tt_status trace_members(tracer *t, uint64_t first_saved, size_t count, tt_job *job,
                               tt_error *error)
{
    const tt_design *design = t->group.design;
    const tt_schedule *times = &design->save.times;
    for (size_t i = 0; i < count; i++)
        TT_TRY(tt_group_sample(&t->group, i, tt_saved_member(&design->save, first_saved + i), 1,
                               error));
    TT_TRY(find_stop_times(t, count, tt_job_next(job, 0, design->plan.steps), error));
    TT_TRY(tt_group_start(&t->group, 0, count, error));

    const tt_watcher watcher = tt_job_next(job, count, design->plan.steps);
    for (uint64_t first = 0; first < times->count; first += t->most_times) {
        const tt_window window = {first_saved, count, first,
                                  tt_least(times->count - first, t->most_times), t->values};
        for (size_t time = 0; time < window.time_count; time++) {
            const tt_moment moment = tt_schedule_moment(&design->plan, times, first + time);
            TT_TRY(tt_batch_advance(t->group.batch, moment.step, watcher, error));
            TT_TRY(tt_batch_glance(t->group.batch, moment.fraction, error));
            copy_moment(t, &window, time, moment);
        }
        TT_TRY(t->writer->trajectories(t->writer, &window, error));
    }
    return TT_OK;
}

tt_status tt_save_trajectories(const tt_design *design, tt_backend *backend, tt_job *job,
                               tt_writer *writer, tt_error *error)
{
    const tt_save *save = &design->save;
    const size_t quantities = design->model->quantity_count;
    const size_t points = WINDOW_NUMBERS / quantities;
    tracer t = {.writer = writer, .most_times = tt_least(save->times.count, points)};
    t.most_members = tt_least(tt_least(save->count, points / t.most_times),
                              tt_batch_best_size(backend, &design->plan, TT_GRANULE));
    t.values = calloc(quantities * t.most_members * t.most_times, sizeof *t.values);
    t.stop_times = calloc(t.most_members, sizeof *t.stop_times);

    tt_status status = t.values && t.stop_times
                           ? tt_group_open(&t.group, design, backend, t.most_members, error)
                           : tt_fail_memory(error);
    for (uint64_t first = 0; status == TT_OK && first < save->count; first += t.most_members) {
        const size_t count = tt_least(save->count - first, t.most_members);
        status = trace_members(&t, first, count, job, error);
    }
    tt_group_close(&t.group);
    free(t.values);
    free(t.stop_times);
    return status;
}
