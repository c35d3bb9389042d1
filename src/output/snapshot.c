#include "output/snapshot.h"

#include <string.h>

tt_status tt_snapshot_copy(const tt_snapshot *snapshot, size_t output_count, tt_arena *arena,
                           tt_snapshot *copy, tt_error *error)
{
    const size_t bytes = snapshot->count * sizeof(double);
    double **columns = tt_arena_columns(arena, output_count + 2, snapshot->count);
    if (!columns)
        return tt_fail_memory(error);
    for (size_t i = 0; i < output_count; i++)
        memcpy(columns[1 + i], snapshot->outputs[i], bytes);
    *copy = (tt_snapshot){.first = snapshot->first,
                          .count = snapshot->count,
                          .status = memcpy(columns[0], snapshot->status, bytes),
                          .outputs = columns + 1,
                          .time = memcpy(columns[1 + output_count], snapshot->time, bytes)};
    return TT_OK;
}

const char *tt_member_status_name(tt_member_status status)
{
    static const char *const names[TT_MEMBER_STATUSES] = {
        [TT_MEMBER_OK] = "ok",
        [TT_MEMBER_STOPPED] = "stopped",
        [TT_MEMBER_INVALID] = "invalid",
        [TT_MEMBER_DIVERGED] = "diverged",
        [TT_MEMBER_UNRESOLVED] = "unresolved",
    };
    return names[status];
}

uint64_t tt_failures_among(const uint64_t counts[TT_MEMBER_STATUSES])
{
    uint64_t failures = 0;
    for (int status = 0; status < TT_MEMBER_STATUSES; status++)
        if (tt_member_failed((tt_member_status)status))
            failures += counts[status];
    return failures;
}
