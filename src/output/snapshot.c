#include "output/snapshot.h"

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
