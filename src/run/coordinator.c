#include "run/coordinator.h"

#include "output/journal/journal.h"
#include "support/clock.h"
#include "support/sizes.h"

#include <stdlib.h>

double tt_coordinator_seconds(const tt_coordinator *coordinator)
{
    return coordinator->earlier_seconds + (tt_now() - coordinator->began);
}

void tt_coordinator_save(tt_coordinator *coordinator, double worth)
{
    tt_coordinator *c = coordinator;
    if (!c->journal || !c->unsaved || c->inconsistent || tt_now() - c->checkpointed < worth)
        return;
    tt_text state = {0};
    tt_pack(&state, &(double){tt_coordinator_seconds(c)}, sizeof(double));
    tt_progress_pack(&c->progress, &state);
    c->unsaved = tt_checkpoint_write(c->journal, &state, &c->checkpoint_error) != TT_OK;
    tt_text_free(&state);
    c->checkpointed = tt_now();
}

/* ---- As a scheduler ---- */

/* Tasks shrink towards the end, so that ranks finish together. */
static uint64_t fair_share(const tt_coordinator *c, uint64_t wanted)
{
    const size_t leaf = c->progress.assignment->leaf;
    const uint64_t share =
        c->ranks > 1 ? tt_least(wanted, c->left / (2 * (uint64_t)c->ranks)) : wanted;
    return share < leaf ? leaf : share / leaf * leaf;
}

static tt_status take(tt_scheduler *scheduler, uint64_t wanted, tt_task *task, tt_error *error)
{
    (void)error;
    tt_coordinator *c = (tt_coordinator *)scheduler;
    *task = (tt_task){0};
    pthread_mutex_lock(&c->lock);
    if (c->task_count > 0 && !scheduler->stopping) {
        tt_task *next = &c->tasks[c->task_count - 1];
        *task = *next;
        if (task->state.length == 0)
            task->members.end =
                tt_least(task->members.end, task->members.first + fair_share(c, wanted));
        next->members.first = task->members.end;
        c->task_count -= next->members.first == next->members.end;
        c->left -= task->members.end - task->members.first;
    }
    pthread_mutex_unlock(&c->lock);
    return TT_OK;
}

static tt_status put(tt_scheduler *scheduler, const tt_row_block *rows, tt_error *error)
{
    return tt_journal_put(((tt_coordinator *)scheduler)->journal, rows, error);
}

static tt_status report(tt_scheduler *scheduler, tt_reader *progress, tt_error *error)
{
    tt_coordinator *c = (tt_coordinator *)scheduler;
    pthread_mutex_lock(&c->lock);
    const tt_status status = tt_progress_absorb(&c->progress, progress, error);
    c->inconsistent |= status != TT_OK;
    c->unsaved = true;
    tt_coordinator_save(c, c->interval);
    pthread_mutex_unlock(&c->lock);
    return status;
}

/* ---- Before and after ---- */

tt_status tt_coordinator_open(tt_coordinator *coordinator, const tt_assignment *assignment,
                              const tt_journal *journal, const tt_options *options, tt_error *error)
{
    *coordinator = (tt_coordinator){.scheduler = {take, put, report, false},
                                    .journal = journal,
                                    .ranks = options->communicator.ranks,
                                    .interval = tt_checkpoint_seconds(options),
                                    .lock = PTHREAD_MUTEX_INITIALIZER};
    return tt_progress_open(&coordinator->progress, assignment, error);
}

void tt_coordinator_close(tt_coordinator *coordinator)
{
    for (size_t i = 0; i < coordinator->task_count; i++)
        tt_text_free(&coordinator->tasks[i].state);
    free(coordinator->tasks);
    tt_progress_close(&coordinator->progress);
}

tt_status tt_coordinator_resume(tt_coordinator *coordinator, tt_error *error)
{
    tt_progress *progress = &coordinator->progress;
    tt_text state = {0};
    tt_status status = tt_checkpoint_read(coordinator->journal, &state, error);
    tt_reader reader = tt_reader_of(&state);
    tt_unpack(&reader, &coordinator->earlier_seconds, sizeof(double));
    if (status == TT_OK)
        status = tt_progress_absorb(progress, &reader, error);
    tt_text_free(&state);
    for (size_t i = 0; i < progress->count && status == TT_OK; i++)
        if (progress->entries[i].state.length == 0)
            status = tt_journal_check(coordinator->journal, progress->entries[i].members, error);
    return status;
}

static bool add_task(tt_coordinator *c, tt_interval members, const tt_text *state)
{
    if (members.first == members.end)
        return true;
    tt_task *task = &c->tasks[c->task_count++];
    task->members = members;
    tt_pack(&task->state, state->data, state->length);
    c->left += members.end - members.first;
    return !task->state.failed;
}

tt_status tt_coordinator_start(tt_coordinator *coordinator, tt_error *error)
{
    tt_coordinator *c = coordinator;
    tt_interval rest = c->progress.assignment->members;
    c->began = c->checkpointed = tt_now();
    c->tasks = calloc(2 * c->progress.count + 1, sizeof *c->tasks);
    bool whole = c->tasks != NULL;
    for (size_t i = c->progress.count; whole && i-- > 0;) {
        const tt_task *entry = &c->progress.entries[i];
        add_task(c, (tt_interval){entry->members.end, rest.end}, &(tt_text){0});
        if (entry->state.length > 0)
            whole = add_task(c, entry->members, &entry->state);
        rest.end = entry->members.first;
    }
    return whole && add_task(c, rest, &(tt_text){0}) ? TT_OK : tt_fail_memory(error);
}
