#include "run/coordinator.h"

#include "output/journal/checkpoint.h"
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
    if (!c->journal || !c->unsaved || c->spoiled || tt_now() - c->checkpointed < worth)
        return;
    tt_text state = {0};
    tt_pack(&state, &(double){tt_coordinator_seconds(c)}, sizeof(double));
    tt_ledger_pack(&c->ledger, &state);
    c->unsaved = tt_checkpoint_write(c->journal, &state, &c->lapse) != TT_OK;
    tt_text_free(&state);
    c->checkpointed = tt_now();
}

/* ---- As an employer ---- */

/* Tasks shrink towards the end, so that ranks finish together. */
static uint64_t fair_share(const tt_coordinator *c, uint64_t wanted)
{
    const size_t leaf = c->ledger.assignment->leaf;
    const uint64_t share =
        c->ranks > 1 ? tt_least(wanted, c->left / (2 * (uint64_t)c->ranks)) : wanted;
    return share < leaf ? leaf : share / leaf * leaf;
}

static tt_status take(tt_employer *employer, uint64_t wanted, tt_task *task, tt_error *error)
{
    (void)error;
    tt_coordinator *c = (tt_coordinator *)employer;
    *task = (tt_task){0};
    pthread_mutex_lock(&c->lock);
    if (c->task_count > 0 && !employer->stopping) {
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

static tt_status put(tt_employer *employer, const tt_rows *rows, tt_error *error)
{
    return tt_journal_put(((tt_coordinator *)employer)->journal, rows, error);
}

static tt_status report(tt_employer *employer, tt_reader *ledger, tt_error *error)
{
    tt_coordinator *c = (tt_coordinator *)employer;
    pthread_mutex_lock(&c->lock);
    const tt_status status = tt_ledger_absorb(&c->ledger, ledger, error);
    c->spoiled |= status != TT_OK;
    c->unsaved = true;
    tt_coordinator_save(c, c->interval);
    pthread_mutex_unlock(&c->lock);
    return status;
}

/* ---- Before and after ---- */

tt_status tt_coordinator_open(tt_coordinator *coordinator, const tt_assignment *assignment,
                              const tt_journal *journal, const tt_options *options, tt_error *error)
{
    *coordinator = (tt_coordinator){.employer = {take, put, report, false},
                                    .journal = journal,
                                    .ranks = options->team.ranks,
                                    .interval = tt_checkpoint_seconds(options),
                                    .lock = PTHREAD_MUTEX_INITIALIZER};
    return tt_ledger_open(&coordinator->ledger, assignment, error);
}

void tt_coordinator_close(tt_coordinator *coordinator)
{
    for (size_t i = 0; i < coordinator->task_count; i++)
        tt_text_free(&coordinator->tasks[i].state);
    free(coordinator->tasks);
    tt_ledger_close(&coordinator->ledger);
}

tt_status tt_coordinator_resume(tt_coordinator *coordinator, tt_error *error)
{
    tt_ledger *ledger = &coordinator->ledger;
    tt_text state = {0};
    tt_status status = tt_checkpoint_read(coordinator->journal, &state, error);
    tt_reader reader = tt_reader_of(&state);
    tt_unpack(&reader, &coordinator->earlier_seconds, sizeof(double));
    if (status == TT_OK)
        status = tt_ledger_absorb(ledger, &reader, error);
    tt_text_free(&state);
    for (size_t i = 0; i < ledger->count && status == TT_OK; i++)
        if (ledger->entries[i].state.length == 0)
            status = tt_journal_check(coordinator->journal, ledger->entries[i].members, error);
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
    tt_interval rest = c->ledger.assignment->members;
    c->began = c->checkpointed = tt_now();
    c->tasks = calloc(2 * c->ledger.count + 1, sizeof *c->tasks);
    bool whole = c->tasks != NULL;
    for (size_t i = c->ledger.count; whole && i-- > 0;) {
        const tt_task *entry = &c->ledger.entries[i];
        add_task(c, (tt_interval){entry->members.end, rest.end}, &(tt_text){0});
        if (entry->state.length > 0)
            whole = add_task(c, entry->members, &entry->state);
        rest.end = entry->members.first;
    }
    return whole && add_task(c, rest, &(tt_text){0}) ? TT_OK : tt_fail_memory(error);
}
