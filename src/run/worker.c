#include "run/chunk.h"

#include "support/clock.h"
#include "support/sizes.h"

/* Tasks grow until they take this long, so that asking for them costs nothing. */
#define TASK_SECONDS 0.25
/* A report waits this share of its interval for the chunk to end, which spares it the chunk's
 * state. */
#define GRACE 0.07

typedef struct worker {
    tt_worker_context context;
    tt_progress progress; /* since the last report */
    tt_chunk *chunk;
    size_t capacity;
    double interval, due;
    bool fresh; /* nothing has been launched since the last report */
} worker;

static bool must_leave(const worker *w)
{
    return w->context.scheduler->stopping || tt_job_is_cancelled(w->context.executor->job);
}

/* However short the interval, some work is done between two reports. */
static bool may_continue(void *context, uint64_t step)
{
    (void)step;
    worker *w = context;
    const bool fresh = w->fresh;
    w->fresh = false;
    return !must_leave(w) && (fresh || tt_now() < w->due + GRACE * w->interval);
}

static tt_status report(worker *w, tt_error *error)
{
    TT_TRY(tt_chunk_flush(w->chunk, error));
    tt_text packed = {0};
    tt_progress_pack(&w->progress, &packed);
    tt_progress_clear(&w->progress);
    tt_reader reader = tt_reader_of(&packed);
    const tt_status status =
        packed.failed ? tt_fail_memory(error)
                      : w->context.scheduler->report(w->context.scheduler, &reader, error);
    tt_text_free(&packed);
    w->due = tt_now() + w->interval;
    w->fresh = true;
    return status;
}

static tt_status report_pause(worker *w, tt_interval members, tt_error *error)
{
    tt_task entry = {.members = members};
    const tt_status status = tt_chunk_pack(w->chunk, &entry.state, error);
    if (status != TT_OK) {
        tt_text_free(&entry.state);
        return status;
    }
    TT_TRY(tt_progress_enter(&w->progress, entry, error));
    TT_TRY(report(w, error));
    return must_leave(w) ? tt_fail(error, TT_CANCELLED, "interrupted") : TT_OK;
}

static tt_status run_chunk(worker *w, const tt_task *task, tt_error *error)
{
    const size_t count = task->members.end - task->members.first;
    if (count > w->capacity) {
        TT_TRY(tt_chunk_flush(w->chunk, error));
        tt_chunk_free(w->chunk);
        w->chunk = NULL;
        w->capacity = count;
        TT_TRY(tt_chunk_create(&w->context, count, &w->chunk, error));
    }
    TT_TRY(tt_chunk_begin(w->chunk, task, error));
    for (;;) {
        bool finished = false;
        TT_TRY(tt_chunk_work(w->chunk, (tt_poll){may_continue, w}, &finished, error));
        if (finished)
            break;
        TT_TRY(report_pause(w, task->members, error));
    }
    TT_TRY(tt_progress_enter(&w->progress, (tt_task){.members = task->members}, error));
    return tt_now() < w->due ? TT_OK : report(w, error);
}

/* A chunk that was begun elsewhere keeps its size. */
static tt_status run_task(worker *w, const tt_task *task, size_t best, tt_error *error)
{
    if (task->state.length > 0)
        return run_chunk(w, task, error);
    for (uint64_t first = task->members.first; first < task->members.end; first += best) {
        const tt_task chunk = {
            .members = {first, first + tt_least(task->members.end - first, best)}};
        TT_TRY(run_chunk(w, &chunk, error));
    }
    return TT_OK;
}

static tt_status run_tasks(worker *w, tt_error *error)
{
    const size_t best = tt_chunk_members(w->context.assignment, w->context.executor);
    for (uint64_t wanted = best;;) {
        tt_task task = {0};
        TT_TRY(w->context.scheduler->take(w->context.scheduler, wanted, &task, error));
        if (task.members.first == task.members.end)
            break;
        const double began = tt_now();
        const tt_status status = run_task(w, &task, best, error);
        tt_text_free(&task.state);
        TT_TRY(status);
        if (tt_now() - began < TASK_SECONDS && task.members.end - task.members.first >= wanted)
            wanted *= 2;
    }
    TT_TRY(report(w, error));
    return w->context.scheduler->stopping ? tt_fail(error, TT_CANCELLED, "interrupted") : TT_OK;
}

tt_status tt_work(const tt_worker_context *context, double seconds_between_reports, tt_error *error)
{
    worker w = {*context, .interval = seconds_between_reports,
                .due = tt_now() + seconds_between_reports};
    tt_status status = tt_progress_open(&w.progress, context->assignment, error);
    w.context.accumulator = w.progress.accumulator;
    if (status == TT_OK)
        status = run_tasks(&w, error);
    tt_chunk_free(w.chunk);
    tt_progress_close(&w.progress);
    return status;
}
