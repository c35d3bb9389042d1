#include "output/summary.h"

#include <stdlib.h>

tt_status tt_summary_create(tt_design *design, tt_summary **summary, tt_error *error)
{
    tt_summary *made = calloc(1, sizeof *made);
    tt_statistic *statistics = calloc(design->output_count, sizeof *statistics);
    if (!made || !statistics) {
        free(made);
        free(statistics);
        tt_design_free(design);
        return tt_fail_memory(error);
    }
    made->design = design;
    made->statistics = statistics;
    *summary = made;
    return TT_OK;
}

const char *tt_summary_text(const tt_summary *summary)
{
    return summary->text;
}

uint64_t tt_summary_count(const tt_summary *summary, tt_member_status status)
{
    return (unsigned)status < TT_MEMBER_STATUSES ? summary->counts[status] : 0;
}

uint64_t tt_summary_failures(const tt_summary *summary)
{
    uint64_t failures = 0;
    for (int status = 0; status < TT_MEMBER_STATUSES; status++)
        if (tt_member_failed((tt_member_status)status))
            failures += summary->counts[status];
    return failures;
}

void tt_summary_free(tt_summary *summary)
{
    if (!summary)
        return;
    tt_design_free(summary->design);
    free(summary->statistics);
    free(summary->text);
    free(summary);
}
