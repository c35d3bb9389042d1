#include "run/ledger.h"

#include <stdlib.h>

tt_status tt_ledger_open(tt_ledger *ledger, const tt_assignment *assignment, tt_error *error)
{
    *ledger = (tt_ledger){.assignment = assignment};
    return tt_accumulator_create(assignment->design, assignment->over_time, &ledger->accumulator,
                                 error);
}

void tt_ledger_clear(tt_ledger *ledger)
{
    for (size_t i = 0; i < ledger->count; i++)
        tt_text_free(&ledger->entries[i].state);
    ledger->count = 0;
    if (ledger->accumulator)
        tt_accumulator_clear(ledger->accumulator);
}

void tt_ledger_close(tt_ledger *ledger)
{
    tt_ledger_clear(ledger);
    tt_accumulator_free(ledger->accumulator);
    free(ledger->entries);
    *ledger = (tt_ledger){0};
}

static bool is_finished(const tt_task *entry)
{
    return entry->state.length == 0;
}

static void remove_entry(tt_ledger *ledger, size_t at)
{
    tt_text_free(&ledger->entries[at].state);
    ledger->count--;
    memmove(ledger->entries + at, ledger->entries + at + 1, (ledger->count - at) * sizeof(tt_task));
}

static void join_if_finished(tt_ledger *ledger, size_t late)
{
    if (late == 0 || late == ledger->count)
        return;
    tt_task *pair = ledger->entries + late - 1;
    if (!is_finished(&pair[0]) || !is_finished(&pair[1]) ||
        pair[0].members.end != pair[1].members.first)
        return;
    pair[0].members.end = pair[1].members.end;
    remove_entry(ledger, late);
}

static tt_status make_room(tt_ledger *ledger, tt_interval members, size_t *place, tt_error *error)
{
    size_t at = ledger->count;
    while (at > 0 && ledger->entries[at - 1].members.first >= members.end)
        at--;
    for (; at > 0 && ledger->entries[at - 1].members.end > members.first; at--) {
        if (is_finished(&ledger->entries[at - 1]))
            return tt_fail(error, TT_INPUT_ERROR, "some members would be counted twice");
        remove_entry(ledger, at - 1);
    }
    tt_task *grown = reallocarray(ledger->entries, ledger->count + 1, sizeof *grown);
    if (!grown)
        return tt_fail_memory(error);
    ledger->entries = grown;
    memmove(grown + at + 1, grown + at, (ledger->count++ - at) * sizeof *grown);
    *place = at;
    return TT_OK;
}

tt_status tt_ledger_enter(tt_ledger *ledger, tt_task entry, tt_error *error)
{
    size_t at = 0;
    const tt_status status =
        entry.state.failed ? tt_fail_memory(error) : make_room(ledger, entry.members, &at, error);
    if (status != TT_OK) {
        tt_text_free(&entry.state);
        return status;
    }
    ledger->entries[at] = entry;
    join_if_finished(ledger, at + 1);
    join_if_finished(ledger, at);
    return TT_OK;
}

void tt_ledger_pack(const tt_ledger *ledger, tt_text *bytes)
{
    tt_pack_word(bytes, ledger->count);
    for (size_t i = 0; i < ledger->count; i++) {
        const tt_task *entry = &ledger->entries[i];
        tt_pack_word(bytes, entry->members.first);
        tt_pack_word(bytes, entry->members.end);
        tt_pack_word(bytes, entry->state.length);
        tt_pack(bytes, entry->state.data, entry->state.length);
    }
    tt_accumulator_pack(ledger->accumulator, bytes);
}

static bool is_whole_leaves(const tt_assignment *assignment, tt_interval members)
{
    return assignment->members.first <= members.first && members.first < members.end &&
           members.first % assignment->leaf == 0 &&
           (members.end % assignment->leaf == 0 || members.end == assignment->members.end);
}

tt_status tt_ledger_absorb(tt_ledger *ledger, tt_reader *reader, tt_error *error)
{
    const uint64_t end = ledger->assignment->members.end;
    for (uint64_t left = tt_unpack_word(reader, reader->left); left > 0; left--) {
        tt_task entry = {0};
        entry.members.first = tt_unpack_word(reader, end);
        entry.members.end = tt_unpack_word(reader, end);
        const size_t bytes = tt_unpack_word(reader, reader->left);
        const char *state = tt_skip(reader, bytes);
        reader->failed |= !is_whole_leaves(ledger->assignment, entry.members);
        TT_TRY(tt_reader_check(reader, error));
        tt_pack(&entry.state, state, bytes);
        TT_TRY(tt_ledger_enter(ledger, entry, error));
    }
    return tt_accumulator_absorb(ledger->accumulator, reader, error);
}

uint64_t tt_ledger_finished(const tt_ledger *ledger)
{
    uint64_t members = 0;
    for (size_t i = 0; i < ledger->count; i++)
        if (is_finished(&ledger->entries[i]))
            members += ledger->entries[i].members.end - ledger->entries[i].members.first;
    return members;
}
