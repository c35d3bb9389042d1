/* Why a member is unresolved, where its events are the reason. */
#ifndef TT_ANALYSIS_CAUSE_H
#define TT_ANALYSIS_CAUSE_H

#include "integrate/job.h"
#include "output/summary.h"

/* Runs the first such member again, since a result keeps only its status. Leaves the summary's
 * cause as it is if that cannot be done. */
tt_status tt_find_cause(tt_summary *summary, tt_job *job, const tt_target *chosen, tt_error *error);

#endif
