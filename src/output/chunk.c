#include "output/chunk.h"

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
